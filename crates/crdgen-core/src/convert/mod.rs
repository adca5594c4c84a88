//! Conversion between the versions of a kind. It needs no `cli`, so that it can run in the operator.

// A module imports only from those above it.

mod failure;

pub(crate) mod field_path;

pub(crate) mod json;

pub(crate) mod step;

mod reshape;

mod kept;

pub(crate) mod link;

mod conversion;

mod review;

pub use conversion::Conversion;
#[cfg(feature = "cli")]
pub(crate) use conversion::KindConversion;
pub use failure::ConversionError;
