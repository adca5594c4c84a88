//! Writes pieces of Rust. Text from a CRD enters the code only through these modules, as an
//! identifier, a literal or a doc comment, so it can never become code itself.

pub(crate) mod code;
pub(crate) mod doc;
pub(crate) mod identifier;
pub(crate) mod literal;
pub(crate) mod marker;
