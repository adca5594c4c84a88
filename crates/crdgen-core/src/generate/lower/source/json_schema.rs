//! Finds the parts of a schema in the JSON that schemars writes.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use serde_json::Value;

/// The most nodes that a schema may have. The largest request that a server takes holds far fewer.
pub(in crate::generate::lower) const MAX_NODES: usize = 100_000;

/// The named types, by `/FOLDER/Name`.
#[derive(Default)]
pub(super) struct Definitions(pub HashMap<String, Value>);

impl Definitions {
    /// The name and the schema of the type that `schema` refers to.
    pub(super) fn resolve(&self, schema: &Value) -> Option<(&str, &Value)> {
        let pointer = schema.get("$ref")?.as_str()?.strip_prefix('#')?;
        let unescaped = || {
            let pointer = percent_decode_str(pointer).decode_utf8().ok()?;
            self.0
                .get_key_value(&pointer.replace("~1", "/").replace("~0", "~"))
        };
        // Few names have anything to escape, and this is called for every field.
        let is_plain = !pointer.as_bytes().contains(&b'%') && !pointer.as_bytes().contains(&b'~');
        let (key, schema) = if is_plain {
            self.0.get_key_value(pointer)
        } else {
            unescaped()
        }?;
        Some((key.splitn(3, '/').last()?, schema))
    }
}

/// The items of the list at `keyword`, or none.
pub(in crate::generate::lower) fn list<'s>(schema: &'s Value, keyword: &str) -> &'s [Value] {
    schema[keyword].as_array().map_or(&[], Vec::as_slice)
}

/// How a keyword holds further schemas.
#[derive(Clone, Copy)]
pub(super) enum Nesting {
    One,
    List,
    Map,
}

impl Nesting {
    pub(super) fn of(keyword: &str, value: &Value) -> Option<Self> {
        Some(match keyword {
            "properties" | "patternProperties" => Self::Map,
            "allOf" | "anyOf" | "oneOf" | "prefixItems" | "items" if value.is_array() => Self::List,
            "items"
            | "additionalProperties"
            | "unevaluatedProperties"
            | "not"
            | "propertyNames" => Self::One,
            _ => return None,
        })
    }
}

/// The schemas directly inside this one, each with the JSON pointer from here to it.
pub(super) fn subschemas(schema: &Value) -> Vec<(String, &Value)> {
    let mut found = Vec::new();
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        match (Nesting::of(keyword, value), value) {
            (Some(Nesting::Map), Value::Object(members)) => {
                found.extend(
                    members
                        .iter()
                        .map(|(name, member)| (format!("/{keyword}/{}", escaped(name)), member)),
                );
            }
            (Some(Nesting::List), Value::Array(items)) => {
                found.extend(
                    items
                        .iter()
                        .enumerate()
                        .map(|(index, item)| (format!("/{keyword}/{index}"), item)),
                );
            }
            (Some(_), _) => found.push((format!("/{keyword}"), value)),
            (None, _) => {}
        }
    }
    found
}

/// A name as one step of a JSON pointer.
pub(super) fn escaped(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}
