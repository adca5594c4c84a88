//! Bounds that the server mishandles, and constraints that no value can meet.

use std::collections::BTreeSet;

use serde_json::Value;

use super::resources::is_in_meta;
use super::sink::{FindingSink, suggest};
use super::structure::keeps_unknown;
use crate::model::{LintRule, Node, RESOURCE_FIELDS, Schema, Type, number};
use crate::server_version::Feature;
use crate::validate::{INT64_END, bound_outside_format};

pub(super) fn check(node: &Node, sink: &mut FindingSink) {
    let schema = node.schema;
    if let Some((keyword, format)) = bound_outside_format(schema)
        && sink.target.has(Feature::NumberFormats)
    {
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
    if let Some((keyword, message)) = crossed_bounds(schema) {
        let help = "raise it, or lower the minimum";
        sink.add(LintRule::Unsatisfiable, (node, keyword), message, help);
    }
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

/// A keyword that leaves no value of the node's type, and a message that says so.
pub(super) fn crossed_bounds(schema: &Schema) -> Option<(&'static str, String)> {
    let is_crossed =
        |least: Option<i64>, most: Option<i64>| most.is_some_and(|most| most < least.unwrap_or(0));
    let required = i64::try_from(BTreeSet::from_iter(&schema.required).len()).ok();
    let is_open = schema.exclusive_minimum || schema.exclusive_maximum;
    let has_no_number = (schema.minimum.zip(schema.maximum))
        .is_some_and(|(least, most)| most < least || most == least && is_open);
    let has_no_multiple = schema.multiple_of.is_some_and(|factor| factor <= 0.0);
    let numbers = [Type::Integer, Type::Number];
    let keywords: [(_, &[Type], _); 5] = [
        ("maximum", &numbers, has_no_number),
        ("multipleOf", &numbers, has_no_multiple),
        (
            "maxLength",
            &[Type::String],
            is_crossed(schema.min_length, schema.max_length),
        ),
        (
            "maxItems",
            &[Type::Array],
            is_crossed(schema.min_items, schema.max_items),
        ),
        (
            "maxProperties",
            &[Type::Object],
            is_crossed(schema.min_properties.max(required), schema.max_properties),
        ),
    ];
    let (keyword, ..) = keywords.into_iter().find(|(_, types, is_crossed)| {
        *is_crossed && schema.ty.is_none_or(|ty| types.contains(&ty))
    })?;
    let message = format!("`{keyword}` is so low that no value can meet it");
    Some((keyword, message))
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
