//! The walk over a schema, with an object that always reaches the node being probed.

use std::collections::{BTreeMap, BTreeSet};

use crdgen_engine::Target;
use crdgen_engine::model::{Crd, Edge, Finding, LintRule, Path, Schema, Step, Type};
use crdgen_engine::sample::Sampler;
use crdgen_engine::validate::{self, Validator};
use serde_json::{Value, json};

use super::answer::Answer;
use super::change::Change;
use super::order::FieldOrder;
use super::place::Place;
use super::prober::{Case, Prober};
use super::reader::RoundTrip;
use super::repair::{Example, Repair};
use crate::generate::stated::HasStated;

/// The probe's budget, in JSON values that serde reads: so many for each schema node, and a fixed
/// number besides.
const VALUES_PER_NODE: usize = 1_000;
const VALUES_BESIDES: usize = 200_000;

/// What one walk has found.
#[derive(Default)]
pub(super) struct Walk {
    pub warnings: Vec<Finding>,
    /// The wanted repairs, with the examples that each must be held to.
    pub repairs: Vec<(Repair, Vec<Example>)>,
    pub field_orders: Vec<FieldOrder>,
}

impl<'s> Prober<'s> {
    pub(super) fn run(
        crd: &'s Crd,
        round_trip: RoundTrip,
        target: Target,
        is_wanted: &dyn Fn(&Repair) -> bool,
    ) -> Walk {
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
            root,
            round_trip,
            target,
            sampler: Sampler::new(crd, version, target),
            validator: Validator::new(crd, version, target),
            object: Value::Null,
            asked: BTreeMap::new(),
            standing: Vec::new(),
            budget: VALUES_BESIDES + VALUES_PER_NODE * nodes,
            warnings: Vec::new(),
            repairs: Vec::new(),
            field_orders: Vec::new(),
            visited: BTreeSet::new(),
        };
        prober.visit(&Place::root(root));
        if prober.budget == 0 {
            let message =
                "the type has so many required fields that not all were put through serde";
            let finding = Finding::new(LintRule::ProbeIncomplete, Path::root(), message);
            prober.warnings.push(
                finding.with_help(
                    "put `#[crd(no_probe)]` on the largest parts, or allow this warning",
                ),
            );
        }
        // Gathering examples warns and proposes too, of objects that were only made for that.
        let warnings = std::mem::take(&mut prober.warnings);
        let repairs = std::mem::take(&mut prober.repairs).into_iter();
        let field_orders = std::mem::take(&mut prober.field_orders);
        prober.budget = usize::MAX;
        let with_examples = |repair| {
            let examples = prober.examples(&repair);
            (repair, examples)
        };
        Walk {
            warnings,
            repairs: repairs.filter(is_wanted).map(with_examples).collect(),
            field_orders,
        }
    }

    /// Probes `place` and everything below it. The object is the same afterwards.
    pub(super) fn visit(&mut self, place: &Place<'s>) {
        let (schema, origin) = (place.schema, &place.schema.origin);
        let is_theirs = origin.is_kubernetes() || self.rust_type(place).is_kubernetes();
        if is_theirs || schema.stated().is_unprobed || origin.recursive {
            return;
        }
        let is_container = schema.is(Type::Object) || schema.is(Type::Array);
        if !is_container {
            self.scalars(place);
        }
        if (is_container || schema.ty.is_none()) && self.visited.insert(schema) {
            let cases = self.cases(place);
            cases.iter().for_each(|case| self.visit_case(place, case));
            if let (Some(tag), [first]) = (self.flat_tag(place), cases.as_slice()) {
                let others = self.with_value(place, Some(&first.value), |prober| {
                    prober.with_other_values(place, &first.value, &tag)
                });
                for value in others {
                    self.visit_case(
                        place,
                        &Case {
                            value,
                            branch: None,
                        },
                    );
                }
            }
        }
    }

    fn visit_case(&mut self, place: &Place<'s>, case: &Case) {
        if case.value.is_object() || case.value.is_array() {
            let standing = self.standing.len();
            self.with_value(place, Some(&case.value), |prober| {
                prober.container(place, case)
            });
            self.standing.truncate(standing);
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
            self.foreign_fields(place, case);
            self.content_of_unit_variant(place, case);
            self.fields(place, case, &base, answer);
        }
    }

    /// serde ignores a field of another variant, so a user who sets one gets nothing for it. The
    /// status is left alone, because a merge patch that changes the variant leaves the old fields.
    fn foreign_fields(&mut self, place: &Place<'s>, case: &Case) {
        if place.in_object.starts_with(&Path::of(["status"])) {
            return;
        }
        let mut branch = Path::root();
        for step in case.branch.iter().flat_map(Path::steps) {
            branch.push(step.clone());
            let variant =
                (place.schema.at(&branch)).and_then(|branch| branch.stated().variant.as_ref());
            let mut names = variant.map_or(Vec::new(), |variant| variant.foreign_fields.clone());
            names.retain(|name| {
                place
                    .field(name)
                    .is_some_and(|field| !field.schema.stated().is_unprobed)
            });
            if !names.is_empty() {
                self.propose(place, Change::RefuseFields(names, branch.clone()), None);
            }
        }
    }

    /// An enum whose variants have one field beside the tag looks adjacently tagged, so lowering
    /// refuses that field in a unit variant. If serde ignores the field there, the status must take it.
    fn content_of_unit_variant(&mut self, place: &Place<'s>, case: &Case) -> Option<()> {
        let path = case.branch.as_ref()?;
        let branch = place.schema.at(path)?;
        branch.stated().variant.as_ref()?;
        let [name] = branch
            .not
            .as_ref()
            .filter(|not| not.properties.is_empty())?
            .required
            .as_slice()
        else {
            return None;
        };
        let field = place.field(name)?;
        let is_status = place.in_object.starts_with(&Path::of(["status"]));
        let value = self.plain(&field)?;
        if is_status && matches!(self.try_value(&field, Some(&value)), Answer::Written(_)) {
            self.propose(place, Change::AllowField(name.clone(), path.clone()), None);
        }
        Some(())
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
            self.check_readable(place, &json!([]), "`#[crd(min_items = 1)]`");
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
        });
    }

    /// A value for each branch of the node. A node without branches gets its plainest value.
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
        (!place.schema.stated().is_unprobed).then(value)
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
}

fn remove_unprobed(schema: &Schema, value: &mut Value) {
    let keeps = |schema: Option<&Schema>, part: &mut Value| {
        schema.inspect(|schema| remove_unprobed(schema, part));
        !schema.is_some_and(|schema| schema.stated().is_unprobed)
    };
    match value {
        Value::Object(members) => members.retain(|name, member| keeps(schema.member(name), member)),
        Value::Array(items) => items.retain_mut(|item| keeps(schema.items.as_deref(), item)),
        _ => {}
    }
}
