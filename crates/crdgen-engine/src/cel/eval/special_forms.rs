//! Forms of expression that the server treats specially, in what they mean or cost.

use super::value::TYPES;
use crate::cel::ast::{Element, Expr, Kind, Literal, op};
use crate::cel::library::{self, Evaluation};

/// Whether the expression selects a field or an item.
pub(super) fn is_access(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Select { .. } => true,
        Kind::Call { function, .. } => matches!(
            function.as_str(),
            op::INDEX | op::OPTIONAL_INDEX | op::OPTIONAL_SELECT
        ),
        _ => false,
    }
}

/// Literals, and lists, maps and conversions of them.
pub(crate) fn is_constant(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Literal(_) => true,
        Kind::List(items) => items.iter().all(|item| is_constant(&item.value)),
        Kind::Map(entries) => {
            (entries.iter()).all(|(k, v)| is_constant(k) && is_constant(&v.value))
        }
        Kind::Call {
            function,
            target: None,
            args,
        } => matches!(args.as_slice(), [arg] if is_constant(arg)) && is_conversion(function),
        _ => false,
    }
}

fn is_conversion(function: &str) -> bool {
    matches!(library::find(function), Some(Evaluation::Conversion(..)))
}

/// A list that `in` searches through a hash table, free of charge.
pub(super) fn is_hashed_list(expr: &Expr) -> bool {
    let is_scalar = |item: &Element| matches!(&item.value.kind, Kind::Literal(l) if !matches!(l, Literal::Null | Literal::Bytes(_)));
    matches!(&expr.kind, Kind::List(items) if items.iter().all(is_scalar))
}

/// The type that a dotted name such as `net.IP` stands for. `last` is its last word.
pub(super) fn type_named(last: &str, expr: &Expr) -> Option<&'static str> {
    fn spells(expr: &Expr, name: &str) -> bool {
        match (&expr.kind, name.rsplit_once('.')) {
            (Kind::Ident(word), None) => word == name,
            (Kind::Select { operand, field, .. }, Some((start, last))) => {
                field == last && spells(operand, start)
            }
            _ => false,
        }
    }
    let may_be_type = last.starts_with(|c: char| c.is_ascii_uppercase());
    may_be_type.then(|| TYPES.into_iter().find(|name| spells(expr, name)))?
}
