//! Text to [`Program`], accepting exactly what the server's parser accepts.
//!
//! The cel crate parses the grammar. It keeps no positions, knows only some of the macros, and
//! reads some literals and `!!a` differently from the server. So it is shown an outline of the
//! expression, in which each name and literal is replaced by its token's number, and its tree is
//! then filled in from the tokens.

mod literal;
mod macros;
mod order;
mod token;
mod tree;

use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::{panic, thread};

use super::ast::{Expr, Kind, Program};
use crate::model::Memo;
use token::Token;

/// The server's limits.
const MAX_CHARS: usize = 100_000;
const MAX_DEPTH: usize = 250;

/// The cel crate takes tens of kilobytes of stack a level, so an expression deeper than this is
/// parsed on a stack of its own.
const SHALLOW: usize = 16;
const DEEP_STACK: usize = 256 << 20;

/// Why an expression does not parse.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct SyntaxError {
    pub message: String,
    /// Bytes of the source.
    pub span: Range<usize>,
    pub help: Option<String>,
}

impl SyntaxError {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            span,
            help: None,
        }
    }

    fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    fn too_deep(span: Range<usize>) -> Self {
        Self::new(
            span,
            format!("the expression nests deeper than the limit of {MAX_DEPTH} levels"),
        )
        .with_help("split it into several rules")
    }
}

/// Parses a rule or a message expression, once for each distinct text.
pub(crate) fn parse(source: &str) -> Result<Arc<Program>, SyntaxError> {
    static PARSED: LazyLock<Memo<Result<Arc<Program>, SyntaxError>>> = LazyLock::new(Memo::default);
    PARSED.get(source, || parse_anew(source).map(Arc::new))
}

fn parse_anew(source: &str) -> Result<Program, SyntaxError> {
    if source.chars().count() > MAX_CHARS {
        let message = format!("the expression is longer than the limit of {MAX_CHARS} characters");
        return Err(SyntaxError::new(0..0, message).with_help("split it into several rules"));
    }
    let mut tokens = token::split(source)?;
    let depth = order::check(source, &mut tokens)?;
    let build = || {
        let mut root = tree::build(source, &tokens)?;
        let mut nodes = 0;
        number(&mut root, &tokens, &mut nodes);
        let is_old_self =
            |expr: &Expr| matches!(&expr.kind, Kind::Ident(name) if name == "oldSelf");
        let uses_old_self = source.contains("oldSelf") && root.descendants().any(is_old_self);
        Ok(Program {
            root,
            nodes,
            uses_old_self,
            is_deep: depth > SHALLOW,
        })
    };
    let built = if depth <= SHALLOW {
        panic::catch_unwind(build).ok()
    } else {
        thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(DEEP_STACK);
            builder.spawn_scoped(scope, build).ok()?.join().ok()
        })
    };
    built.unwrap_or_else(|| {
        Err(SyntaxError::new(
            0..0,
            "the CEL parser failed on this expression",
        ))
    })
}

/// Gives each node its id, and turns its span from tokens into bytes.
fn number(expr: &mut Expr, tokens: &[Token], next: &mut usize) {
    expr.id = *next;
    *next += 1;
    expr.span = token::bytes(tokens, &expr.span);
    for child in expr.children_mut() {
        number(child, tokens, next);
    }
}
