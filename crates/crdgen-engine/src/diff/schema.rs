//! Walks two schemas together, and compares what gives each node its structure.

use std::borrow::Cow;

use serde_json::json;

use super::implies::Prover;
use super::read_index::ReadIndex;
use super::rule_cost::RuleCosts;
use super::rule_proof::Root;
use super::{Change, ChangeKind, Impact, Probe, UnprovenChange};
use crate::Target;
use crate::model::{ListType, MapType, Path, RESOURCE_FIELDS, Schema, Step, Type, same_value};

pub(super) struct Comparison<'s> {
    pub target: Target,
    pub prover: Prover,
    /// Whether the server drops the status of a create.
    has_status_subresource: bool,
    pub path: Path,
    /// The new schema's nodes, from the root to the node being compared.
    pub above: Vec<&'s Schema>,
    /// How many of the nodes in `above` have lost their type.
    pub untyped: usize,
    /// How many ancestors server-side apply replaces as a whole, on either side.
    pub atomic_parents: usize,
    pub reads: ReadIndex,
    pub costs: RuleCosts<'s>,
    pub found: Vec<UnprovenChange<'s>>,
}

pub(super) fn compare<'s>(
    (old, new): (&'s Schema, &'s Schema),
    has_status_subresource: bool,
    target: Target,
) -> Vec<UnprovenChange<'s>> {
    let mut walk = Comparison {
        target,
        prover: Prover::new(target),
        has_status_subresource,
        path: Path::root(),
        above: Vec::new(),
        untyped: 0,
        atomic_parents: 0,
        reads: ReadIndex::default(),
        costs: RuleCosts::new((old, new), target),
        found: Vec::new(),
    };
    walk.node(old, new, Slot::ELEMENT);
    walk.found
}

impl<'s> Comparison<'s> {
    pub(super) fn child(&mut self, step: Step, old: &'s Schema, new: &'s Schema, slot: Slot) {
        self.path.push(step);
        self.node(old, new, slot);
        self.path.pop();
    }

    pub(super) fn root(&self) -> Root {
        match (self.path.steps(), self.has_status_subresource) {
            ([], true) => Root::WithStatusSubresource,
            ([], false) => Root::Plain,
            _ => Root::No,
        }
    }

    /// Whether the current node is a resource's `metadata`, which keeps what no schema declares.
    pub(super) fn is_metadata(&self) -> bool {
        let depth = self.path.steps().len();
        matches!(self.path.steps().last(), Some(Step::Field(name)) if name == "metadata")
            && (depth == 1 || self.above[depth - 1].embedded_resource)
    }

    /// Whether every old value here meets `test`.
    pub(super) fn implies(&self, old: &Schema, test: &Schema) -> bool {
        self.prover.implies(&self.as_checked(old), test)
    }

    /// The old node, with what the server adds to its value or drops before the checks.
    fn as_checked<'o>(&self, old: &'o Schema) -> Cow<'o, Schema> {
        let mut checked = Cow::Borrowed(old);
        if self.is_metadata() {
            checked.to_mut().preserve_unknown_fields = true;
        } else if self.root() != Root::No {
            let root = checked.to_mut();
            root.embedded_resource = true;
            (root.required).extend(RESOURCE_FIELDS.map(String::from));
            if self.has_status_subresource
                && let Some(status) = root.properties.get_mut("status")
            {
                status.default = None;
            }
        }
        checked
    }

    pub(super) fn change(
        &self,
        kind: ChangeKind,
        severity: Impact,
        message: impl Into<String>,
    ) -> Change {
        Change::new(kind, severity, self.path.clone(), message)
    }

    pub(super) fn add(&mut self, unproven: impl Into<UnprovenChange<'s>>) {
        self.found.push(unproven.into());
    }

    fn node(&mut self, old: &'s Schema, new: &'s Schema, slot: Slot) {
        if old == new && slot.is_declared[0] == slot.is_declared[1] {
            return;
        }
        let loses_type = usize::from(old.ty.is_some() && new.ty.is_none());
        self.untyped += loses_type;
        self.above.push(new);
        // If the type changes, the node's other differences are part of that change.
        if self.keeps_type(old, new) {
            self.docs(old, new);
            self.nullable(old, new, slot);
            self.default(old, new, slot);
            self.keywords(old, new);
            self.junctors(old, new);
            self.rules(old, new);
            self.list_type(old, new);
            self.map_type(old, new);
            let atomic = usize::from(is_atomic(old) || is_atomic(new));
            self.atomic_parents += atomic;
            self.members(old, new);
            self.atomic_parents -= atomic;
        }
        self.above.pop();
        self.untyped -= loses_type;
    }

    fn keeps_type(&mut self, old: &'s Schema, new: &'s Schema) -> bool {
        let (before, after) = (type_name(old), type_name(new));
        if before == after {
            return true;
        }
        let test = Schema {
            ty: new.ty,
            int_or_string: new.int_or_string,
            ..Schema::default()
        };
        let change = |severity| {
            Change::of(
                ChangeKind::TypeChanged,
                severity,
                self.path.clone(),
                "the type",
                (before, after),
            )
        };
        if self.implies(old, &test) {
            self.add(self.unless_read(change(Impact::Compatible)));
            return true;
        }
        let is_disjoint = old.ty.is_some() && new.ty.is_some() && !new.is(Type::Integer);
        let values = [
            json!("text"),
            json!(1),
            json!(1.5),
            json!(true),
            json!({}),
            json!([]),
        ];
        let change = change(if is_disjoint {
            Impact::Breaking
        } else {
            Impact::Review
        });
        let values = match old.ty {
            None => values.into_iter().collect(),
            Some(_) => Vec::new(),
        };
        let probe = Probe::Failing(Box::new(test), values);
        self.add(change.replaced_by(new).probe(probe));
        false
    }

    fn docs(&mut self, old: &Schema, new: &Schema) {
        let docs = |schema: &Schema| json!({"description": schema.description, "title": schema.title, "example": schema.example, "externalDocs": schema.external_docs});
        let (mut before, mut after) = (docs(old), docs(new));
        let changed = ["description", "title", "example", "externalDocs"]
            .into_iter()
            .find(|key| !same_value(&before[key], &after[key]));
        if let Some(key) = changed {
            let change = self.change(
                ChangeKind::DescriptionChanged,
                Impact::Compatible,
                format!("the {key} changed"),
            );
            self.add(change.between(before[key].take(), after[key].take()));
        }
    }
}

fn type_name(schema: &Schema) -> &'static str {
    match schema.ty {
        _ if schema.int_or_string => "int-or-string",
        Some(ty) => crate::model::Keyword::as_str(ty),
        None => "any",
    }
}

/// How a node hangs from its parent, on the old side and the new.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// Whether every old object that has the parent also has this node.
    pub is_given: bool,
    /// Whether the old and the new schema declare the field. Only a declared field gets its
    /// default.
    pub is_declared: [bool; 2],
}

impl Slot {
    /// An item, a value of a map, or the root.
    pub(super) const ELEMENT: Self = Self {
        is_given: false,
        is_declared: [false; 2],
    };

    pub(super) fn field(is_given: bool) -> Self {
        Self {
            is_given,
            is_declared: [true; 2],
        }
    }
}

/// Whether server-side apply replaces the value as a whole, whatever is inside it.
fn is_atomic(schema: &Schema) -> bool {
    schema.map_type == Some(MapType::Atomic)
        || schema.is(Type::Array) && schema.list_type != Some(ListType::Map)
}
