//! Keywords and formats that the server accepts, and then ignores.

use super::sink::{FindingSink, suggest};
use crate::Target;
use crate::go::Format;
use crate::model::{Keyword, LintRule, Node, Schema, Type};
use crate::server_version::Feature;

pub(super) fn check(node: &Node, sink: &mut FindingSink) {
    let schema = node.schema;
    if !schema.int_or_string
        && let Some(ty) = schema.ty
    {
        check_types(node, ty, sink);
    }
    for (flag, is_set, bound, value) in [
        (
            "exclusiveMinimum",
            schema.exclusive_minimum,
            "minimum",
            schema.minimum,
        ),
        (
            "exclusiveMaximum",
            schema.exclusive_maximum,
            "maximum",
            schema.maximum,
        ),
    ] {
        if is_set && value.is_none() {
            let message = format!("`{flag}` does nothing without `{bound}`");
            let help = format!("add a `{bound}`");
            sink.add(LintRule::IgnoredKeyword, (node, flag), message, help);
        }
    }
    if schema.nullable && !schema.enum_values.is_empty() {
        let message = "the server refuses null beside an `enum`, despite `nullable`";
        let help = "write the values as `anyOf: [{enum: [...]}]`, or remove `nullable`";
        sink.add(LintRule::NullableEnum, (node, "nullable"), message, help);
    }
    if let Some(format) = &schema.format
        && let Some(help) = format_fault(format, schema, sink.target)
    {
        let message = format!("the server does not check the format `{format}` here");
        sink.add(LintRule::IgnoredFormat, (node, "format"), message, help);
    }
}

fn check_types(node: &Node, ty: Type, sink: &mut FindingSink) {
    let schema = node.schema;
    let keywords = [
        (Type::String, "minLength", schema.min_length.is_some()),
        (Type::String, "maxLength", schema.max_length.is_some()),
        (Type::String, "pattern", schema.pattern.is_some()),
        (Type::Number, "minimum", schema.minimum.is_some()),
        (Type::Number, "maximum", schema.maximum.is_some()),
        (Type::Number, "multipleOf", schema.multiple_of.is_some()),
        (Type::Array, "items", schema.items.is_some()),
        (Type::Array, "minItems", schema.min_items.is_some()),
        (Type::Array, "maxItems", schema.max_items.is_some()),
        (Type::Object, "properties", !schema.properties.is_empty()),
        (
            Type::Object,
            "additionalProperties",
            schema.additional_properties.is_some(),
        ),
        (Type::Object, "required", !schema.required.is_empty()),
        (
            Type::Object,
            "minProperties",
            schema.min_properties.is_some(),
        ),
        (
            Type::Object,
            "maxProperties",
            schema.max_properties.is_some(),
        ),
    ];
    let family = if ty == Type::Integer {
        Type::Number
    } else {
        ty
    };
    for (owner, keyword, is_set) in keywords {
        if is_set && owner != family {
            let message =
                format!("`{keyword}` is for the type `{owner}`, and does nothing on `{ty}`");
            let is_alike =
                |other: &str| other.get(..3) == keyword.get(..3) && keyword.starts_with('m');
            let alike = keywords
                .iter()
                .find(|other| other.0 == family && is_alike(other.1));
            let help = match alike {
                Some((_, other, _)) => format!("did you mean `{other}`?"),
                None if ty == Type::Array => "move it to `items`, or remove it".to_owned(),
                None => "remove it".to_owned(),
            };
            sink.add(LintRule::IgnoredKeyword, (node, keyword), message, help);
        }
    }
}

/// What to do about a format that has no effect. Clients read OpenAPI's four number formats.
fn format_fault(name: &str, schema: &Schema, target: Target) -> Option<String> {
    Some(match (schema.ty, Format::named(name)) {
        (Some(Type::Integer | Type::Number), _) => match name {
            "int32" | "int64" | "float" | "double" => return None,
            _ => {
                "use `int32`, `int64`, `float` or `double`, with `minimum` and `maximum`".to_owned()
            }
        },
        (Some(Type::String) | None, Some(format)) if format.is_enforced(target) => return None,
        (Some(Type::String) | None, Some(_)) => {
            let since = Feature::NameFormats.since();
            format!(
                "Kubernetes holds objects to it from {since}; for older servers, add a `pattern`"
            )
        }
        (Some(Type::String) | None, None) => {
            let known = Format::ALL.iter().map(|format| format.as_str());
            suggest(name, known, "use a `pattern` or a CEL rule")
        }
        _ => "formats are for strings; remove it, or move it to the items".to_owned(),
    })
}
