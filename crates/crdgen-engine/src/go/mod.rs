//! Text as the API server's Go code reads it: formats, names, addresses, URLs, times and patterns.
//! Schemas and CEL rules share these.
//!
//! Check a name with a function of [`names`], and sort versions by [`version_priority`]. Only the crate
//! root is a stable interface.

mod cidr;
mod format;
mod mail;
mod named_format;
pub mod names;
pub(crate) mod net;
pub(crate) mod number;
pub(crate) mod pattern;
mod quantity;
pub(crate) mod time;
mod url;
mod version;

pub(crate) use cidr::{Cidr, parse_ip};
pub(crate) use format::Format;
pub(crate) use named_format::{NAMED_FORMATS, NamedFormat};
pub(crate) use quantity::{Quantity, QuantityText};
pub(crate) use url::Url;
pub use version::version_priority;
