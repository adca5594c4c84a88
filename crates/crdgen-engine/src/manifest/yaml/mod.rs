//! YAML as kubectl reads it: version 1.1, in the dialect of Go's parser.

mod cursor;
pub(super) mod meaning;
mod parser;
mod scalars;
mod scanner;
#[cfg(test)]
mod tests;
mod values;

use super::Cause;
use crate::model::Mark;

pub(super) use cursor::Dialect;
pub(super) use parser::{Collection, Content, Node, Parser};
pub(super) use values::{Parsed, key, parse};

/// A cause, and its place in the text being parsed.
pub(super) struct Fault(pub Cause, pub Mark);

type Result<T> = std::result::Result<T, Box<Fault>>;

fn invalid<T>(why: impl Into<String>, at: Mark) -> Result<T> {
    Err(Box::new(Fault(Cause::Yaml(why.into()), at)))
}
