//! List and map literals hold one type, and a format string agrees with its arguments.

use super::{Checked, CompileError, Compiled, Fault};
use crate::cel::ast::{Element, Expr, Kind};
use crate::cel::types::{Generic, Ty};

/// Anywhere within a call of `format`, literals `may_mix` types.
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
            {
                format(checked, expr, text, values)?;
            }
        }
        Kind::List(items) if !may_mix => {
            alike(checked, items.iter().map(|i| (&i.value, i.optional)))?
        }
        Kind::Map(entries) if !may_mix => {
            alike(checked, entries.iter().map(|(key, _)| (key, false)))?;
            alike(checked, entries.iter().map(|(_, v)| (&v.value, v.optional)))?;
        }
        _ => {}
    }
    expr.children()
        .into_iter()
        .try_for_each(|child| check(checked, child, may_mix))
}

fn alike<'e>(checked: &Checked, elements: impl Iterator<Item = (&'e Expr, bool)>) -> Compiled {
    let mut first = None;
    for (element, optional) in elements {
        let mut ty = checked.ty(element);
        if optional {
            ty = ty
                .held()
                .ok_or_else(|| super::explain::not_optional(element, ty))?;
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
    let mut rest = text;
    while let Some((_, clause)) = rest.split_once('%') {
        if let Some(after) = clause.strip_prefix('%') {
            rest = after;
            continue;
        }
        let Some((verb, after)) = verb(clause) else {
            let help = "write `%s`, `%d`, `%f`, `%.2f`, `%e`, `%b`, `%o`, `%x`, `%X`, or `%%` for the character";
            return Err(fail("the format string has a `%` that starts no clause")
                .with_help(help.to_owned()));
        };
        let value = values
            .next()
            .ok_or_else(|| fail("the format string has more clauses than values"))?;
        printable(checked, verb, value)?;
        rest = after;
    }
    match values.next() {
        Some(_) => Err(fail("the format string has fewer clauses than values")),
        None => Ok(()),
    }
}

/// The letter of the clause whose `%` has been read, and the text after it.
fn verb(mut clause: &str) -> Option<(char, &str)> {
    if let Some(precision) = clause.strip_prefix('.') {
        clause = precision.trim_start_matches(|c: char| c.is_ascii_digit());
        precision[..precision.len() - clause.len()]
            .parse::<i64>()
            .ok()?;
    }
    let verb = clause
        .chars()
        .next()
        .filter(|verb| "sdfeboxX".contains(*verb))?;
    Some((verb, &clause[1..]))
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
