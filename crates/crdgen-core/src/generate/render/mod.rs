//! CRDs as files and as text: manifests, OpenAPI, JSON Schema, and whatever `templates/` holds.

mod api;
mod catalog;
mod error;
mod escape;
mod files;
mod formats;
pub(crate) mod from_manifest;
mod header;
mod helm;
mod job;
mod jsonschema;
mod kustomize;
mod layout;
pub(crate) mod markdown;
mod no_value;
mod openapi;
mod operator;
mod overlay;
mod path_pattern;
pub(crate) mod recognise;
mod reference;
mod release_namespace;
mod release_size;
mod sample;
pub(crate) mod stream;
mod templates;
#[cfg(test)]
mod tests;
mod translate;

use crdgen_engine::{manifest, threads};
use serde::Serialize;

pub(crate) use error::Error;
pub(crate) use files::{files, files_of_batch, joined};
pub(crate) use header::is_marked;
pub(crate) use helm::RESOURCE_POLICY;
pub use helm::without_actions;
pub(crate) use job::{File, Holds};
pub(crate) use layout::patterns;
pub(crate) use release_size::oversized_charts;

pub(crate) fn yaml(value: &impl Serialize) -> Result<String, Error> {
    Ok(manifest::to_yaml(&serde_json::to_value(value)?))
}

fn json(value: &impl Serialize) -> Result<String, Error> {
    Ok(manifest::to_json(&serde_json::to_value(value)?))
}

/// Renders in parallel. The results keep their order, so the first error is the same on every run.
fn each<'t, T: Sync, R: Send>(
    items: &'t [T],
    render: impl Fn(&'t T) -> Result<R, Error> + Send + Sync,
) -> Result<Vec<R>, Error> {
    threads::map(items, render).into_iter().collect()
}
