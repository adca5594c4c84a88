//! Text as the API server's Go code reads it: formats, names, addresses, URLs, times and patterns.
//! Schemas and CEL rules share these.

mod format;
mod mail;
pub mod names;
pub(crate) mod net;
pub(crate) mod number;
pub(crate) mod pattern;
pub(crate) mod time;
mod url;
mod version;

pub(crate) use format::Format;
pub(crate) use url::Url;
pub use version::version_priority;
