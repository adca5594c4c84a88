//! Reads and writes YAML and JSON as kubectl does, with source positions and limits on size.
//!
//! [`read()`] turns paths into [`Document`]s. To skip files or to parse them later, pass the result of
//! [`expand`] to [`Unparsed::load`]. [`to_yaml`] and [`to_json`] write a value. Only the crate root is
//! a stable interface.

mod document;
mod error;
mod files;
mod json;
mod limits;
mod list;
mod manifests;
mod meter;
mod open_items;
mod outline;
mod parse;
mod piece;
mod read;
mod split;
mod spool;
mod template;
mod text;
mod write;
mod yaml;

pub use document::Document;
pub use error::{Cause, Error};
pub use files::{expand, file_name, is_hidden, is_manifest, is_stdin};
pub use json::{as_sent, from_json};
pub use manifests::Manifests;
pub(crate) use piece::Piece;
pub use read::{Unparsed, read, read_bytes};
pub use text::{decode, is_lfs_pointer};
pub use write::{to_json, to_yaml};
