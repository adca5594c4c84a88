//! `type` and `enum`: the two keywords that apply to every value, null included.

use serde_json::Value;

use super::trail::Trail;
use super::verdict::show;
use super::{Subject, lists, numbers};
use crate::Target;
use crate::go::Format;
use crate::model::{Finding, ObjectRule, Schema, Type, nearest};
use crate::server_version::Feature;

pub(super) const QUOTE_IT: &str = "put it in quotes: YAML reads bare numbers, and `y`, `n`, `yes`, `no`, `on` and `off`, as other types";

/// The format that the server holds strings to.
pub(super) fn format_of(schema: &Schema, subject: Subject, target: Target) -> Option<Format> {
    Format::named(schema.format.as_deref()?).filter(|format| match subject {
        Subject::Default => format.is_enforced_in_defaults(target),
        _ if schema.ty.is_some_and(|ty| ty != Type::String)
            && target.has(Feature::NumberFormats) =>
        {
            false
        }
        _ => format.is_enforced(target),
    })
}

/// Whether the node has a string's format and no type. It then refuses numbers, booleans and
/// objects, although the format says nothing about them.
pub(crate) fn takes_only_text(schema: &Schema, target: Target) -> bool {
    schema.ty.is_none()
        && !schema.int_or_string
        && format_of(schema, Subject::Field, target).is_some()
}

pub(super) fn check_type(
    schema: &Schema,
    value: &Value,
    subject: Subject,
    at: &Trail,
    target: Target,
) -> Option<Finding> {
    let types = match &schema.ty {
        _ if schema.int_or_string && subject != Subject::Default => &[Type::Integer, Type::String],
        ty => ty.as_slice(),
    };
    if types.iter().any(|&ty| ty.matches(value)) {
        return None;
    }
    // The server strips the formats that it does not know, except when it checks a default.
    let has_format = match subject {
        Subject::Default => schema.format.is_some(),
        _ => format_of(schema, subject, target).is_some(),
    };
    let numeric = types.contains(&Type::Integer) || types.contains(&Type::Number);
    let passes = match value {
        Value::Null => schema.nullable || types.is_empty(),
        // With a format, the server lets any string or list through.
        Value::String(_) | Value::Array(_) if has_format => !numeric,
        _ => types.is_empty() && !has_format,
    };
    if passes {
        return None;
    }
    let expected: Vec<_> = match types {
        [] => vec![Type::String.with_article()],
        _ => types.iter().copied().map(Type::with_article).collect(),
    };
    let message = format!("expected {}, found {}", expected.join(" or "), show(value));
    let finding = Finding::new(ObjectRule::Type, at.path(), message);
    let unquoted = value.as_str().and_then(|text| text.parse::<Value>().ok());
    Some(match (types, value, unquoted) {
        ([], ..) => finding.with_help("with a `format` and no `type`, the server takes only text"),
        ([Type::String], Value::Number(_) | Value::Bool(_), _) => finding.with_help(QUOTE_IT),
        (&[ty], _, Some(unquoted)) if ty.matches(&unquoted) => finding.with_help("drop the quotes"),
        _ => finding,
    })
}

pub(super) fn check_enum(schema: &Schema, value: &Value, at: &Trail) -> Option<Finding> {
    const SHOWN: usize = 12;
    /// How many cases a misspelling is compared with.
    const COMPARED: usize = 1000;
    let allowed = &schema.enum_values;
    let is_listed = match value {
        Value::String(_) => schema.index().has_case(value),
        _ if value.is_i64() && schema.index().has_case(value) => true,
        _ => allowed.iter().any(|case| is_case(value, case)),
    };
    if is_listed || allowed.is_empty() {
        return None;
    }
    let mut cases: Vec<_> = allowed.iter().take(SHOWN).map(show).collect();
    if allowed.len() > SHOWN {
        cases.push(format!("and {} more", allowed.len() - SHOWN));
    }
    let message = format!("{} is not one of {}", show(value), cases.join(", "));
    let finding = Finding::new(ObjectRule::Enum, at.path(), message);
    let words = allowed.iter().take(COMPARED).filter_map(Value::as_str);
    Some(match value.as_str().and_then(|word| nearest(word, words)) {
        Some(word) => finding.with_help(format!("did you mean `{word}`?")),
        None if value.is_null() => {
            finding.with_help("the server refuses null under `enum`, even where it is listed")
        }
        None => finding,
    })
}

/// The server converts the value to the case's Go type before it compares them, so `1.5` is `1`
/// and `65` is `"A"`.
fn is_case(value: &Value, case: &Value) -> bool {
    match (value, case) {
        (Value::Null, _) => false,
        (Value::Number(number), Value::Number(_)) => match lists::whole_numbers(case).as_i64() {
            Some(case) => number.as_i64().or(number.as_f64().map(numbers::cut)) == Some(case),
            None => number.as_f64() == case.as_f64(),
        },
        (Value::Number(number), Value::String(case)) => number.as_i64().is_some_and(|code| {
            let letter = u32::try_from(code).ok().and_then(char::from_u32);
            case.chars()
                .eq([letter.unwrap_or(char::REPLACEMENT_CHARACTER)])
        }),
        (Value::Array(_) | Value::Object(_), _) => *value == lists::whole_numbers(case),
        _ => value == case,
    }
}
