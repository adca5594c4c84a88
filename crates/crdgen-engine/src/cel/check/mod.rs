//! Compiles an expression against a schema, and refuses what the server's compiler refuses.

mod constants;
mod errors;
mod infer;
mod literals;
mod type_names;
mod unify;

use std::ops::Range;
use std::sync::Arc;

use super::ast::Expr;
use super::cost::Price;
use super::{Program, SyntaxError, Ty, View, parse};
use crate::Target;
use crate::server_version::Feature;

/// What an expression is compiled against.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variables<'s> {
    /// The type of `self` and `oldSelf`.
    pub view: View<'s>,
    pub optional_old_self: bool,
    /// The server that compiles the expression.
    pub target: Target,
}

/// An expression that the server compiles.
#[derive(Debug)]
pub(crate) struct Checked<'s> {
    pub program: Arc<Program>,
    pub view: View<'s>,
    pub target: Target,
    /// The annotations, indexed by [`Expr::id`].
    annotations: Vec<Annotation<'s>>,
}

/// What the checker found out about one node.
#[derive(Clone, Debug)]
struct Annotation<'s> {
    ty: Ty<'s>,
    /// A call has a price for each overload that may run.
    prices: Vec<Price>,
    /// Whether the node looks like a selection but names a type, such as `net.IP`.
    is_name: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct CompileError {
    pub fault: Fault,
    pub message: String,
    /// The range of bytes in the source.
    pub span: Range<usize>,
    pub help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Syntax,
    UnknownField,
    /// A variable or a function is not declared.
    UnknownName,
    Mismatch,
    /// The whole expression has the wrong type.
    Result,
    /// A constant that the server evaluates, and fails on, while it compiles.
    Constant,
    /// crdgen cannot tell whether the server accepts the expression.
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
    let own = scope.view.ty();
    let old = if scope.optional_old_self {
        Ty::optional(own.clone())
    } else {
        own.clone()
    };
    compile_with(source, scope, vec![("self", own), ("oldSelf", old)], wanted)
}

/// Compiles like [`compile`], but with these variables in place of `self` and `oldSelf`.
pub(crate) fn compile_with<'s>(
    source: &str,
    scope: Variables<'s>,
    variables: Vec<(&'static str, Ty<'s>)>,
    wanted: &Ty,
) -> Compiled<Checked<'s>> {
    let program = parse(source)?;
    if let Some(span) = &program.quoted_name
        && !scope.target.has(Feature::QuotedFields)
    {
        let error = errors::too_new(&program.root, "a name in backticks", Feature::QuotedFields);
        return Err(Box::new(CompileError {
            fault: Fault::Syntax,
            span: span.clone(),
            ..*error
        }));
    }
    let checked = Checked {
        annotations: infer::annotations(&program, scope, variables)?,
        program,
        view: scope.view,
        target: scope.target,
    };
    let root = &checked.program.root;
    literals::check(&checked, root, false)?;
    if checked.ty(root) != wanted {
        return Err(errors::wrong_result(root, checked.ty(root), wanted));
    }
    constants::check(root, scope.target)?;
    Ok(checked)
}

impl<'s> Checked<'s> {
    pub(super) fn ty(&self, expr: &Expr) -> &Ty<'s> {
        &self.annotations[expr.id].ty
    }

    pub(super) fn prices(&self, call: &Expr) -> &[Price] {
        &self.annotations[call.id].prices
    }

    pub(super) fn is_name(&self, selection: &Expr) -> bool {
        self.annotations[selection.id].is_name
    }
}
