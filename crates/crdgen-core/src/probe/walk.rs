//! The walk over a schema, with an object that always reaches the node being probed.

use std::collections::{BTreeMap, BTreeSet};

use crdgen_engine::Target;
use crdgen_engine::model::{Crd, Edge, Finding, LintRule, Path, Schema, Step, Type};
use crdgen_engine::sample::Sampler;
use crdgen_engine::validate::{self, Validator};
use serde_json::{Value, json};

use super::correction::{Change, Correction};
use super::log::Asked;
use super::place::Place;
use super::reader::RoundTrip;
use super::trial::{Answer, NodeKey, Refusal};

/// How many values serde may be fed for each node of the schema, and on top of those.
const VALUES_PER_NODE: usize = 1_000;
const VALUES_BESIDES: usize = 200_000;

pub(super) struct Prober<'s> {
    pub round_trip: RoundTrip,
    pub target: Target,
    pub sampler: Sampler<'s>,
    pub validator: Validator<'s>,
    pub object: Value,
    pub asked: BTreeMap<NodeKey, Asked>,
    /// The errors that the object gives whatever is tried inside it.
    pub standing: Vec<Refusal>,
    pub budget: usize,
    pub warnings: Vec<Finding>,
    pub corrections: Vec<Correction>,
    /// The objects and lists that have been probed. Several variants may lead to one.
    visited: BTreeSet<*const Schema>,
}

/// A value of a node, and the way from the node to the branch that it was made for.
pub(super) struct Case {
    pub value: Value,
    pub branch: Option<Path>,
}

impl<'s> Prober<'s> {
    pub(super) fn run(
        crd: &'s Crd,
        round_trip: RoundTrip,
        target: Target,
    ) -> (Vec<Finding>, Vec<Correction>) {
        let Some((version, root)) =
            (crd.versions.first()).and_then(|version| Some((version, version.schema.as_ref()?)))
        else {
            return Default::default();
        };
        let mut nodes = 0;
        root.walk_while(|node| {
            nodes += 1;
            !node.schema.origin.is_kubernetes()
        });
        let mut prober = Self {
            round_trip,
            target,
            sampler: Sampler::new(crd, version, target),
            validator: Validator::new(crd, version, target),
            object: Value::Null,
            asked: BTreeMap::new(),
            standing: Vec::new(),
            budget: VALUES_BESIDES + VALUES_PER_NODE * nodes,
            warnings: Vec::new(),
            corrections: Vec::new(),
            visited: BTreeSet::new(),
        };
        prober.visit(&Place::root(root));
        if prober.budget == 0 {
            let message =
                "the type has so many required fields that not all were put through serde";
            let finding = Finding::new(LintRule::ProbeIncomplete, Path::root(), message);
            prober
                .warnings
                .push(finding.with_help(
                    "put `marker::NoProbe` on the largest parts, or allow this warning",
                ));
        }
        (prober.warnings, prober.corrections)
    }

    /// Leaves the value at `place` as it was.
    pub(super) fn visit(&mut self, place: &Place<'s>) {
        let (schema, origin) = (place.schema, &place.schema.origin);
        let is_theirs = origin.is_kubernetes() || self.rust_type(place).is_kubernetes();
        if is_theirs || origin.stated.is_unprobed || origin.recursive {
            return;
        }
        let is_container = schema.is(Type::Object) || schema.is(Type::Array);
        if !is_container {
            self.scalars(place);
        }
        if (is_container || schema.ty.is_none()) && self.visited.insert(schema) {
            let cases = self.cases(place).into_iter();
            for case in cases.filter(|case| case.value.is_object() || case.value.is_array()) {
                let (standing, value) = (self.standing.len(), case.value.clone());
                self.with_value(place, Some(&value), |prober| prober.container(place, &case));
                self.standing.truncate(standing);
            }
        }
    }

    fn container(&mut self, place: &Place<'s>, case: &Case) {
        if self.is_unreadable_variant(place) {
            return;
        }
        let Some(answer) = self.make_readable(place, case.branch.as_ref()) else {
            return;
        };
        let base = self.current(place);
        self.check_output(place, Some(&base), &answer);
        if base.is_array() {
            self.list(place, &base);
        } else if place.schema.values().is_some() {
            self.map(place, &base);
        } else {
            self.fields(place, case, &base, answer);
        }
    }

    fn list(&mut self, place: &Place<'s>, base: &Value) {
        let Some(first) = place.child(Step::Index(0)) else {
            return;
        };
        let mut items = base.as_array().cloned().unwrap_or_default();
        if items.is_empty() && place.schema.max_items != Some(0) {
            items.extend(self.plain(&first));
        }
        if !self.rust_type(place).is_vec() {
            self.check_readable(place, &json!([]), "`marker::MinItems(1)`");
        }
        // Each position of a tuple has a type of its own.
        let positions = if place.schema.min_items == place.schema.max_items {
            items.len().min(16)
        } else {
            items.len().min(1)
        };
        let items = Value::from(items);
        self.with_value(place, Some(&items), |prober| {
            if items != *base {
                prober.trace(place);
            }
            let items: Vec<_> = (0..positions)
                .filter_map(|index| place.child(Step::Index(index)))
                .collect();
            let earlier = prober.corrections.len();
            for item in &items {
                prober.visit(item);
                if item.schema.nullable {
                    prober.check_readable(
                        item,
                        &Value::Null,
                        "items that are not `Option`s in the schema",
                    );
                }
            }
            let type_at = |item| prober.asked(item).type_name;
            let is_uniform = items
                .windows(2)
                .all(|pair| type_at(&pair[0]).is_some() && type_at(&pair[0]) == type_at(&pair[1]));
            if !is_uniform {
                prober.only_warn_of_narrowing(earlier);
            }
        });
    }

    /// The positions of a tuple share one schema, and what one cannot read another may need.
    fn only_warn_of_narrowing(&mut self, since: usize) {
        let narrowing = self
            .corrections
            .extract_if(since.., |correction| correction.change.narrows());
        for correction in Vec::from_iter(narrowing) {
            self.warn(correction.evidence);
        }
    }

    /// A value for each variant, or else the plainest.
    pub(super) fn cases(&self, place: &Place<'s>) -> Vec<Case> {
        let mut cases = Vec::new();
        place.schema.walk_while(|node| {
            let is_branch = matches!(node.edge(), Some(Edge::Branch(..)));
            let is_leaf = !node
                .schema
                .children()
                .any(|(edge, _)| matches!(edge, Edge::Branch(..)));
            if is_branch
                && is_leaf
                && let Some(value) = self
                    .sampler
                    .of_branch(place.schema, node.schema, place.name())
            {
                cases.push(Case {
                    value: self.prepared(place, value),
                    branch: Some(node.path()),
                });
            }
            is_branch || node.parent.is_none()
        });
        if cases.is_empty() {
            cases.extend(self.plain(place).map(|value| Case {
                value,
                branch: None,
            }));
        }
        cases
    }

    /// The plainest value for `place`, unless the author keeps the probe away from it.
    pub(super) fn plain(&self, place: &Place<'s>) -> Option<Value> {
        let value = || self.prepared(place, self.sampler.plain(place.schema, place.name()));
        (!place.schema.origin.stated.is_unprobed).then(value)
    }

    fn prepared(&self, place: &Place, mut value: Value) -> Value {
        remove_unprobed(place.schema, &mut value);
        match place.in_object.steps() {
            [] => self.sampler.identify(value),
            _ => value,
        }
    }

    pub(super) fn meets(&self, place: &Place, value: &Value) -> bool {
        validate::meets(place.schema, value, self.target)
    }

    /// Warns if the server would store `value` at `place`, and serde cannot read it.
    pub(super) fn check_readable(&mut self, place: &Place<'s>, value: &Value, marker: &str) {
        if self.meets(place, value)
            && let Answer::Refused(refusal) = self.try_value(place, Some(value))
        {
            let warning = self.unreadable(place, value, &refusal, marker);
            self.warn(warning);
        }
    }

    /// One warning of a rule is enough for a field.
    pub(super) fn warn(&mut self, warning: Option<Finding>) {
        let is_new = |new: &Finding| {
            !self
                .warnings
                .iter()
                .any(|old| (old.rule, &old.path) == (new.rule, &new.path))
        };
        let warning = warning.filter(is_new);
        self.warnings.extend(warning);
    }

    /// `evidence` is the warning to give if the schema cannot be changed.
    pub(super) fn correct(&mut self, place: &Place, change: Change, evidence: Option<Finding>) {
        let path = place.in_schema.clone();
        if !self
            .corrections
            .iter()
            .any(|old| old.path == path && old.change == change)
        {
            self.corrections.push(Correction {
                path,
                change,
                evidence,
            });
        }
    }
}

fn remove_unprobed(schema: &Schema, value: &mut Value) {
    let keeps = |schema: Option<&Schema>, part: &mut Value| {
        schema.inspect(|schema| remove_unprobed(schema, part));
        !schema.is_some_and(|schema| schema.origin.stated.is_unprobed)
    };
    match value {
        Value::Object(members) => members.retain(|name, member| keeps(schema.member(name), member)),
        Value::Array(items) => items.retain_mut(|item| keeps(schema.items.as_deref(), item)),
        _ => {}
    }
}
