//! What every resource has at its root.

use serde_json::{Value, json};

use super::json_schema::Definitions;

/// Declares `apiVersion`, `kind` and `metadata`. The server has its own schema for `metadata`, and
/// takes from a CRD only limits on the name.
pub(super) fn as_resource(mut root: Value, definitions: &Definitions) -> Value {
    if !root.is_object() {
        return root;
    }
    let written = &root["properties"]["metadata"];
    let written = definitions
        .resolve(written)
        .map_or(written, |(_, schema)| schema);
    let mut metadata = json!({"type": "object"});
    for field in ["name", "generateName"] {
        let schema = &written["properties"][field];
        let mut keywords = schema
            .as_object()
            .into_iter()
            .flat_map(|schema| schema.keys());
        if keywords.any(|keyword| keyword != "type" && keyword != "description") {
            metadata["properties"][field] = schema.clone();
            declare_name(&mut metadata);
        }
    }
    let text = |description: &str| json!({"type": "string", "description": description});
    let common = [
        (
            "apiVersion",
            text("The API group and version of this object's schema."),
        ),
        ("kind", text("The kind of this object.")),
        ("metadata", metadata),
    ];
    if let Some(Value::Array(required)) = root.get_mut("required") {
        required.retain(|name| common.iter().all(|(common, _)| name != common));
    }
    if !root["properties"].is_object() {
        root["properties"] = json!({});
    }
    for (name, schema) in common {
        root["properties"][name] = schema;
    }
    root
}

/// Declares `name` in the schema of a root's `metadata`, beside any limits that it has.
pub(crate) fn declare_name(metadata: &mut Value) {
    if !metadata["properties"].is_object() {
        *metadata = json!({"type": "object", "properties": {}});
    }
    // Rules see a bound on the name only if `generateName` is declared too.
    for field in ["generateName", "name"] {
        if !metadata["properties"][field].is_object() {
            metadata["properties"][field] = json!({"type": "string"});
        }
    }
}
