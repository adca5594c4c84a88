//! The strings, numbers and booleans worth trying for a node, the most plausible first.

use std::collections::HashSet;
use std::iter;

use serde_json::Value;

use super::shape::{MAX_BYTES, count};
use super::{Allowance, Hints, numbers, shortest};
use crate::Targets;
use crate::go::Format;
use crate::model::{Keyword, Schema, Type};
use crate::validate::meets;

/// What a field usually holds, by the end of its name.
const USUAL: [(&[&str], &str); 8] = [
    (&["url", "uri", "endpoint"], "https://example.com"),
    (&["host", "hostname", "domain"], "example.com"),
    (&["interval", "timeout", "duration", "period"], "1m"),
    (&["image"], "example.com/app:1.0"),
    (&["email"], "user@example.com"),
    (&["path"], "/example"),
    (&["schedule"], "0 0 * * *"),
    (&["size", "storage", "memory"], "1Gi"),
];

/// The kinds of string that patterns and rules most often want, or refuse.
const STOCK: [&str; 12] = [
    "example",
    "Example",
    "example.com",
    "example.com/example",
    "https://example.com",
    "1m",
    "1",
    "a",
    "/",
    "192.0.2.1",
    "not valid!",
    "",
];

/// The scalars that the node's keywords accept. They are made only as they are asked for.
pub fn scalars<'a>(
    schema: &'a Schema,
    name: &'a str,
    hints: &'a Hints,
    targets: Targets,
    allowance: &'a Allowance,
) -> impl Iterator<Item = Value> + 'a {
    let types: &[Type] = match &schema.ty {
        _ if !schema.enum_values.is_empty() => &[],
        None if schema.int_or_string => &[Type::Integer, Type::String],
        None => &[Type::String, Type::Number, Type::Boolean],
        ty => ty.as_slice(),
    };
    let made = types
        .iter()
        .flat_map(move |&ty| -> Box<dyn Iterator<Item = Value>> {
            match ty {
                Type::String => Box::new(strings(schema, name, hints, allowance).map(Value::from)),
                Type::Integer | Type::Number => {
                    Box::new(numbers::near(schema, ty, name, hints).into_iter())
                }
                Type::Boolean => Box::new([true, false].map(Value::from).into_iter()),
                Type::Object | Type::Array => Box::new(iter::empty()),
            }
        });
    let given = (schema.default.iter())
        .chain(&schema.example)
        .chain(schema.allowed_values());
    let mut seen = HashSet::new();
    (given.cloned().chain(made)).filter(move |value| {
        let is_scalar = !(value.is_null() || value.is_object() || value.is_array());
        is_scalar && seen.insert(value.to_string()) && meets(schema, value, targets)
    })
}

fn strings<'a>(
    schema: &'a Schema,
    name: &str,
    hints: &'a Hints,
    allowance: &'a Allowance,
) -> impl Iterator<Item = String> + 'a {
    let format = schema.format.as_deref().and_then(Format::named);
    let name = name.to_lowercase();
    let usual = USUAL
        .iter()
        .find(|(ends, _)| ends.iter().any(|end| name.ends_with(end)));
    let plausible = (format.map(Format::example).into_iter())
        .chain(usual.map(|(_, text)| *text))
        .chain(["example"])
        .chain(hints.strings.iter().map(String::as_str))
        .chain(STOCK);

    let own = || schema.pattern.as_deref().into_iter();
    let least = count(schema.min_length);
    let most = schema
        .max_length
        .map_or(MAX_BYTES, |most| count(Some(most)));
    let matching = move |also: Option<&str>, avoiding: Option<&str>, least: usize| {
        let patterns: Vec<_> = schema.pattern.as_deref().into_iter().chain(also).collect();
        shortest(&patterns, avoiding, least..=most, allowance).text()
    };
    let fitting = [least.max(1), least].into_iter();
    let fitting = fitting.filter_map(move |least| matching(None, None, least));
    // The shortest match of `^oci://.*$` is no address.
    let fitting = fitting.flat_map(|text| {
        let rest = match () {
            () if text.ends_with("://") || text.ends_with("://a") => Some("example.com/example"),
            () => text.ends_with(['/', ':']).then_some("example"),
        };
        rest.map(|rest| format!("{}{rest}", text.trim_end_matches('a')))
            .into_iter()
            .chain([text])
    });
    let sized = (hints.sizes.iter())
        .flat_map(|&size| [size.saturating_add(1), size.saturating_sub(1), size])
        .filter(move |size| (least..=most).contains(size))
        .filter_map(move |size| matching(None, None, size));
    let others = hints
        .patterns
        .iter()
        .filter(move |other| own().all(|own| own != *other));
    let by_pattern = others.flat_map(move |other| {
        [(Some(other.as_str()), None), (None, Some(other.as_str()))]
            .into_iter()
            .filter_map(move |(also, avoiding)| matching(also, avoiding, least))
    });
    // Extended strings meet rules about prefixes, suffixes and substrings.
    let extended = (hints.strings.iter())
        .flat_map(|text| [format!("{text}a"), format!("a{text}"), format!("/a{text}a")]);
    let formatted = (Format::ALL.iter())
        .filter(move |_| format.is_some())
        .map(|format| format.example().to_owned());

    (plausible.map(str::to_owned))
        .chain(fitting)
        .chain(sized)
        .chain(by_pattern)
        .chain(extended)
        .chain(formatted)
}
