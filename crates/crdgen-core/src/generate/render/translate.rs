//! What OpenAPI and JSON Schema share: both are a CRD's schema, with each node edited.

use std::collections::{BTreeSet, HashSet};

use crdgen_engine::model::{Edge, Keyword, Schema, same_value};
use serde_json::{Map, Value, json};

use super::Error;
use crate::generate::stated::HasStated;

pub(super) type Keywords = Map<String, Value>;

/// Turns `root` into JSON, and calls `edit` on each node, children first. The last argument of
/// `edit` is true inside `allOf`, `anyOf`, `oneOf` and `not`, where a schema can check fields but
/// not declare them.
pub(super) fn translate(
    root: &Schema,
    mut edit: impl FnMut(&Schema, &mut Keywords, bool),
) -> Result<Value, Error> {
    let mut json = serde_json::to_value(root)?;
    descend(root, &mut json, false, &mut edit);
    Ok(json)
}

fn descend(
    schema: &Schema,
    json: &mut Value,
    in_junctor: bool,
    edit: &mut impl FnMut(&Schema, &mut Keywords, bool),
) {
    for (edge, child) in schema.children() {
        let slot = match edge {
            Edge::Field(name) => &mut json["properties"][name],
            Edge::Items => &mut json["items"],
            Edge::Values => &mut json["additionalProperties"],
            Edge::Branch(junctor, index) => &mut json[junctor.as_str()][index],
            Edge::Not => &mut json["not"],
        };
        descend(child, slot, in_junctor || edge.is_junctor(), edit);
    }
    // These formats cannot run CEL, so a variant's branch lists the fields that the CRD requires or
    // forbids with a rule.
    if let Some(variant) = &schema.stated().variant {
        if !variant.required_by_rule.is_empty() {
            let required = schema.required.iter().chain(&variant.required_by_rule);
            json["required"] = json!(BTreeSet::from_iter(required));
        }
        for name in &variant.refused_by_rule {
            json["properties"][name] = json!({"not": {}});
        }
    }
    if let Some(keywords) = json.as_object_mut() {
        if schema.pattern.as_deref().is_some_and(is_go_only) {
            rename(keywords, "pattern", "x-go-pattern");
        }
        if schema.enum_values.is_empty() && is_only_enum(keywords.get("anyOf")) {
            let null = schema.nullable.then_some(&Value::Null);
            let values = schema.allowed_values().iter().filter(|v| !v.is_null());
            keywords.remove("anyOf");
            keywords.insert("enum".into(), values.chain(null).cloned().collect());
        }
        // A pattern that is not checked passes every string, so `not` would refuse them all, and so
        // might `oneOf`.
        if schema.not.as_deref().is_some_and(has_go_only_pattern) {
            rename(keywords, "not", "x-go-not");
        }
        if schema.one_of.iter().any(has_go_only_pattern) {
            rename(keywords, "oneOf", "x-go-oneOf");
        }
        for keyword in ["enum", "required"] {
            if let Some(Value::Array(values)) = keywords.get_mut(keyword) {
                drop_repeats(values);
            }
        }
        edit(schema, keywords, in_junctor);
    }
}

/// A CRD may list a value twice, but a validator then refuses the whole document.
fn drop_repeats(values: &mut Vec<Value>) {
    let (mut texts, mut others) = (HashSet::new(), Vec::<Value>::new());
    values.retain(|value| match value {
        Value::String(text) => texts.insert(text.clone()),
        _ if others.iter().any(|other| same_value(value, other)) => false,
        _ => {
            others.push(value.clone());
            true
        }
    });
}

fn has_go_only_pattern(branch: &Schema) -> bool {
    let mut found = false;
    branch.walk(|node| found |= node.schema.pattern.as_deref().is_some_and(is_go_only));
    found
}

/// `anyOf: [{enum}]` is how a CRD has to spell a nullable enum.
fn is_only_enum(any_of: Option<&Value>) -> bool {
    matches!(
        any_of.and_then(Value::as_array).map(Vec::as_slice),
        Some([Value::Object(only)]) if only.len() == 1 && only.contains_key("enum")
    )
}

/// Whether a pattern has syntax that ECMAScript lacks or reads otherwise: flags, named groups,
/// POSIX and Unicode classes, `\z`. With one of those, a validator refuses the whole document.
fn is_go_only(pattern: &str) -> bool {
    let mut rest = pattern.chars();
    while let Some(c) = rest.next() {
        let after = rest.as_str();
        let go_only = match c {
            '\\' => {
                let escaped = rest.next().unwrap_or_default();
                escaped.is_ascii_alphanumeric() && !"bBdDfnrsStvwWx".contains(escaped)
                    || after.starts_with("x{")
            }
            '(' => after.starts_with('?') && !after.starts_with("?:"),
            '[' => {
                let posix = after.strip_prefix(':').and_then(|p| p.split_once(":]"));
                posix.is_some_and(|(name, _)| name.chars().all(|c| c.is_alphabetic() || c == '^'))
                    || after.starts_with(']')
                    || after.starts_with("^]")
            }
            _ => false,
        };
        if go_only {
            return true;
        }
    }
    false
}

pub(super) fn rename(keywords: &mut Keywords, from: &str, to: &str) {
    if let Some(value) = keywords.remove(from) {
        keywords.insert(to.into(), value);
    }
}

/// Adds `apiVersion`, `kind` and `metadata`, which the server takes in any resource whether or
/// not the schema lists them, and gives the resource's properties.
pub(super) fn add_resource_fields(keywords: &mut Keywords, metadata: Value) -> &mut Value {
    let properties = keywords.entry("properties").or_insert_with(|| json!({}));
    let text = |description| json!({"type": "string", "description": description});
    for (name, schema) in [
        ("apiVersion", text("The API group and version.")),
        ("kind", text("The kind of object.")),
        ("metadata", metadata),
    ] {
        if properties.get(name).is_none() {
            properties[name] = schema;
        }
    }
    properties
}

#[cfg(test)]
mod tests {
    use super::is_go_only;

    #[test]
    fn only_patterns_that_ecmascript_reads_alike_are_portable() {
        for portable in [r"^(?:\d+|[a-z\-]\.)$", r"\(?a", r"\\z", r"[:a]", r"\x41"] {
            assert!(!is_go_only(portable), "{portable}");
        }
        for go in [r"(?i)a", r"a\z", r"[[:alpha:]]", r"\pL", r"\x{41}", "[]a]"] {
            assert!(is_go_only(go), "{go}");
        }
    }
}
