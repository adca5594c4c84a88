//! Decodes `openAPIV3Schema`.

use serde_json::{Map, Value};

use super::{Decode, Decoded, Decoder, Members, ProblemKind};
use crate::model::{Additional, ExternalDocs, Origin, Rule, Schema, Type};

impl Schema {
    /// Decodes a schema from JSON, and collects the parts that do not fit the model.
    pub fn decode(value: &Value) -> Decoded<Self> {
        Decoder::run(value)
    }
}

impl Decode for Schema {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        decoder.object(value, |members| {
            // The commonest keywords come first: lookups stop once all members are read.
            let schema = Schema {
                description: members.text("description"),
                ty: members.with("type", decode_type),
                properties: members.get("properties"),
                required: members.get("required"),
                format: members.text("format"),
                items: members.with("items", decode_items),
                list_type: members.optional("x-kubernetes-list-type"),
                additional_properties: members.optional("additionalProperties"),
                map_type: members.optional("x-kubernetes-map-type"),
                default: members.optional("default"),
                enum_values: members.get("enum"),
                nullable: members.get("nullable"),
                minimum: members.optional("minimum"),
                maximum: members.optional("maximum"),
                pattern: members.text("pattern"),
                min_length: members.optional("minLength"),
                max_length: members.optional("maxLength"),
                min_items: members.optional("minItems"),
                max_items: members.optional("maxItems"),
                any_of: members.get("anyOf"),
                int_or_string: members.get("x-kubernetes-int-or-string"),
                list_map_keys: members.get("x-kubernetes-list-map-keys"),
                rules: members.get("x-kubernetes-validations"),
                preserve_unknown_fields: preserve_unknown_fields(members),
                embedded_resource: members.get("x-kubernetes-embedded-resource"),
                all_of: members.get("allOf"),
                one_of: members.get("oneOf"),
                not: members.optional("not").map(Box::new),
                min_properties: members.optional("minProperties"),
                max_properties: members.optional("maxProperties"),
                exclusive_minimum: exclusive(members, "exclusiveMinimum"),
                exclusive_maximum: exclusive(members, "exclusiveMaximum"),
                multiple_of: members.optional("multipleOf"),
                title: members.text("title"),
                example: members.optional("example"),
                external_docs: members.object("externalDocs", |docs| {
                    Box::new(ExternalDocs {
                        description: docs.text("description"),
                        url: docs.text("url"),
                    })
                }),
                origin: Origin {
                    empty_keywords: empty_keywords(members),
                    ..Origin::default()
                },
                tables: Default::default(),
                notes: (),
            };
            note_forbidden(members);
            schema
        })
    }
}

fn empty_keywords(members: &Members) -> Vec<String> {
    let is_empty = |value: &Value| {
        value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(Map::is_empty)
    };
    let empty = members.map.iter().filter(|(_, value)| is_empty(value));
    empty.map(|(name, _)| name.clone()).collect()
}

fn decode_type(value: &Value, decoder: &mut Decoder) -> Option<Type> {
    let (kind, message) = match value {
        Value::String(word) if word.is_empty() => return None,
        Value::String(word) if word == "null" => (ProblemKind::UnknownValue, "be `null`"),
        Value::Array(_) => (ProblemKind::WrongType, "be a list"),
        _ => return Type::decode(value, decoder),
    };
    let help = "name one type, and add `nullable: true` to allow null".to_owned();
    decoder.note(kind, format!("`type` cannot {message}"), Some(help));
    None
}

fn decode_items(value: &Value, decoder: &mut Decoder) -> Option<Box<Schema>> {
    if value.is_object() {
        return <Schema as Decode>::decode(value, decoder).map(Box::new);
    }
    if value.as_array().is_some_and(|items| !items.is_empty()) {
        let help = "give one schema for all items, with `minItems` and `maxItems`".to_owned();
        decoder.note(
            ProblemKind::Forbidden,
            "`items` cannot be a list".to_owned(),
            Some(help),
        );
    } else {
        let message = "`items` is not a schema, so the server drops it".to_owned();
        decoder.note(ProblemKind::Ignored, message, None);
    }
    None
}

/// Reads `exclusiveMinimum` or `exclusiveMaximum`, and reports a number, which only later JSON
/// Schema drafts allow.
fn exclusive(members: &mut Members, name: &'static str) -> bool {
    let flag = members.with(name, |value, decoder| {
        if !value.is_number() {
            return bool::decode(value, decoder);
        }
        let bound = name.trim_start_matches("exclusive").to_lowercase();
        let help = format!("write `{bound}: {value}` and `{name}: true`");
        let message = format!("in a CRD, `{name}` is true or false");
        decoder.note(ProblemKind::WrongType, message, Some(help));
        None
    });
    flag.unwrap_or_default()
}

fn preserve_unknown_fields(members: &mut Members) -> bool {
    const NAME: &str = "x-kubernetes-preserve-unknown-fields";
    let preserve = members.optional(NAME);
    if preserve == Some(false) {
        let message = format!("`{NAME}` must be true or absent");
        members.note(
            NAME,
            ProblemKind::Forbidden,
            message,
            Some("remove it".to_owned()),
        );
    }
    preserve == Some(true)
}

/// The server decodes these keywords, and refuses all but their Go zero values.
fn note_forbidden(members: &mut Members) {
    type IsZero = fn(&Value) -> bool;
    let never: IsZero = |_| false;
    let empty_text: IsZero = |value| value == "";
    let empty_map: IsZero = |value| value.as_object().is_some_and(|map| map.is_empty());
    let keywords: [(&str, IsZero, &str); 8] = [
        ("$ref", never, "write the schema out in place"),
        (
            "definitions",
            empty_map,
            "write each schema out where it is used",
        ),
        ("id", empty_text, "remove it"),
        ("$schema", empty_text, "remove it"),
        (
            "additionalItems",
            never,
            "remove it; `items` covers every item",
        ),
        (
            "dependencies",
            never,
            "use a CEL rule such as `!has(self.a) || has(self.b)`",
        ),
        (
            "patternProperties",
            empty_map,
            "use `additionalProperties`, and a CEL rule on the keys",
        ),
        (
            "uniqueItems",
            |value| value == false,
            "use `x-kubernetes-list-type: set`",
        ),
    ];
    for (name, is_zero, help) in keywords {
        if members.raw(name).is_some_and(|value| !is_zero(value)) {
            let message = format!("a CRD cannot use `{name}`");
            members.note(name, ProblemKind::Forbidden, message, Some(help.to_owned()));
        }
    }
}

impl Decode for Additional {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        match value {
            Value::Bool(allowed) => Some(Self::Allowed(*allowed)),
            _ => <Schema as Decode>::decode(value, decoder)
                .map(|schema| Self::Schema(Box::new(schema))),
        }
    }
}

impl Decode for Rule {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        decoder.object(value, |members| Rule {
            rule: members.get("rule"),
            message: members.text("message"),
            message_expression: members.text("messageExpression"),
            reason: members.optional("reason"),
            field_path: members.text("fieldPath"),
            optional_old_self: members.optional("optionalOldSelf"),
        })
    }
}
