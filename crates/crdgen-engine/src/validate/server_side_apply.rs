//! What server-side apply refuses before validation starts, so that ratcheting cannot excuse it.
//!
//! The server first reads the manifest and the stored object by the schema's types. A merge patch
//! and a replace skip that step, and so they can pass where an apply fails.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::lists::whole_numbers;
use super::trail::Trail;
use crate::model::{Additional, Crd, Finding, ListType, ObjectRule, Path, Schema, Type};

/// Why server-side apply cannot read a part of an object.
#[derive(Clone, Copy)]
enum Fault {
    RepeatedKey,
    UndeclaredField,
    MissingKey,
    WrongType,
}

impl Fault {
    /// The server overlooks the other faults in the stored object, and refuses them in a manifest.
    fn counts_in_stored_object(self) -> bool {
        matches!(self, Self::MissingKey | Self::WrongType)
    }

    fn finding(self, path: Path) -> Finding {
        const PATCH: &str = "correct the stored object with a merge patch or `kubectl replace`";
        let (message, help) = match self {
            Self::RepeatedKey => (
                "server-side apply refuses a manifest that repeats this item or its key",
                "remove the repeat from the manifest",
            ),
            Self::UndeclaredField => (
                "server-side apply refuses a manifest that has this field",
                "remove the field from the manifest",
            ),
            Self::MissingKey => (
                "server-side apply refuses every write while this stored item has no key",
                PATCH,
            ),
            Self::WrongType => (
                "server-side apply refuses every write while the stored value has the wrong type",
                PATCH,
            ),
        };
        Finding::new(ObjectRule::ServerSideApply, path, message).with_help(help)
    }
}

/// A warning for each reason why the server refuses to apply `manifest` to `stored`.
pub(super) fn check(crd: &Crd, root: &Schema, manifest: &Value, stored: &Value) -> Vec<Finding> {
    let in_manifest = faults(root, manifest).filter(|(fault, _)| !fault.counts_in_stored_object());
    let in_stored = faults(root, stored).filter(|(fault, _)| fault.counts_in_stored_object());
    (in_manifest.chain(in_stored))
        .map(|(fault, path)| fault.finding(path))
        .chain(unknown_managed_versions(crd, stored))
        .collect()
}

pub(crate) fn managed_versions(object: &Value) -> impl Iterator<Item = (usize, &str)> {
    let entries = object["metadata"]["managedFields"].as_array();
    (entries.into_iter().flatten().enumerate()).filter_map(|(index, entry)| {
        Some((index, entry["apiVersion"].as_str()?.split_once('/')?.1))
    })
}

fn unknown_managed_versions(crd: &Crd, stored: &Value) -> impl Iterator<Item = Finding> {
    let unknown = managed_versions(stored).filter(|(_, name)| crd.version(name).is_none());
    unknown.map(|(index, _)| {
        let path = Path::of(["metadata", "managedFields"]).index(index);
        let message =
            "server-side apply refuses every write while this entry names a version that the CRD lacks";
        Finding::new(ObjectRule::ServerSideApply, path, message)
            .with_help("remove the entry with a JSON patch")
    })
}

fn faults(root: &Schema, object: &Value) -> impl Iterator<Item = (Fault, Path)> {
    let mut walk = Walk::default();
    walk.value(root, object, false, &Trail::Top);
    walk.0.into_iter()
}

#[derive(Default)]
struct Walk(Vec<(Fault, Path)>);

impl Walk {
    /// Unlike pruning, server-side apply lets a node that keeps unknown fields speak for all the
    /// nodes below it.
    fn value(&mut self, schema: &Schema, value: &Value, keeps_unknown: bool, at: &Trail) {
        let keeps_unknown = keeps_unknown || schema.preserve_unknown_fields;
        let has_type = match schema.ty {
            None => true,
            Some(Type::Integer) => value.is_number(),
            Some(ty) => ty.matches(value),
        };
        match value {
            Value::Null => {}
            _ if !has_type => self.0.push((Fault::WrongType, at.path())),
            Value::Object(members) => self.members(schema, members, keeps_unknown, at),
            Value::Array(items) => self.items(schema, items, keeps_unknown, at),
            _ => {}
        }
    }

    fn members(
        &mut self,
        schema: &Schema,
        members: &Map<String, Value>,
        keeps_unknown: bool,
        at: &Trail,
    ) {
        let is_resource = matches!(at, Trail::Top) || schema.embedded_resource;
        let takes_any_field = match schema.additional_properties {
            Some(Additional::Allowed(allowed)) => allowed,
            _ => keeps_unknown || schema.properties.is_empty() && !is_resource,
        };
        for (name, member) in members {
            if is_resource && matches!(name.as_str(), "apiVersion" | "kind" | "metadata") {
                continue;
            }
            let at = at.field(name);
            match schema.member(name) {
                Some(field) => self.value(field, member, keeps_unknown, &at),
                None if takes_any_field => {}
                None => self.0.push((Fault::UndeclaredField, at.path())),
            }
        }
    }

    fn items(&mut self, list: &Schema, items: &[Value], keeps_unknown: bool, at: &Trail) {
        let Some(schema) = list.items.as_deref() else {
            return;
        };
        let mut seen = HashSet::new();
        for (index, item) in items.iter().enumerate() {
            let at = at.index(index);
            self.value(schema, item, keeps_unknown, &at);
            let key = match list.list_type {
                Some(ListType::Set) => vec![Some(item)],
                Some(ListType::Map) if item.is_object() => {
                    let default = |name| schema.properties.get(name)?.default.as_ref();
                    let part = |name| item.get(name).or_else(|| default(name));
                    list.list_map_keys.iter().map(part).collect()
                }
                _ => continue,
            };
            if key.iter().all(Option::is_none) {
                self.0.push((Fault::MissingKey, at.path()));
            } else if !seen.insert(Vec::from_iter(
                key.iter().map(|part| part.map(whole_numbers)),
            )) {
                self.0.push((Fault::RepeatedKey, at.path()));
            }
        }
    }
}
