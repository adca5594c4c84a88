//! Changes to what an object or a list holds: fields, required fields, and unknown ones.

use std::sync::LazyLock;

use serde_json::json;

use super::ChangeKind;
use super::rule_proof::Root;
use super::schema::{Comparison, Slot};
use super::watchers::Gain;
use super::{Change, Impact, Probe};
use crate::model::{Additional, Schema, Step, Type};
use crate::validate::check_filled_default;

pub(super) const UNKNOWN: &str = "unknownField";

/// The schema that stands for a preserved field.
static ANYTHING: LazyLock<Schema> = LazyLock::new(|| Schema {
    preserve_unknown_fields: true,
    ..SHALLOW.clone()
});
/// `additionalProperties: true` keeps a value, but prunes the fields inside it.
pub(super) static SHALLOW: LazyLock<Schema> = LazyLock::new(|| Schema {
    nullable: true,
    ..Schema::default()
});
static METADATA: LazyLock<Schema> = LazyLock::new(|| Schema::of(Type::Object));
static TEXT: LazyLock<Schema> = LazyLock::new(|| Schema::of(Type::String));
static TEXT_MAP: LazyLock<Schema> = LazyLock::new(|| Schema {
    additional_properties: Some(Additional::Schema(Box::new(TEXT.clone()))),
    ..Schema::of(Type::Object)
});
static TEXT_LIST: LazyLock<Schema> = LazyLock::new(|| Schema {
    items: Some(Box::new(TEXT.clone())),
    ..Schema::of(Type::Array)
});

/// The schema of the fields that `object` does not name, unless the server prunes those fields.
pub(super) fn others(object: &Schema) -> Option<&Schema> {
    match &object.additional_properties {
        Some(Additional::Schema(values)) => Some(values),
        Some(Additional::Allowed(true)) => Some(&SHALLOW),
        Some(Additional::Allowed(false)) => None,
        None => object.preserve_unknown_fields.then_some(&ANYTHING),
    }
}

fn may_be(schema: &Schema, ty: Type) -> bool {
    schema.is(ty) || schema.ty.is_none() && !schema.int_or_string
}

impl<'s> Comparison<'s> {
    pub(super) fn members(&mut self, old: &'s Schema, new: &'s Schema) {
        if old.is(Type::Array) && old.max_items == Some(0) {
            return;
        }
        if may_be(old, Type::Array) && (old.items.is_some() || new.items.is_some()) {
            let items =
                |list: &'s Schema| list.items.as_deref().or(others(list)).unwrap_or(&SHALLOW);
            self.implicit(
                Step::Items,
                (items(old), items(new)),
                Slot::ELEMENT,
                old.items.is_some() && new.items.is_some(),
            );
        }
        if old.is(Type::Array) && old.preserve_unknown_fields != new.preserve_unknown_fields {
            self.unknown_fields(old, new, self.path.with(Step::Items).field(UNKNOWN));
        }
        if !may_be(old, Type::Object) {
            return;
        }
        self.embedded_resource(old, new);
        if old.values().is_some() != new.values().is_some() {
            self.fields_or_map(new);
        }
        self.fields(old, new);
        self.required(old, new);
        match (others(old), others(new)) {
            (None, Some(_)) if self.is_metadata() && new.values().is_some() => {
                self.metadata_becomes_map(new);
            }
            (Some(before), Some(after)) => self.implicit(
                Step::Values,
                (before, after),
                Slot::ELEMENT,
                old.values().is_some() && new.values().is_some(),
            ),
            (None, None) if old.additional_properties == new.additional_properties => {}
            _ => self.unknown_fields(old, new, self.path.field(UNKNOWN)),
        }
    }

    /// Compares a list's items or a map's values. Unless both sides declare them, the compatible
    /// changes are merged into one.
    fn implicit(
        &mut self,
        step: Step,
        (old, new): (&'s Schema, &'s Schema),
        slot: Slot,
        is_declared: bool,
    ) {
        let start = self.found.len();
        self.child(step.clone(), old, new, slot);
        if is_declared || self.found.len() == start {
            return;
        }
        let mut found = self.found.split_off(start);
        found.retain(|unproven| unproven.change.severity != Impact::Compatible);
        if found.is_empty() && self.untyped == 0 {
            let message = "declared differently, and every old value is still kept";
            found.push(
                Change::new(
                    ChangeKind::UnknownFieldsChanged,
                    Impact::Compatible,
                    self.path.with(step),
                    message,
                )
                .into(),
            );
        }
        self.found.append(&mut found);
    }

    fn unknown_fields(&mut self, old: &Schema, new: &Schema, unknown: crate::model::Path) {
        let (kept, keeps) = (others(old).is_some(), others(new).is_some());
        let change = |severity, message| {
            self.change(ChangeKind::UnknownFieldsChanged, severity, message)
                .between(kept, keeps)
        };
        self.add(match (kept, keeps) {
            (true, _) if old.values().is_some() => {
                let message = "the map now takes only the keys that it names";
                change(Impact::Breaking, message).probe(Probe::Holding(unknown, Vec::new()))
            }
            (true, _) => change(Impact::Breaking, "unknown fields are no longer kept")
                .probe(Probe::Holding(unknown, vec![Some(json!("text"))])),
            // A value of any type always keeps its fields, so there is nothing to report.
            (false, true) if self.untyped > 0 => return,
            (false, true) => change(Impact::Compatible, "unknown fields are now kept").into(),
            (false, false) => change(
                Impact::Review,
                "`additionalProperties: false` was added or removed",
            )
            .into(),
        });
    }

    fn embedded_resource(&mut self, old: &Schema, new: &Schema) {
        let change = |severity, message| {
            self.change(ChangeKind::EmbeddedResourceChanged, severity, message)
                .between(old.embedded_resource, new.embedded_resource)
        };
        self.add(match (old.embedded_resource, new.embedded_resource) {
            (false, true) => change(Impact::Review, "now checked as a whole Kubernetes object").probe(Probe::Present),
            (true, false) if new.preserve_unknown_fields && new.properties.is_empty() => change(Impact::Compatible, "no longer checked as a Kubernetes object").into(),
            (true, false) => {
                let labels = self.path.field("metadata").field("labels");
                change(Impact::Review, "no longer a Kubernetes object, whose `apiVersion`, `kind` and `metadata` are kept").probe(Probe::Holding(labels, vec![Some(json!({"app": "example"}))]))
            }
            _ => return,
        });
    }

    /// Metadata keeps undeclared members such as labels and finalizers, and the schema of a map's
    /// values applies to all of these members.
    fn metadata_becomes_map(&mut self, new: &Schema) {
        let message = "the metadata is now a map, and each of its fields must fit the map's values";
        let change = self
            .change(ChangeKind::TypeChanged, Impact::Review, message)
            .replaced_by(new);
        let values = [
            json!({"labels": {"app": "example"}}),
            json!({"name": "example"}),
            json!({"name": "example", "labels": {"app": "example"}}),
        ];
        self.add(change.probe(Probe::RefusedValue(
            self.path.clone(),
            values.map(Some).into(),
        )));
    }

    /// Rules spell a map's keys differently from fields, and see its nulls.
    fn fields_or_map(&mut self, new: &Schema) {
        if self.is_read(|read, steps| read.passes(steps) || read.encloses(steps)) {
            let message = match new.values() {
                Some(_) => "the object is now a map, and a rule reads it",
                None => "the object is no longer a map, and a rule reads it",
            };
            self.add(self.change(ChangeKind::TypeChanged, Impact::Review, message));
        }
    }

    /// What the server keeps of a resource and of its metadata, declared or not.
    fn supplied(&self, owner: &Schema, name: &str) -> Option<&'static Schema> {
        let is_resource = self.root() != Root::No || owner.embedded_resource;
        match name {
            "metadata" if is_resource => Some(&METADATA),
            "apiVersion" | "kind" if is_resource => Some(&TEXT),
            _ if !self.is_metadata() || owner.values().is_some() => None,
            "name" | "generateName" | "namespace" => Some(&TEXT),
            "labels" | "annotations" => Some(&TEXT_MAP),
            "finalizers" => Some(&TEXT_LIST),
            _ => Some(&ANYTHING),
        }
    }

    fn fields(&mut self, old: &'s Schema, new: &'s Schema) {
        for (name, before) in &old.properties {
            let step = || Step::Field(name.clone());
            let slot = Slot::field(old.index().requires(name));
            match (
                new.properties.get(name).or(self.supplied(new, name)),
                others(new),
            ) {
                (Some(after), _) if before == after => {}
                (Some(after), _) => self.child(step(), before, after, slot),
                (None, Some(after)) => {
                    let is_declared = [true, false];
                    self.implicit(
                        step(),
                        (before, after),
                        Slot {
                            is_declared,
                            ..slot
                        },
                        false,
                    );
                }
                (None, None) => {
                    let change = Change::new(
                        ChangeKind::FieldRemoved,
                        Impact::Breaking,
                        self.path.field(name),
                        "the field was removed",
                    );
                    self.add(change.between(before.ty, ()).probe(Probe::Present));
                }
            }
        }
        for (name, after) in new
            .properties
            .iter()
            .filter(|(name, _)| !old.properties.contains_key(*name))
        {
            let step = Step::Field(name.clone());
            match (self.supplied(old, name), others(old)) {
                (Some(before), _) => {
                    let is_given =
                        self.root() != Root::No || matches!(&name[..], "apiVersion" | "kind");
                    self.child(step, before, after, Slot::field(is_given));
                }
                (None, Some(before)) => {
                    let slot = Slot {
                        is_given: old.index().requires(name),
                        is_declared: [false, true],
                    };
                    self.implicit(step, (before, after), slot, false);
                }
                (None, None) => self.new_field(name, after, new),
            }
        }
    }

    fn new_field(&mut self, name: &str, field: &Schema, owner: &Schema) {
        let path = self.path.field(name);
        let change = |severity, message: &str| {
            Change::new(ChangeKind::FieldAdded, severity, path.clone(), message)
                .between((), field.ty)
                .about(json!(field.default))
        };
        if field.default.is_none() {
            // If the field is required, the change to `required` is reported instead.
            if !owner.index().requires(name) {
                self.add(change(Impact::Compatible, "the field is new"));
            }
        } else if let Some(error) = check_filled_default(field, self.target) {
            let message = format!(
                "the field is new, and its default is refused: {}",
                error.message
            );
            let change = change(Impact::Review, &message);
            self.add(change.probe(Probe::RefusedValue(path.clone(), vec![None])));
        } else if let Some((place, watcher)) =
            self.watchers(&path, Gain::Default).into_iter().next()
        {
            let change = change(
                Impact::Review,
                "the field is new, and a check around it sees its default",
            );
            self.add(change.probe(Probe::RefusedBy(place, watcher)));
        } else {
            self.add(change(
                Impact::Compatible,
                "the field is new, and has a default",
            ));
        }
    }

    fn required(&mut self, old: &Schema, new: &Schema) {
        for name in new
            .required
            .iter()
            .filter(|name| !old.index().requires(name))
        {
            let path = self.path.field(name);
            let is_new = !old.properties.contains_key(name);
            let change = |severity, message| {
                Change::new(ChangeKind::RequiredAdded, severity, path.clone(), message)
                    .between(false, true)
            };
            let is_dropped = self.root() == Root::WithStatusSubresource && name == "status";
            let field = if is_dropped {
                None
            } else {
                new.properties.get(name)
            };
            let has_default = field.is_some_and(|field| field.default.is_some());
            let demand = Schema {
                required: vec![name.clone()],
                ..Schema::default()
            };
            if has_default && is_new {
                continue;
            } else if has_default || self.implies(old, &demand) {
                self.add(change(Impact::Compatible, "now required, and always there"));
            } else {
                let message = if is_new {
                    "the field is new, and required"
                } else {
                    "the field is now required"
                };
                self.add(
                    change(Impact::Breaking, message)
                        .probe(Probe::Holding(path.clone(), vec![None])),
                );
            }
        }
        let is_kept =
            |name: &str| new.properties.contains_key(name) || !old.properties.contains_key(name);
        for name in old
            .required
            .iter()
            .filter(|name| !new.index().requires(name) && is_kept(name))
        {
            let change = Change::new(
                ChangeKind::RequiredRemoved,
                Impact::Compatible,
                self.path.field(name),
                "the field is no longer required",
            );
            self.add(change.between(true, false));
        }
    }
}
