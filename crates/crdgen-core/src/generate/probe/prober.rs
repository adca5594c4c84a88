//! The state of one walk over a schema. Other files give it a method for each kind of trial.

use std::collections::{BTreeMap, BTreeSet};

use crdgen_engine::Target;
use crdgen_engine::model::{Finding, Path, Schema};
use crdgen_engine::sample::Sampler;
use crdgen_engine::validate::Validator;
use serde_json::Value;

use super::answer::Refusal;
use super::change::Change;
use super::log::Asked;
use super::order::FieldOrder;
use super::place::Place;
use super::reader::RoundTrip;
use super::repair::Repair;

pub(super) struct Prober<'s> {
    pub root: &'s Schema,
    pub round_trip: RoundTrip,
    pub target: Target,
    pub sampler: Sampler<'s>,
    pub validator: Validator<'s>,
    pub object: Value,
    pub asked: BTreeMap<NodeKey, Asked>,
    /// serde's errors that the probe could not get past. They come again in every trial, and are no
    /// fault of the value being tried.
    pub standing: Vec<Refusal>,
    pub budget: usize,
    pub warnings: Vec<Finding>,
    pub repairs: Vec<Repair>,
    pub field_orders: Vec<FieldOrder>,
    /// The objects and lists that have been probed. Several variants may lead to one.
    pub visited: BTreeSet<*const Schema>,
}

/// A value for a node, and the path from that node to the branch that the value was made for.
pub(super) struct Case {
    pub value: Value,
    pub branch: Option<Path>,
}

/// A schema node and a list position. The position matters because all positions of a tuple share
/// one node.
pub(super) type NodeKey = (*const Schema, usize);

impl<'s> Prober<'s> {
    pub(super) fn place_of(&self, in_object: &Path) -> Place<'s> {
        Place::root(self.root).towards(in_object)
    }

    pub(super) fn warn(&mut self, warning: Option<Finding>) {
        add_if_new(&mut self.warnings, warning);
    }

    /// `evidence` is the warning to give if the schema is not changed.
    pub(super) fn propose(&mut self, place: &Place, change: Change, evidence: Option<Finding>) {
        let is_same = |old: &Repair| old.path == place.in_schema && old.change == change;
        if self.repairs.iter().any(is_same) {
            return;
        }
        let steps = place.in_object.steps();
        let is_struct = |depth: &usize| {
            let above = self.place_of(&steps[..*depth].iter().cloned().collect());
            self.reads_struct(&above)
        };
        self.repairs.push(Repair {
            path: place.in_schema.clone(),
            change,
            evidence,
            object: self.object.clone(),
            in_object: place.in_object.clone(),
            standing: self.standing.clone(),
            structs: (0..=steps.len()).filter(is_struct).collect(),
        });
    }

    /// serde also asks for a struct where it reads an adjacently tagged enum, whose branches all
    /// name the tag's value.
    pub(super) fn reads_struct(&self, place: &Place) -> bool {
        let has_tag = |branch: &Schema| {
            branch
                .properties
                .values()
                .any(|field| !field.enum_values.is_empty())
        };
        let branches = &place.schema.one_of;
        self.asked(place).fields.is_some_and(|fields| {
            fields.len() != 2 || branches.is_empty() || !branches.iter().all(has_tag)
        })
    }
}

/// One warning of a rule is enough for a field.
pub(super) fn add_if_new(warnings: &mut Vec<Finding>, warning: Option<Finding>) {
    let is_new = |new: &Finding| {
        !(warnings.iter()).any(|old| (old.rule, &old.path) == (new.rule, &new.path))
    };
    let warning = warning.filter(is_new);
    warnings.extend(warning);
}
