//! YAML and JSON in and out, with source positions and limits.

mod document;
mod error;
mod files;
pub(crate) mod git;
mod json;
mod limits;
mod outline;
mod read;
mod scalar;
mod source;
mod write;
mod yaml;

pub(crate) use document::Document;
pub(crate) use error::{Cause, Error};
pub(crate) use files::{INDEX, file_name};
pub(crate) use read::{Manifests, read, read_bytes};
pub(crate) use source::Location;
pub(crate) use write::{to_json, to_yaml};
