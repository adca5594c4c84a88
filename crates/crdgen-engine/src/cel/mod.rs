//! CEL rules as the API server treats them: parse, type-check, estimate the cost, evaluate.
//!
//! No crate has the server's type checker or cost estimate. Evaluation is ours too, because a verdict
//! depends on the server's cost limits at run time, and on the schema, which decides how lists compare.

pub(crate) mod ast;
mod check;
mod cost;
mod eval;
mod field_path;
mod format_string;
mod library;
pub(crate) mod match_condition;
pub(crate) mod null_variables;
mod parse;
pub(crate) mod reads;
#[cfg(test)]
mod tests;
mod types;
mod view;

pub(crate) use ast::Program;
pub(crate) use check::{Checked, Fault as CompileFault, Variables, compile};
pub(crate) use cost::{Bound, Bounds};
pub(crate) use eval::{CALL_LIMIT, Fault, Meter, OBJECT_LIMIT, Scope, UNKNOWN_MARK};
pub(crate) use field_path::{dotted_path, field_path};
pub(crate) use parse::{SyntaxError, parse};
pub(crate) use types::Ty;
pub(crate) use view::View;
