//! What the server works out while it compiles: conversions of constants, and constant patterns.

use super::{CompileError, Compiled, Fault};
use crate::Target;
use crate::cel::ast::{Expr, Kind, op};
use crate::cel::eval::{Constant, is_constant};
use crate::go::pattern;

/// Refuses the innermost constant in `expr` that the server fails on.
pub(super) fn check(expr: &Expr, server: Target) -> Compiled {
    let children = expr.children();
    children.iter().try_for_each(|child| check(child, server))?;
    match &expr.kind {
        Kind::Map(entries) if is_constant(expr) => {
            let mut keys = entries.iter().map(|(key, _)| key);
            match keys.find(|key| Constant::of(key) == Some(Constant::Bytes)) {
                Some(key) => Err(refuse(key, "bytes cannot be a map's key")),
                None => Ok(()),
            }
        }
        Kind::Call {
            function, target, ..
        } => {
            // In `matches(text, pattern)`, the server reads a literal text as a pattern too.
            if let (None, "matches", [text, _]) = (target, function.as_str(), &children[..])
                && let Some(literal) = text.as_str()
            {
                compiles(text, literal, server)?;
            }
            call(expr, function, &children, server)
        }
        _ => Ok(()),
    }
}

fn call(expr: &Expr, function: &str, operands: &[&Expr], server: Target) -> Compiled {
    match (function, operands) {
        ("matches" | "find" | "findAll", [_, pattern, ..]) => match Constant::of(pattern) {
            Some(Constant::Text(text)) => compiles(pattern, &text, server),
            _ => Ok(()),
        },
        (op::INDEX | op::OPTIONAL_INDEX, [_, index]) => match Constant::of(index) {
            Some(Constant::Bytes | Constant::Other) => Err(refuse(
                index,
                "an index must be a string, a number or a bool",
            )),
            _ => Ok(()),
        },
        (
            "bool" | "bytes" | "double" | "duration" | "int" | "string" | "timestamp" | "uint",
            [operand],
        ) if Constant::of(expr) == Some(Constant::Invalid) => {
            let help = match function {
                "duration" => Some("write it as `'1h30m'`; the units are h, m, s, ms, us and ns"),
                "timestamp" => Some("write it as `'2025-01-31T00:00:00Z'`"),
                _ => None,
            };
            let message = format!("the constant is not a valid {function}");
            Err(refuse(operand, message).with_help(help.map(str::to_owned)))
        }
        _ => Ok(()),
    }
}

fn compiles(at: &Expr, text: &str, server: Target) -> Compiled {
    pattern::check(text).map_err(|error| {
        refuse(at, format!("the pattern is not valid: {error}")).with_help(error.help().to_owned())
    })?;
    pattern::missing_feature(text, server).map_or(Ok(()), |feature| {
        let message = format!("the pattern needs Kubernetes {}", feature.since());
        Err(refuse(at, message).with_help(feature.substitute().to_owned()))
    })
}

fn refuse(at: &Expr, message: impl Into<String>) -> Box<CompileError> {
    CompileError::new(Fault::Constant, at, message)
}
