//! Text to [`Program`], accepting exactly what the server's parser accepts.

mod cursor;
mod grammar;
mod lexer;
mod literal;
mod macros;

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::ast::{Expr, Kind, Program};
use crate::model::Memo;
use cursor::Cursor;
use lexer::Lexeme;

/// The server's limits.
const MAX_CHARS: usize = 100_000;
const MAX_DEPTH: usize = 250;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct SyntaxError {
    pub message: String,
    /// The range of bytes in the source.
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
    PARSED.get(source, || parse_uncached(source).map(Arc::new))
}

fn parse_uncached(source: &str) -> Result<Program, SyntaxError> {
    if source.chars().count() > MAX_CHARS {
        let message = format!("the expression is longer than the limit of {MAX_CHARS} characters");
        return Err(SyntaxError::new(0..0, message).with_help("split it into several rules"));
    }
    let tokens = lexer::tokenize(source)?;
    let mut root = grammar::parse(Cursor::new(source, &tokens))?;
    let nodes = assign_ids(&mut root);
    let is_old_self = |expr: &Expr| matches!(&expr.kind, Kind::Ident(name) if name == "oldSelf");
    let uses_old_self = source.contains("oldSelf") && root.descendants().any(is_old_self);
    let is_container = |expr: &&Expr| match &expr.kind {
        Kind::List(_) | Kind::Map(_) => true,
        Kind::Call { function, .. } => function.starts_with("optional.of"),
        _ => false,
    };
    let quoted = tokens
        .iter()
        .find(|token| token.lexeme == Lexeme::QuotedName);
    Ok(Program {
        quoted_name: quoted.map(|token| token.span.clone()),
        containers: root.descendants().filter(is_container).count(),
        root,
        nodes,
        uses_old_self,
    })
}

/// Numbers the nodes, parents first, and returns how many there are.
fn assign_ids(root: &mut Expr) -> usize {
    let (mut pending, mut count) = (vec![root], 0);
    while let Some(expr) = pending.pop() {
        expr.id = count;
        count += 1;
        pending.extend(expr.children_mut().into_iter().rev());
    }
    count
}
