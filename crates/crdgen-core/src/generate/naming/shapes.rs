//! Decides which schema nodes are the same type. Two nodes are the same type if they differ only in
//! descriptions and in their own `PER_FIELD_KEYWORDS`.

use std::collections::{BTreeSet, HashMap};
use std::ptr;

use crdgen_engine::model::{Schema, Type};
use serde_json::{Map, Value, json};

use super::kind::Kind;

/// The keywords that describe a field and not its type. Two fields of the same type may differ in
/// them.
pub const PER_FIELD_KEYWORDS: [&str; 8] = [
    "default",
    "description",
    "example",
    "externalDocs",
    "nullable",
    "title",
    "x-kubernetes-map-type",
    "x-kubernetes-validations",
];

/// Identifies a type. All schema nodes of the same type have the same shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(usize);

/// The shape of each schema node in some kinds. Nodes are found by their addresses, so the schemas
/// must not move.
#[derive(Default)]
pub struct Shapes {
    by_address: HashMap<*const Schema, Shape>,
    by_content: HashMap<String, Shape>,
}

impl Shapes {
    /// Finds the shapes in the schemas of `kinds`.
    pub fn of(kinds: &[Kind]) -> Self {
        let mut shapes = Self::default();
        for kind in kinds {
            for (name, field) in &kind.schema.properties {
                // kube's derive takes no attributes for the fields `spec` and `status`. So their
                // per-field keywords have to go on their types, and are part of the shape.
                let role = matches!(name.as_str(), "spec" | "status")
                    .then(|| json!([name, kind.schema.index().requires(name), keywords(field).1]));
                shapes.add(field, role);
            }
            if let Some(values) = kind.schema.values() {
                shapes.add(values, None);
            }
        }
        shapes
    }

    /// The node's shape. The root of a kind has no shape, nor has a node inside a branch such as
    /// `oneOf`.
    pub fn get(&self, schema: &Schema) -> Option<Shape> {
        self.by_address.get(&ptr::from_ref(schema)).copied()
    }

    /// As [`Self::get`], but `None` unless the node becomes a struct or an enum.
    pub fn of_struct_or_enum(&self, schema: &Schema) -> Option<Shape> {
        is_struct_or_enum(schema).then(|| self.get(schema))?
    }

    /// Records the shapes of the node and its children. Returns what the node adds to its parent's
    /// shape, which is its own shape and its per-field keywords. `role` sets a `spec` or a `status`
    /// apart.
    fn add(&mut self, schema: &Schema, role: Option<Value>) -> Value {
        let (of_type, of_field) = keywords(schema);
        let children = schema.children().filter(|(edge, _)| !edge.is_junctor());
        let children =
            children.map(|(edge, child)| json!([format!("{edge:?}"), self.add(child, None)]));
        let content = json!([role, of_type, Vec::from_iter(children)]).to_string();
        let next = Shape(self.by_content.len());
        let shape = *self.by_content.entry(content).or_insert(next);
        self.by_address.insert(ptr::from_ref(schema), shape);
        json!([shape.0, of_field])
    }
}

/// Splits the node's keywords into those of its type and those of the field. The description is
/// left out.
fn keywords(schema: &Schema) -> (Map<String, Value>, Map<String, Value>) {
    let mut own = schema.own_keywords();
    own.remove("description");
    if let Some(required) = own.get_mut("required") {
        *required = json!(BTreeSet::from_iter(&schema.required));
    }
    own.into_iter()
        .partition(|(keyword, _)| !PER_FIELD_KEYWORDS.contains(&keyword.as_str()))
}

/// Whether the node becomes a struct or an enum in Rust, and so needs a name.
pub fn is_struct_or_enum(schema: &Schema) -> bool {
    let is_open = schema.preserve_unknown_fields || schema.additional_properties.is_some();
    schema.is(Type::Object) && (!schema.properties.is_empty() || !is_open)
        || !string_values(schema).is_empty()
}

/// The distinct values of an enum of strings.
pub fn string_values(schema: &Schema) -> Vec<&str> {
    let mut seen = BTreeSet::new();
    let values = schema.allowed_values().iter().filter_map(Value::as_str);
    values
        .filter(|value| schema.is(Type::String) && seen.insert(*value))
        .collect()
}
