//! CRDs as files and as text: manifests, OpenAPI, JSON Schema, and whatever `templates/` holds.

mod api;
mod bundle;
mod catalog;
pub(crate) mod drift;
mod error;
mod escape;
mod files;
pub(crate) mod folder;
mod jsonschema;
pub(crate) mod markdown;
mod openapi;
pub(crate) mod recognise;
mod reference;
mod sample;
pub(crate) mod stream;
mod templates;
#[cfg(test)]
mod tests;
mod translate;

use crdgen_engine::manifest;
use serde::Serialize;

pub(crate) use error::Error;
pub(crate) use files::files;

pub(crate) fn yaml(value: &impl Serialize) -> Result<String, Error> {
    Ok(manifest::to_yaml(&serde_json::to_value(value)?))
}

fn json(value: &impl Serialize) -> Result<String, Error> {
    Ok(manifest::to_json(&serde_json::to_value(value)?))
}
