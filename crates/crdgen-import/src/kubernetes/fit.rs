//! Compares a schema node of a CRD with a known type, which is one of Kubernetes' own types.

use std::collections::BTreeSet;

use crdgen_core::toolkit::{PER_FIELD_KEYWORDS, pascal_case};
use crdgen_engine::model::Schema;
use serde_json::{Map, Value, json};

use super::newer_fields::{self, NEWEST_FOR_EVERY_KUBE, NewerField};

/// A node with fewer fields than this, counting nested fields, may look like a known type by
/// chance. Such a node matches only if most of its descriptions match too.
const FEWEST_FIELDS: usize = 5;

/// A node may differ from a known type in these keywords, because the type still reads every valid
/// value.
const HARMLESS_KEYWORDS: [&str; 6] = [
    "default",
    "description",
    "required",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-list-type",
    "x-kubernetes-map-type",
];
/// controller-gen puts these keywords on the fields of `Condition`, but k8s-openapi lacks them. So
/// they do not show that the author has added a restriction.
const CONDITION_KEYWORDS: [&str; 5] = ["enum", "maxLength", "minLength", "minimum", "pattern"];

/// How closely a known type matches a schema node.
#[derive(Default)]
pub(super) struct Fit {
    /// The number of the node's fields, including nested fields.
    fields: usize,
    /// How many of those fields have a description that starts like the description in the known
    /// type.
    described_alike: usize,
    pub newer_fields: BTreeSet<NewerField>,
}

impl Fit {
    /// `None` if the known type lacks a field or a restriction of the node, or if the match may be
    /// chance.
    pub(super) fn of(schema: &Schema, known: &Schema) -> Option<Self> {
        let name = known.origin.rust_name();
        let expected = known.properties.len()
            - newer_fields::of(name)
                .filter(|newer| newer.since > NEWEST_FOR_EVERY_KUBE)
                .count();
        // A CRD that was built with an older Kubernetes lacks the newest fields.
        let has_most = schema.properties.len() * 3 >= expected * 2;
        let requires_more = || schema.required.iter().any(|name| !known.requires(name));
        if !has_most || requires_more() || newer_fields::TYPES.contains(&name?) {
            return None;
        }
        let mut fit = Self::default();
        fit.add(schema, known, &PER_FIELD_KEYWORDS)?;
        (fit.fields >= FEWEST_FIELDS || fit.described_alike * 2 > fit.fields).then_some(fit)
    }

    /// Orders the known types that match a node, the best match lowest. It compares the
    /// descriptions first, then the number of missing fields, and then the name of the `field` that
    /// holds the node.
    pub(super) fn rank(
        &self,
        schema: &Schema,
        known: &Schema,
        field: &str,
    ) -> (usize, usize, bool) {
        let name = known.origin.rust_name().unwrap_or_default();
        let first_word = name
            .char_indices()
            .skip(3)
            .find(|(_, letter)| letter.is_uppercase())
            .map_or(name, |(end, _)| &name[..end]);
        (
            self.fields - self.described_alike,
            known.properties.len() - schema.properties.len(),
            !pascal_case(field).contains(first_word),
        )
    }

    /// Counts the node's fields, at every depth. `None` if the known type does not match. The node
    /// itself may differ in the `ignored` keywords.
    fn add(&mut self, schema: &Schema, known: &Schema, ignored: &[&str]) -> Option<()> {
        let is_absent_or_empty = |name| {
            let field = schema.properties.get(name);
            !schema.requires(name) && field.is_none_or(|field| field.default != Some(json!("")))
        };
        let is_known = |name| known.properties.contains_key(name);
        // k8s-openapi would write an empty value for a required field that the object lacks.
        if schema.ty != known.ty
            || known.required.iter().any(|name| is_absent_or_empty(name))
            || !schema.properties.keys().all(is_known)
        {
            return None;
        }
        let owner = known.origin.rust_name();
        for (name, field) in &schema.properties {
            let known = &known.properties[name];
            if let Some(newer) = newer_fields::of(owner).find(|newer| newer.field == name) {
                self.newer_fields
                    .insert(Some(newer).filter(|newer| newer.since <= NEWEST_FOR_EVERY_KUBE)?);
            }
            self.fields += 1;
            let (own, theirs) = (start_of_description(field), start_of_description(known));
            let is_alike = own
                .zip(theirs)
                .is_some_and(|(own, theirs)| own.starts_with(&theirs));
            self.described_alike += usize::from(is_alike);
            let is_condition = owner == Some("Condition");
            let ignored = is_condition.then_some(CONDITION_KEYWORDS.as_slice());
            self.add(field, known, ignored.unwrap_or_default())?;
        }
        for (inner, known) in [
            (schema.items.as_deref(), known.items.as_deref()),
            (schema.values(), known.values()),
        ] {
            if let Some(inner) = inner {
                self.add(inner, known?, &[])?;
            }
        }
        let theirs = known.own_keywords();
        let is_kept = |(keyword, value): (&String, &Value)| {
            HARMLESS_KEYWORDS.contains(&keyword.as_str())
                || ignored.contains(&keyword.as_str())
                || theirs.get(keyword) == Some(value)
        };
        (schema.int_or_string == known.int_or_string && schema.own_keywords().iter().all(is_kept))
            .then_some(())
    }
}

/// The first 40 letters. Generators differ in how they wrap and cut a description.
fn start_of_description(schema: &Schema) -> Option<String> {
    let letters = schema.description.as_ref()?.chars();
    Some(letters.filter(char::is_ascii_alphabetic).take(40).collect())
}

/// Whether the known type generates exactly this schema, with every version of k8s-openapi.
pub(super) fn is_same(schema: &Schema, known: &Schema) -> bool {
    fn is_same_below(schema: &Schema, known: &Schema, ignored: &[&str]) -> bool {
        let keywords = |schema: &Schema| -> Map<_, _> {
            let mut own = schema.own_keywords();
            own.retain(|keyword, _| keyword != "required" && !ignored.contains(&keyword.as_str()));
            own
        };
        let children = |schema| {
            Vec::from_iter(Schema::children(schema).filter(|(edge, _)| !edge.is_junctor()))
        };
        let (ours, theirs) = (children(schema), children(known));
        newer_fields::of(known.origin.rust_name()).next().is_none()
            && BTreeSet::from_iter(&schema.required) == BTreeSet::from_iter(&known.required)
            && ours.len() == theirs.len()
            && keywords(schema) == keywords(known)
            && (ours.iter().zip(theirs)).all(|((edge, ours), (other, theirs))| {
                *edge == other && is_same_below(ours, theirs, &["description"])
            })
    }
    is_same_below(schema, known, &PER_FIELD_KEYWORDS)
}
