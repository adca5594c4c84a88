//! List and map literals hold one type, and a format string agrees with its arguments.

use super::{Checked, CompileError, Compiled, Fault};
use crate::cel::ast::{Element, Expr, Kind};
use crate::cel::format_string::{self, Piece};
use crate::cel::types::{Generic, Ty};
use crate::server_version::Feature;

/// `may_mix` is set within a call of `format`, where a literal may hold several types.
pub(super) fn check(checked: &Checked, expr: &Expr, mut may_mix: bool) -> Compiled {
    match &expr.kind {
        Kind::Call {
            function,
            target: Some(target),
            args,
        } if function == "format" => {
            may_mix = true;
            if let (
                Some(text),
                [
                    Expr {
                        kind: Kind::List(values),
                        ..
                    },
                ],
            ) = (target.as_str(), &args[..])
                && checked.target.has(Feature::FormatStringChecks)
            {
                format(checked, expr, text, values)?;
            }
        }
        Kind::List(items) if !may_mix => {
            same_type(checked, items.iter().map(|i| (&i.value, i.optional)))?
        }
        Kind::Map(entries) if !may_mix => {
            same_type(checked, entries.iter().map(|(key, _)| (key, false)))?;
            same_type(checked, entries.iter().map(|(_, v)| (&v.value, v.optional)))?;
        }
        _ => {}
    }
    expr.children()
        .into_iter()
        .try_for_each(|child| check(checked, child, may_mix))
}

fn same_type<'e>(checked: &Checked, elements: impl Iterator<Item = (&'e Expr, bool)>) -> Compiled {
    let mut first = None;
    for (element, optional) in elements {
        let mut ty = checked.ty(element);
        if optional {
            ty = ty
                .held()
                .ok_or_else(|| super::errors::not_optional(element, ty))?;
        }
        let first = *first.get_or_insert(ty);
        if first != ty {
            let message = format!("a literal cannot mix the types {first} and {ty}");
            let help = "give its elements one type, or wrap each in `dyn()`".to_owned();
            return Err(CompileError::new(Fault::Mismatch, element, message).with_help(help));
        }
    }
    Ok(())
}

fn format(checked: &Checked, call: &Expr, text: &str, values: &[Element]) -> Compiled {
    let fail = |message: &str| CompileError::new(Fault::Constant, call, message);
    let mut values = values.iter().map(|element| &element.value);
    for piece in format_string::pieces(text) {
        let piece = piece.map_err(|error| {
            let help = "write `%s`, `%d`, `%f`, `%.2f`, `%e`, `%b`, `%o`, `%x`, `%X`, or `%%` for the character";
            fail(&error.to_string()).with_help(help.to_owned())
        })?;
        if let Piece::Clause { verb, .. } = piece {
            let value = values
                .next()
                .ok_or_else(|| fail("the format string has more clauses than values"))?;
            printable(checked, verb, value)?;
        }
    }
    match values.next() {
        Some(_) => Err(fail("the format string has fewer clauses than values")),
        None => Ok(()),
    }
}

fn printable(checked: &Checked, verb: char, value: &Expr) -> Compiled {
    let ty = checked.ty(value);
    let fits = match (verb, ty) {
        (_, Ty::Dyn) => true,
        ('s', Ty::Object(_) | Ty::Opaque(_) | Ty::Generic(Generic::Optional, _)) => false,
        ('s', _)
        | ('d' | 'b' | 'o' | 'x' | 'X', Ty::Int | Ty::Uint)
        | ('f' | 'e', Ty::Double | Ty::String)
        | ('b', Ty::Bool)
        | ('x' | 'X', Ty::String | Ty::Bytes) => true,
        _ => false,
    };
    if !fits {
        let help =
            (verb != 's').then(|| "`%s` prints any number, string, time, list or map".to_owned());
        let message = format!("`%{verb}` cannot print a value of type {ty}");
        return Err(CompileError::new(Fault::Mismatch, value, message).with_help(help));
    }
    match value.kind {
        Kind::List(_) | Kind::Map(_) => value
            .children()
            .into_iter()
            .try_for_each(|part| printable(checked, verb, part)),
        _ => Ok(()),
    }
}
