//! Compiles an expression against a schema, and refuses what the server's compiler refuses.

mod constants;
mod explain;
mod infer;
mod literals;
mod names;
mod unify;

use std::ops::Range;
use std::sync::Arc;

use super::ast::Expr;
use super::cost::Price;
use super::{Program, SyntaxError, Ty, View, parse};

/// The variables of an expression.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variables<'s> {
    /// `self` and `oldSelf`.
    pub view: View<'s>,
    pub optional_old_self: bool,
}

/// An expression that the server compiles.
#[derive(Debug)]
pub(crate) struct Checked<'s> {
    pub program: Arc<Program>,
    pub view: View<'s>,
    /// By [`Expr::id`].
    notes: Vec<Note<'s>>,
}

/// What was learnt about one node.
#[derive(Clone, Debug)]
struct Note<'s> {
    ty: Ty<'s>,
    /// For a call, one for each overload that may run.
    prices: Vec<Price>,
    /// It reads as a selection, but is one name: `net.IP`.
    is_name: bool,
}

/// Why an expression does not compile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct CompileError {
    pub fault: Fault,
    pub message: String,
    /// Bytes of the source.
    pub span: Range<usize>,
    pub help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Syntax,
    UnknownField,
    /// A variable or a function.
    UnknownName,
    Mismatch,
    /// The whole expression has the wrong type.
    Result,
    /// A constant that the server evaluates, and fails on, while it compiles.
    Constant,
    /// The server may well accept it.
    Undecided,
}

type Compiled<T = ()> = Result<T, Box<CompileError>>;

impl CompileError {
    fn new(fault: Fault, at: &Expr, message: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            fault,
            message: message.into(),
            span: at.span.clone(),
            help: None,
        })
    }

    fn with_help(mut self: Box<Self>, help: impl Into<Option<String>>) -> Box<Self> {
        self.help = help.into();
        self
    }
}

impl From<SyntaxError> for Box<CompileError> {
    fn from(error: SyntaxError) -> Self {
        Box::new(CompileError {
            fault: Fault::Syntax,
            message: error.message,
            span: error.span,
            help: error.help,
        })
    }
}

/// Compiles `source`, which must give a `wanted`.
pub(crate) fn compile<'s>(
    source: &str,
    scope: Variables<'s>,
    wanted: &Ty,
) -> Compiled<Checked<'s>> {
    let program = parse(source)?;
    program.with_stack(|| {
        let checked = Checked {
            notes: infer::notes(&program, scope)?,
            program: Arc::clone(&program),
            view: scope.view,
        };
        let root = &program.root;
        literals::check(&checked, root, false)?;
        if checked.ty(root) != wanted {
            return Err(explain::wrong_result(root, checked.ty(root), wanted));
        }
        constants::check(root)?;
        Ok(checked)
    })
}

impl<'s> Checked<'s> {
    pub(super) fn ty(&self, expr: &Expr) -> &Ty<'s> {
        &self.notes[expr.id].ty
    }

    pub(super) fn prices(&self, call: &Expr) -> &[Price] {
        &self.notes[call.id].prices
    }

    pub(super) fn is_name(&self, selection: &Expr) -> bool {
        self.notes[selection.id].is_name
    }
}
