//! Rust's syntax. A CRD's text gets into code only through here, as an identifier, a literal or a
//! doc comment.

pub(crate) mod doc;
pub(crate) mod identifier;
pub(crate) mod layout;
pub(crate) mod literal;
