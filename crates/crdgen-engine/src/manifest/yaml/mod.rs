//! YAML as kubectl reads it: version 1.1, in the dialect of Go's parser.
//!
//! Reading must give kubectl's verdict, with positions and limits, and no crate does that. Parsers
//! of YAML 1.2 differ from kubectl in ordinary files. The ports of libyaml follow a later libyaml than
//! Go's parser did, and need `unsafe` or can panic. `make test-cluster` holds this parser to kubectl.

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
