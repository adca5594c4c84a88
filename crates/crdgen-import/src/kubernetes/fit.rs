//! Checks whether one of Kubernetes' own types has room for all that a schema node allows.

use std::collections::BTreeSet;

use crdgen_core::toolkit::{PER_FIELD_KEYWORDS, QUANTITY};
use crdgen_engine::model::{Additional, Path, Schema, Step, Type};

use super::newer_fields::{self, NewerField};

/// Generators and versions of Kubernetes differ in these keywords, so they do not show that the
/// author has added a restriction.
const USUAL_DIFFERENCES: [&str; 7] = [
    "default",
    "description",
    "required",
    "type",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-list-type",
    "x-kubernetes-map-type",
];

/// How a known type relates to a schema node for which it has room.
#[derive(Clone, Default)]
pub(crate) struct Fit {
    /// The number of the node's fields, including nested fields.
    pub(super) fields: usize,
    /// How many of those fields have a description that starts as in the known type.
    pub(super) described_alike: usize,
    /// The node's fields that k8s-openapi has only for a recent version of Kubernetes.
    pub newer_fields: BTreeSet<NewerField>,
    /// Whether the known type has a field that the node lacks.
    pub has_more_fields: bool,
    /// Whether the node allows an integer that the known type's 32 bits cannot hold.
    pub(super) may_overflow: bool,
    /// Whether the known type may write a value in another form that means the same to Kubernetes.
    pub(super) may_reword: bool,
    /// Whether the known type is used only if the configuration asks for it: the author has
    /// restricted or loosened it, or it would cut a time.
    pub(super) needs_asking: bool,
}

/// Why a known type would drop or refuse a part of an object.
#[derive(Debug)]
pub(crate) struct Misfit {
    /// The way to that part, the last step first.
    steps: Vec<Step>,
    pub reason: &'static str,
}

impl Misfit {
    fn new(reason: &'static str) -> Self {
        Self {
            steps: Vec::new(),
            reason,
        }
    }

    fn below(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    fn at(field: &str, reason: &'static str) -> Self {
        Self::new(reason).below(Step::Field(field.to_owned()))
    }

    /// The path from the node to the part that does not fit.
    pub(crate) fn path(&self) -> Path {
        self.steps.iter().rev().cloned().collect()
    }
}

impl Fit {
    pub(super) fn of(schema: &Schema, known: &Schema) -> Result<Self, Misfit> {
        let mut fit = Self::default();
        fit.add(schema, known, &PER_FIELD_KEYWORDS)?;
        Ok(fit)
    }

    /// Whether an object may come back other than it was stored, or may not be read.
    pub(crate) fn may_change_values(&self) -> bool {
        self.may_overflow || self.may_reword
    }

    /// Compares the node and all below it. The node itself may differ in the `ignored` keywords.
    fn add(&mut self, schema: &Schema, known: &Schema, ignored: &[&str]) -> Result<(), Misfit> {
        // Older generators describe a quantity or an int-or-string as a plain string.
        let is_text_for_either = known.int_or_string && schema.is(Type::String);
        if (schema.ty, schema.int_or_string) != (known.ty, known.int_or_string)
            && !is_text_for_either
            || schema.items.is_some() != known.items.is_some()
            || schema.values().is_some() != known.values().is_some()
        {
            return Err(Misfit::new("has another type"));
        }
        if schema.preserve_unknown_fields && !known.preserve_unknown_fields
            || schema.embedded_resource
            || schema.additional_properties == Some(Additional::Allowed(true))
        {
            return Err(Misfit::new(
                "keeps unknown fields, which the type would drop",
            ));
        }
        if schema.nullable && !ignored.contains(&"nullable") {
            return Err(Misfit::new("may be null, which the type would drop"));
        }
        self.add_fields(schema, known)?;
        for (step, inner, known) in [
            (Step::Items, schema.items.as_deref(), known.items.as_deref()),
            (Step::Values, schema.values(), known.values()),
        ] {
            if let Some((inner, known)) = inner.zip(known) {
                self.add(inner, known, &[])
                    .map_err(|misfit| misfit.below(step))?;
            }
        }
        if !is_text_for_either {
            let holds_least = schema.minimum >= known.minimum;
            let holds_most =
                (known.maximum).is_none_or(|most| schema.maximum.is_some_and(|own| own <= most));
            self.may_overflow |= !holds_least || !holds_most;
            self.may_reword |= known.pattern.as_deref() == Some(QUANTITY) || is_time(known);
        }
        let theirs = known.own_keywords();
        self.needs_asking |= schema.own_keywords().iter().any(|(keyword, value)| {
            !USUAL_DIFFERENCES.contains(&keyword.as_str())
                && !ignored.contains(&keyword.as_str())
                && theirs.get(keyword) != Some(value)
                && value != "int-or-string"
        });
        Ok(())
    }

    fn add_fields(&mut self, schema: &Schema, known: &Schema) -> Result<(), Misfit> {
        let mut names = schema.properties.keys().chain(&schema.required);
        if let Some(name) = names.find(|name| !known.properties.contains_key(*name)) {
            return Err(Misfit::at(name, "is no field of the type"));
        }
        for name in known.required.iter().chain(&schema.required) {
            let Some(field) = schema.properties.get(name) else {
                return Err(Misfit::at(
                    name,
                    "is required, but the CRD does not declare it",
                ));
            };
            // k8s-openapi writes an empty value for a required field that the object lacks. To
            // Kubernetes, an empty string is the same as a missing one.
            if !schema.requires(name) && field.default.is_none() {
                self.may_reword = true;
                self.needs_asking |= !field.is(Type::String);
            }
        }
        self.has_more_fields |= schema.properties.len() < known.properties.len();
        let owner = known.origin.rust_name().unwrap_or_default();
        for (name, field) in &schema.properties {
            let known = &known.properties[name];
            self.newer_fields.extend(newer_fields::find(owner, name));
            self.fields += 1;
            self.described_alike += usize::from(starts_alike(
                field.description.as_deref(),
                known.description.as_deref(),
            ));
            // Controllers write fractions of a second, which `Time` cuts. The times in metadata are
            // the server's own, and have none.
            self.needs_asking |=
                is_time(known) && !["ObjectMeta", "ManagedFieldsEntry"].contains(&owner);
            self.add(field, known, &[])
                .map_err(|misfit| misfit.below(Step::Field(name.clone())))?;
        }
        Ok(())
    }
}

fn is_time(known: &Schema) -> bool {
    known.format.as_deref() == Some("date-time")
}

/// Compares only the first 40 letters, because generators differ in how they wrap and cut a
/// description.
pub(super) fn starts_alike(own: Option<&str>, known: Option<&str>) -> bool {
    let start = |text: &str| -> String {
        let letters = text.chars().filter(char::is_ascii_alphabetic);
        letters.take(40).map(|c| c.to_ascii_lowercase()).collect()
    };
    (own.zip(known)).is_some_and(|(own, known)| start(own).starts_with(&start(known)))
}
