//! Finds the schema nodes that have the same shape: they differ only in descriptions and in their
//! own `PER_FIELD_KEYWORDS`. Only such nodes can be one type.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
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

/// What is compared of a node.
#[derive(Clone, Copy)]
pub(super) struct Fingerprint {
    /// A number for the node's shape. It is greater than the number of any shape inside the node.
    pub shape: usize,
    /// A hash of all the descriptions below the node. `None` if there is no description.
    pub inner_docs: Option<u64>,
    /// The node's place in the order of the input.
    pub position: usize,
}

/// The fingerprint of each struct and enum in some kinds. Nodes are found by their addresses, so
/// the schemas must not move.
#[derive(Default)]
pub(super) struct Shapes {
    by_address: HashMap<*const Schema, Fingerprint>,
    by_content: HashMap<String, usize>,
}

impl Shapes {
    pub(super) fn of(kinds: &[Kind]) -> Self {
        let mut shapes = Self::default();
        for kind in kinds {
            for (name, field) in &kind.schema.properties {
                // kube's derive takes no attributes for the fields `spec` and `status`. So their
                // per-field keywords have to go on their types, and are part of the shape.
                let role = matches!(name.as_str(), "spec" | "status")
                    .then(|| json!([name, kind.schema.index().requires(name), keywords(field).1]));
                shapes.add(field, role);
            }
        }
        shapes
    }

    /// The fingerprint of a struct or an enum below the root of one of the kinds.
    pub(super) fn get(&self, schema: &Schema) -> Fingerprint {
        self.by_address[&ptr::from_ref(schema)]
    }

    /// Records the node and its children. Returns the node's fingerprint and its per-field keywords,
    /// which are both part of its parent's shape. `role` sets a `spec` or a `status` apart.
    fn add(&mut self, schema: &Schema, role: Option<Value>) -> (Fingerprint, Map<String, Value>) {
        let (of_type, of_field) = keywords(schema);
        let (mut children, mut docs, mut has_docs) = (Vec::new(), DefaultHasher::new(), false);
        for (edge, child) in schema.children().filter(|(edge, _)| !edge.is_junctor()) {
            let (fingerprint, of_child) = self.add(child, None);
            children.push(json!([format!("{edge:?}"), fingerprint.shape, of_child]));
            (&child.description, fingerprint.inner_docs).hash(&mut docs);
            has_docs |= child.description.is_some() || fingerprint.inner_docs.is_some();
        }
        let content = json!([role, of_type, children]).to_string();
        let next = self.by_content.len();
        let fingerprint = Fingerprint {
            shape: *self.by_content.entry(content).or_insert(next),
            inner_docs: has_docs.then(|| docs.finish()),
            position: self.by_address.len(),
        };
        if is_struct_or_enum(schema) {
            self.by_address.insert(ptr::from_ref(schema), fingerprint);
        }
        (fingerprint, of_field)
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
