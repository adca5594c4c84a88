//! Bounds that the server mishandles, and constraints that no value can meet.

use serde_json::Value;

use super::resources::is_in_meta;
use super::sink::{FindingSink, suggest};
use super::structure::keeps_unknown;
use crate::model::{LintRule, Node, RESOURCE_FIELDS, Schema, Type, number};
use crate::server_version::Feature;
use crate::validate::bound_outside_format;

/// 2^63, the first number that the server's cast to int64 turns negative.
const INT64_END: f64 = 9_223_372_036_854_775_808.0;

pub(super) fn check(node: &Node, sink: &mut FindingSink) {
    let schema = node.schema;
    let checks_formats = sink.target.has(Feature::NumberFormats);
    if checks_formats && let Some((keyword, format)) = bound_outside_format(schema) {
        let since = Feature::NumberFormats.since();
        let message = format!(
            "this `{keyword}` does not fit in `{format}`, so from Kubernetes {since} the field takes no value"
        );
        let help = match format {
            "float" => "use `format: double`, or a bound nearer to zero",
            "int32" => "use a whole number within int32, or `format: int64`",
            _ => "use a whole number well within int64, or remove it",
        };
        sink.add(LintRule::BoundOutsideFormat, (node, keyword), message, help);
    } else if schema.is(Type::Integer) || schema.is(Type::Number) || schema.int_or_string {
        check_bounds(node, sink);
    }
    check_ranges(node, sink);
    check_required(node, sink);
    if !schema.int_or_string
        && let Some(ty) = schema.ty
        && let Some(value) = schema
            .enum_values
            .iter()
            .find(|value| !value.is_null() && !ty.matches(value))
    {
        let message = format!("the enum lists `{value}`, which is not of type `{ty}`");
        let help = match (ty, value) {
            (Type::String, Value::Bool(_)) => {
                "quote it: YAML reads `on`, `no` and the like as booleans"
            }
            (Type::String, Value::Number(_)) => "put it in quotes",
            _ => "change the value, or the type",
        };
        sink.add(LintRule::Unsatisfiable, (node, "enum"), message, help);
    }
}

/// Against a whole number, the server first cuts the bound to an int64.
fn check_bounds(node: &Node, sink: &mut FindingSink) {
    let schema = node.schema;
    for (keyword, bound, exclusive, inward) in [
        ("minimum", schema.minimum, schema.exclusive_minimum, 1.0),
        ("maximum", schema.maximum, schema.exclusive_maximum, -1.0),
    ] {
        let Some(bound) = bound else { continue };
        let cut = bound.trunc();
        let is_cut_inside = (cut - bound) * inward > 0.0;
        let (message, help) = if bound >= INT64_END {
            let verdict = if inward < 0.0 { "refuses" } else { "accepts" };
            let message = format!(
                "this `{keyword}` overflows int64, so the server {verdict} every whole number"
            );
            (
                message,
                "remove it: no integer beyond int64 is stored anyway",
            )
        } else if cut != bound && is_cut_inside == exclusive {
            let (verdict, cut) = (
                if exclusive { "refuses" } else { "accepts" },
                number(cut + 0.0),
            );
            let message = format!(
                "the server drops the fraction of `{keyword}: {bound}` for whole numbers, so it {verdict} {cut}"
            );
            (message, "use a whole bound, or a CEL rule")
        } else {
            continue;
        };
        sink.add(LintRule::MishandledBound, (node, keyword), message, help);
    }
    if let Some(factor) = schema.multiple_of.filter(|&f| f > 0.0 && f.fract() != 0.0) {
        let effect = match factor.trunc() {
            0.0 => "refuses every whole number".to_owned(),
            cut => format!("holds whole numbers to multiples of {cut}"),
        };
        let message =
            format!("the server drops the fraction of `multipleOf: {factor}`, so it {effect}");
        let help = "count in a smaller unit, or use a CEL rule";
        let at = (node, "multipleOf");
        sink.add(LintRule::MishandledBound, at, message, help);
    }
}

fn check_ranges(node: &Node, sink: &mut FindingSink) {
    let schema = node.schema;
    let is_empty =
        |min: Option<i64>, max: Option<i64>| max.is_some_and(|max| max < min.unwrap_or(0));
    let is_open = schema.exclusive_minimum || schema.exclusive_maximum;
    let no_number = (schema.minimum.zip(schema.maximum))
        .is_some_and(|(min, max)| max < min || max == min && is_open);
    for (keyword, is_empty) in [
        ("maximum", no_number),
        (
            "multipleOf",
            schema.multiple_of.is_some_and(|factor| factor <= 0.0),
        ),
        ("maxLength", is_empty(schema.min_length, schema.max_length)),
        ("maxItems", is_empty(schema.min_items, schema.max_items)),
        (
            "maxProperties",
            is_empty(schema.min_properties, schema.max_properties),
        ),
    ] {
        if is_empty {
            let message = format!("`{keyword}` is so low that no value can meet it");
            let help = "raise it, or lower the minimum";
            sink.add(LintRule::Unsatisfiable, (node, keyword), message, help);
        }
    }
}

/// Reports a field that is required but not declared, since the server prunes such a field first.
fn check_required(node: &Node, sink: &mut FindingSink) {
    let schema: &Schema = node.schema;
    if !schema.is(Type::Object) || schema.additional_properties.is_some() {
        return;
    }
    let is_resource = node.parent.is_none() || schema.embedded_resource;
    for name in &schema.required {
        let is_kept = schema.properties.contains_key(name)
            || is_resource && RESOURCE_FIELDS.contains(&name.as_str())
            || keeps_unknown(node)
            || is_in_meta(node);
        if !is_kept {
            let message =
                format!("`{name}` is required but not declared, so it is dropped and then missed");
            let known = schema.properties.keys().map(String::as_str);
            let help = suggest(name, known, "add it to `properties`");
            sink.add(LintRule::Unsatisfiable, (node, "required"), message, help);
        }
    }
}
