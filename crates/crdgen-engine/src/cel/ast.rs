//! A parsed expression. Macros are expanded as the server expands them, since types and costs are
//! defined on the expansion.

use std::ops::Range;

/// The function names of operators, and of the helpers that macros expand to.
pub(crate) mod op {
    pub(crate) const CONDITIONAL: &str = "_?_:_";
    pub(crate) const AND: &str = "_&&_";
    pub(crate) const OR: &str = "_||_";
    pub(crate) const NOT: &str = "!_";
    pub(crate) const NEGATE: &str = "-_";
    pub(crate) const ADD: &str = "_+_";
    pub(crate) const SUBTRACT: &str = "_-_";
    pub(crate) const MULTIPLY: &str = "_*_";
    pub(crate) const DIVIDE: &str = "_/_";
    pub(crate) const MODULO: &str = "_%_";
    pub(crate) const EQUAL: &str = "_==_";
    pub(crate) const NOT_EQUAL: &str = "_!=_";
    pub(crate) const LESS: &str = "_<_";
    pub(crate) const LESS_EQUAL: &str = "_<=_";
    pub(crate) const GREATER: &str = "_>_";
    pub(crate) const GREATER_EQUAL: &str = "_>=_";
    pub(crate) const IN: &str = "@in";
    pub(crate) const INDEX: &str = "_[_]";
    /// `a[?b]`.
    pub(crate) const OPTIONAL_INDEX: &str = "_[?_]";
    /// `a.?b`. The second argument is the field's name, as a string literal.
    pub(crate) const OPTIONAL_SELECT: &str = "_?._";
    /// True unless the argument is `false`; an error counts as true.
    pub(crate) const NOT_STRICTLY_FALSE: &str = "@not_strictly_false";
    /// `(map, key, value)` or `(map, entries)`, from `transformMap` and `transformMapEntry`.
    pub(crate) const MAP_INSERT: &str = "cel.@mapInsert";
    /// `list.(keys)`, from `sortBy`.
    pub(crate) const SORT_BY: &str = "@sortByAssociatedKeys";
}

/// The variable in which a macro collects its result.
pub(crate) const ACCUMULATOR: &str = "@result";

/// A whole rule or message expression.
#[derive(Debug)]
pub(crate) struct Program {
    pub root: Expr,
    /// The number of nodes. Every [`Expr::id`] is less than this number.
    pub nodes: usize,
    /// Whether this is a transition rule. The server goes by the name alone, so a macro's variable
    /// called `oldSelf` also makes a transition rule.
    pub uses_old_self: bool,
    /// How many lists, maps and optionals the expression spells out. No value that it builds nests
    /// deeper.
    pub containers: usize,
    /// The first name in backticks, which older servers cannot parse.
    pub quoted_name: Option<Range<usize>>,
}

/// A node. Trees can be thousands deep, which the stacks in `threads` allow for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub id: usize,
    /// Bytes of the source. What a macro adds has the span of the macro's call.
    pub span: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Literal(Literal),
    /// A variable or a type's name, without any leading dot.
    Ident(String),
    /// `operand.field`, or with `test`, `has(operand.field)`. The field is as written: escaped.
    Select {
        operand: Box<Expr>,
        field: String,
        test: bool,
    },
    /// An operator (see [`op`]), a function, or with `target`, a method. A function in a
    /// namespace has its full name and no target: `sets.contains`, `optional.of`.
    Call {
        function: String,
        target: Option<Box<Expr>>,
        args: Vec<Expr>,
    },
    List(Vec<Element>),
    /// Keys and values.
    Map(Vec<(Expr, Element)>),
    /// `Name{field: value}`, which builds a protobuf message.
    Message {
        name: String,
        fields: Vec<(String, Element)>,
    },
    Comprehension(Box<Comprehension>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(String),
    Bytes(Vec<u8>),
}

/// A value in a list or map literal.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Element {
    pub value: Expr,
    /// Marked with `?`: the value is an optional, and is left out when empty.
    pub optional: bool,
}

/// `accumulator = init; for variable in range while condition { accumulator = step }; result`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Comprehension {
    pub range: Expr,
    /// A list's item or a map's key; with `second`, a list's index or a map's key.
    pub variable: String,
    /// The item or value, in the macros with two variables.
    pub second: Option<String>,
    pub accumulator: String,
    pub init: Expr,
    pub condition: Expr,
    pub step: Expr,
    pub result: Expr,
}

impl Comprehension {
    /// Whether it is a loop that never runs, and only gives a name to a value.
    pub(crate) fn is_binding(&self) -> bool {
        self.condition.kind == Kind::Literal(Literal::Bool(false))
    }
}

impl Expr {
    /// A node whose id is still to be given.
    pub(super) fn new(span: Range<usize>, kind: Kind) -> Self {
        Self { id: 0, span, kind }
    }

    pub(crate) fn children(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Literal(_) | Kind::Ident(_) => Vec::new(),
            Kind::Select { operand, .. } => vec![operand],
            Kind::Call { target, args, .. } => target.as_deref().into_iter().chain(args).collect(),
            Kind::List(items) => items.iter().map(|item| &item.value).collect(),
            Kind::Map(entries) => entries.iter().flat_map(|(k, v)| [k, &v.value]).collect(),
            Kind::Message { fields, .. } => fields.iter().map(|(_, field)| &field.value).collect(),
            Kind::Comprehension(c) => vec![&c.range, &c.init, &c.condition, &c.step, &c.result],
        }
    }

    pub(super) fn children_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            Kind::Literal(_) | Kind::Ident(_) => Vec::new(),
            Kind::Select { operand, .. } => vec![operand],
            Kind::Call { target, args, .. } => {
                target.as_deref_mut().into_iter().chain(args).collect()
            }
            Kind::List(items) => items.iter_mut().map(|item| &mut item.value).collect(),
            Kind::Map(entries) => entries
                .iter_mut()
                .flat_map(|(k, v)| [k, &mut v.value])
                .collect(),
            Kind::Message { fields, .. } => fields.iter_mut().map(|(_, f)| &mut f.value).collect(),
            Kind::Comprehension(c) => {
                vec![
                    &mut c.range,
                    &mut c.init,
                    &mut c.condition,
                    &mut c.step,
                    &mut c.result,
                ]
            }
        }
    }

    /// This expression and all below it, parents first.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// A text that identifies this node, leaving out its subexpressions.
    pub(crate) fn label(&self) -> String {
        let mark = |element: &Element| if element.optional { "?" } else { "," };
        match &self.kind {
            Kind::Literal(_) | Kind::Ident(_) => format!("{:?}", self.kind),
            Kind::Select { field, test, .. } => format!(".{field} {test}"),
            Kind::Call {
                function, target, ..
            } => format!("{function}() {}", target.is_some()),
            Kind::List(items) => format!("[{}", String::from_iter(items.iter().map(mark))),
            Kind::Map(entries) => {
                let marks = entries.iter().map(|(_, value)| mark(value));
                format!("{{{}", String::from_iter(marks))
            }
            Kind::Message { name, fields } => {
                let fields = fields.iter().flat_map(|(key, value)| [key, mark(value)]);
                format!("{name}{{{}", String::from_iter(fields))
            }
            Kind::Comprehension(each) => {
                format!(
                    "for {} {:?} {}",
                    each.variable, each.second, each.accumulator
                )
            }
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::Literal(Literal::String(text)) => Some(text),
            _ => None,
        }
    }
}

impl Kind {
    pub(super) fn call(function: &str, args: impl Into<Vec<Expr>>) -> Self {
        Self::Call {
            function: function.to_owned(),
            target: None,
            args: args.into(),
        }
    }
}
