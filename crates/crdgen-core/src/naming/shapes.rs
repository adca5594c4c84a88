//! Which nodes are one type: those that differ only in descriptions, and in what a field says of
//! its own use of the type.

use std::collections::{BTreeSet, HashMap};
use std::ptr;

use crdgen_engine::model::{Schema, Type};
use serde_json::{Map, Value, json};

use super::Kind;

/// The keywords that belong to a field, and not to its type.
pub const OF_THE_USE: [&str; 8] = [
    "default",
    "description",
    "example",
    "externalDocs",
    "nullable",
    "title",
    "x-kubernetes-map-type",
    "x-kubernetes-validations",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(usize);

/// The shape of each node below some roots.
#[derive(Default)]
pub struct Shapes {
    by_address: HashMap<*const Schema, Shape>,
    by_content: HashMap<String, Shape>,
}

impl Shapes {
    pub fn of(kinds: &[Kind]) -> Self {
        let mut shapes = Self::default();
        for kind in kinds {
            for (name, field) in &kind.schema.properties {
                // kube's derive takes no attributes for these fields, so their types bear them.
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

    /// None for a root, and inside a branch.
    pub fn get(&self, schema: &Schema) -> Option<Shape> {
        self.by_address.get(&ptr::from_ref(schema)).copied()
    }

    /// Gives all that the node's parent depends on.
    fn add(&mut self, schema: &Schema, role: Option<Value>) -> Value {
        let (of_type, of_use) = keywords(schema);
        let children = schema.children().filter(|(edge, _)| !edge.is_junctor());
        let children =
            children.map(|(edge, child)| json!([format!("{edge:?}"), self.add(child, None)]));
        let content = json!([role, of_type, Vec::from_iter(children)]).to_string();
        let next = Shape(self.by_content.len());
        let shape = *self.by_content.entry(content).or_insert(next);
        self.by_address.insert(ptr::from_ref(schema), shape);
        json!([shape.0, of_use])
    }
}

/// Those of the type and those of the use, without the description.
fn keywords(schema: &Schema) -> (Map<String, Value>, Map<String, Value>) {
    let mut own = schema.own_keywords();
    own.remove("description");
    if let Some(required) = own.get_mut("required") {
        *required = json!(BTreeSet::from_iter(&schema.required));
    }
    own.into_iter()
        .partition(|(keyword, _)| !OF_THE_USE.contains(&keyword.as_str()))
}

/// Whether the node is a struct or an enum.
pub fn has_name(schema: &Schema) -> bool {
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
