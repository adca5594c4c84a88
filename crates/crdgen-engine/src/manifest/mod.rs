//! YAML and JSON in and out, with source positions and limits.

mod document;
mod error;
mod files;
mod json;
mod limits;
mod meter;
mod outline;
mod read;
mod split;
mod template;
mod text;
mod write;
mod yaml;

pub use document::Document;
pub use error::{Cause, Error};
pub use files::{expand, file_name, is_hidden, is_manifest, is_stdin};
pub use json::{as_sent, from_json};
pub use read::{Manifests, Unparsed, read, read_bytes};
pub use text::{decode, is_lfs_pointer};
pub use write::{to_json, to_yaml};
