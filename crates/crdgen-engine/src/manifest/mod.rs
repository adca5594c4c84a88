//! YAML and JSON in and out, with source positions and limits.

mod blame;
mod document;
mod error;
mod files;
mod index;
mod json;
mod limits;
mod outline;
mod read;
mod split;
mod text;
mod write;
mod yaml;

pub use document::Document;
pub use error::{Cause, Error};
pub use files::{expand, file_name, is_hidden, is_manifest, is_stdin};
pub use index::{INDEX, Index, Listed, Writer, is_plain_path};
pub use json::as_sent;
pub(crate) use json::from_json;
pub use read::{Manifests, Unparsed, read, read_bytes};
pub use text::{decode, is_lfs_pointer};
pub use write::{to_json, to_yaml};
