//! Null in OpenAPI 3.0.3. The server checks a null only against `type` and `enum`. In OpenAPI,
//! `nullable` counts only beside a `type`, and the null must also pass every branch and reference.

use std::collections::HashSet;

use crdgen_engine::model::{Schema, Type};
use serde_json::{Value, json};

use crate::generate::render::api::Api;
use crate::generate::render::catalog::Catalog;
use crate::generate::render::translate::Keywords;

/// Whether the server stores a null here. A plain `enum` refuses null, even beside `nullable`.
pub(super) fn is_accepted(schema: &Schema) -> bool {
    schema.nullable && schema.enum_values.is_empty()
}

/// The names of the types that have a use which accepts null.
pub(super) fn nullable_types<'a>(api: &Api, catalog: &'a Catalog) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    for kind in &api.kinds {
        kind.schema.walk(|node| {
            if is_accepted(node.schema) {
                names.extend(catalog.get(node.schema).map(|named| named.name.as_str()));
            }
        });
    }
    names
}

/// Edits the `keywords` of `schema` so that null passes its `type` and its branches.
pub(super) fn allow(schema: &Schema, keywords: &mut Keywords) {
    if schema.ty.is_some() {
        keywords.insert("nullable".into(), true.into());
    } else {
        keywords.remove("nullable");
    }
    let branches = ["allOf", "anyOf", "oneOf", "not"].map(|key| keywords.remove_entry(key));
    let branches: Keywords = branches.into_iter().flatten().collect();
    if branches.is_empty() {
        return;
    }
    let branches = Value::from(branches);
    let either = if branches == json!({"anyOf": [{"type": "integer"}, {"type": "string"}]}) {
        json!([{"type": "integer"}, {"type": "string", "nullable": true}])
    } else {
        // OpenAPI wants `items` beside the type `array`, and any type will do for null.
        let ty = schema.ty.filter(|&ty| ty != Type::Array);
        let only_null =
            json!({"type": ty.unwrap_or(Type::String), "nullable": true, "enum": [null]});
        json!([branches, only_null])
    };
    keywords.insert("anyOf".into(), either);
}
