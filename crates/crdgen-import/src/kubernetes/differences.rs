//! Finds where the schema of one of Kubernetes' own types differs from a CRD's.

use crdgen_core::toolkit::PER_FIELD_KEYWORDS;
use crdgen_engine::model::{Path, Schema};
use serde_json::{Map, Value};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const LIST_KEYS: &str = "x-kubernetes-list-map-keys";

/// What markers must change on one node, so that the known type generates the CRD's schema there.
pub(crate) struct Difference<'c> {
    /// The way from the known type to the node.
    pub path: Path,
    /// The CRD's node.
    pub schema: &'c Schema,
    /// The CRD's keywords that their own markers can set.
    pub added: Map<String, Value>,
    /// The keywords that must replace those of the known type. Null removes a keyword.
    pub replaced: Map<String, Value>,
    /// The fields that only the known type requires.
    pub optional: Vec<&'static str>,
    /// The fields that only the CRD requires.
    pub required: Vec<&'c str>,
    /// Whether the known type has fields here that the CRD lacks.
    pub has_more_fields: bool,
}

/// Compares each node. The per-field keywords of `schema` itself are left to its field.
pub(super) fn differences<'c>(schema: &'c Schema, known: &'static Schema) -> Vec<Difference<'c>> {
    let mut all = Vec::new();
    compare(schema, known, Path::root(), &mut all);
    all
}

fn compare<'c>(
    schema: &'c Schema,
    known: &'static Schema,
    path: Path,
    all: &mut Vec<Difference<'c>>,
) {
    let is_compared = |keyword: &str| {
        keyword != "description"
            && keyword != "required"
            && (!path.steps().is_empty() || !PER_FIELD_KEYWORDS.contains(&keyword))
    };
    let [mut own, mut theirs] = [schema, known].map(Schema::own_keywords);
    own.retain(|keyword, _| is_compared(keyword));
    theirs.retain(|keyword, _| is_compared(keyword));
    let (mut added, mut replaced) = (Map::new(), Map::new());
    // One marker sets both the type of a list and its keys.
    if schema.list_type.is_some() {
        if (schema.list_type, &schema.list_map_keys) != (known.list_type, &known.list_map_keys) {
            added.extend(own.remove_entry(LIST_TYPE));
        }
        for keyword in [LIST_TYPE, LIST_KEYS] {
            own.remove(keyword);
            theirs.remove(keyword);
        }
    }
    for (keyword, value) in own {
        match theirs.remove(&keyword) {
            None => added.insert(keyword, value),
            Some(other) if other != value => replaced.insert(keyword, value),
            Some(_) => None,
        };
    }
    replaced.extend(
        theirs
            .into_iter()
            .map(|(keyword, _)| (keyword, Value::Null)),
    );
    all.push(Difference {
        path: path.clone(),
        schema,
        added,
        replaced,
        optional: required_only_by(known, schema),
        required: required_only_by(schema, known),
        has_more_fields: known.properties.len() > schema.properties.len(),
    });
    for (edge, child) in schema.children().filter(|(edge, _)| !edge.is_junctor()) {
        let step = edge.step();
        if let Some(known) = known.child(&step) {
            compare(child, known, path.with(step), all);
        }
    }
}

fn required_only_by<'s>(one: &'s Schema, other: &Schema) -> Vec<&'s str> {
    let names = one.required.iter().map(String::as_str);
    names.filter(|name| !other.requires(name)).collect()
}
