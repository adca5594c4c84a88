//! CEL rules as the API server treats them: parse, type-check, estimate the cost, evaluate.

pub(crate) mod ast;
mod parse;

pub(crate) use ast::Program;
pub(crate) use parse::{SyntaxError, parse};
