//! What the server works out while it compiles: conversions of constants, and constant patterns.

use std::ops::RangeInclusive;

use super::{CompileError, Compiled, Fault};
use crate::cel::ast::{Expr, Kind, Literal, op};
use crate::pattern;
use crate::syntax::time;

/// The years 1 to 9999, in seconds from 1970.
const SECONDS: RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;

const BOOLS: [(bool, [&str; 5]); 2] = [
    (true, ["1", "t", "true", "TRUE", "True"]),
    (false, ["0", "f", "false", "FALSE", "False"]),
];

#[derive(Clone)]
pub(super) enum Constant {
    Literal(Literal),
    Time,
    /// A list, a map or a type.
    Composite,
}

/// The value of `expr`, if it is a constant that is followed here.
pub(super) fn fold(expr: &Expr) -> Compiled<Option<Constant>> {
    let children = expr.children();
    let mut values = Vec::with_capacity(children.len());
    for child in &children {
        values.push(fold(child)?);
    }
    match &expr.kind {
        Kind::Literal(literal) => Ok(Some(Constant::Literal(literal.clone()))),
        Kind::List(_) | Kind::Map(_) if values.iter().any(Option::is_none) => Ok(None),
        Kind::Map(_)
            if values
                .iter()
                .step_by(2)
                .any(|key| matches!(key, Some(Constant::Literal(Literal::Bytes(_))))) =>
        {
            Err(CompileError::new(
                Fault::Constant,
                expr,
                "bytes cannot be a map's key",
            ))
        }
        Kind::List(_) | Kind::Map(_) => Ok(Some(Constant::Composite)),
        Kind::Call {
            function, target, ..
        } => {
            // In `matches(text, pattern)`, the server reads a literal text as a pattern too.
            if let (None, "matches", [text, _]) = (target, function.as_str(), &children[..])
                && let Some(literal) = text.as_str()
            {
                compiles(text, literal)?;
            }
            call(function, &children, &values)
        }
        _ => Ok(None),
    }
}

fn call(
    function: &str,
    operands: &[&Expr],
    values: &[Option<Constant>],
) -> Compiled<Option<Constant>> {
    use Constant::{Composite, Time};
    match (function, values) {
        (
            "matches" | "find" | "findAll",
            [_, Some(Constant::Literal(Literal::String(text))), ..],
        ) => compiles(operands[1], text).map(|()| None),
        (
            op::INDEX | op::OPTIONAL_INDEX,
            [
                _,
                Some(Time | Composite | Constant::Literal(Literal::Null | Literal::Bytes(_))),
            ],
        ) => {
            let message = "an index must be a string, a number or a bool";
            Err(CompileError::new(Fault::Constant, operands[1], message))
        }
        ("dyn", [value]) => Ok(value.clone()),
        ("type", [Some(_)]) => Ok(Some(Composite)),
        (
            "bool" | "bytes" | "double" | "duration" | "int" | "string" | "timestamp" | "uint",
            [Some(value)],
        ) => convert(function, value).map_err(|Fails| {
            let help = match function {
                "duration" => Some("write it as `'1h30m'`; the units are h, m, s, ms, us and ns"),
                "timestamp" => Some("write it as `'2025-01-31T00:00:00Z'`"),
                _ => None,
            };
            let message = format!("the constant is not a valid {function}");
            CompileError::new(Fault::Constant, operands[0], message)
                .with_help(help.map(str::to_owned))
        }),
        _ => Ok(None),
    }
}

fn compiles(at: &Expr, text: &str) -> Compiled {
    pattern::check(text).map_err(|error| {
        CompileError::new(
            Fault::Constant,
            at,
            format!("the pattern is not valid: {error}"),
        )
        .with_help(error.help().to_owned())
    })
}

struct Fails;

/// `None` for a conversion that may succeed, to a value that is not followed.
fn convert(to: &str, value: &Constant) -> Result<Option<Constant>, Fails> {
    use Literal::{Bool, Bytes, Double, Int, String, Uint};
    let time = |valid: bool| valid.then_some(Some(Constant::Time)).ok_or(Fails);
    let literal = match value {
        Constant::Literal(literal) => literal,
        Constant::Time if matches!(to, "int" | "string" | "duration" | "timestamp") => {
            return Ok(None);
        }
        Constant::Time | Constant::Composite => return Err(Fails),
    };
    let converted = match (to, literal) {
        ("bool", Bool(_))
        | ("bytes", Bytes(_))
        | ("double", Double(_))
        | ("int", Int(_))
        | ("string", String(_))
        | ("uint", Uint(_)) => Some(literal.clone()),
        ("bool", String(text)) => BOOLS
            .iter()
            .find(|(_, words)| words.contains(&text.as_str()))
            .map(|(value, _)| Bool(*value)),
        ("bytes", String(text)) => Some(Bytes(text.clone().into_bytes())),
        ("double", Int(number)) => Some(Double(*number as f64)),
        ("double", Uint(number)) => Some(Double(*number as f64)),
        // Go also reads hexadecimal, and digits in groups.
        ("double", String(text))
            if text.contains("0x") || text.contains("0X") || text.contains('_') =>
        {
            return Ok(None);
        }
        ("double", String(text)) => double(text).map(Double),
        ("int", Uint(number)) => i64::try_from(*number).ok().map(Int),
        ("int", Double(number)) => (number.abs() < i64::MAX as f64).then_some(Int(*number as i64)),
        ("int", String(text)) => text.parse().ok().map(Int),
        ("uint", Int(number)) => u64::try_from(*number).ok().map(Uint),
        ("uint", Double(number)) => (0.0..u64::MAX as f64)
            .contains(number)
            .then_some(Uint(*number as u64)),
        ("uint", String(text)) if !text.starts_with('+') => text.parse().ok().map(Uint),
        ("string", Bool(value)) => Some(String(value.to_string())),
        ("string", Int(number)) => Some(String(number.to_string())),
        ("string", Uint(number)) => Some(String(number.to_string())),
        ("string", Double(_)) => return Ok(None),
        ("string", Bytes(bytes)) => str::from_utf8(bytes)
            .ok()
            .map(|text| String(text.to_owned())),
        ("duration", String(text)) => return time(time::parse_duration(text).is_some()),
        ("timestamp", Int(seconds)) => return time(SECONDS.contains(seconds)),
        ("timestamp", String(text)) => {
            return time(
                time::parse_timestamp(text).is_some_and(|at| SECONDS.contains(&at.timestamp())),
            );
        }
        _ => None,
    };
    converted
        .map(|literal| Some(Constant::Literal(literal)))
        .ok_or(Fails)
}

/// Go refuses a number that overflows, and a sign before `NaN`.
fn double(text: &str) -> Option<f64> {
    let number: f64 = text.parse().ok()?;
    let overflows = number.is_infinite() && text.contains(|c: char| c.is_ascii_digit());
    let signed_nan = number.is_nan() && text.starts_with(['+', '-']);
    (!overflows && !signed_nan).then_some(number)
}
