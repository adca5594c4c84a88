//! Strings as the API server reads them: formats, names, addresses, URLs and times. Schemas and
//! CEL rules share these.

mod format;
mod mail;
pub(crate) mod names;
pub(crate) mod net;
pub(crate) mod time;
mod url;

pub(crate) use format::Format;
pub(crate) use url::Url;
