//! `metadata` has a fixed shape, whatever the schema says, and the server owns part of it.

use std::collections::HashSet;

use serde_json::Value;

use super::trail::Trail;
use super::verdict::show;
use crate::go::time;
use crate::model::{Finding, MetaType, OBJECT_META, ObjectRule, Path, sorted};

/// The members of `metadata` that a create drops and an update keeps.
const SERVER_OWNED: [&str; 7] = [
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "resourceVersion",
    "selfLink",
    "uid",
];

/// Drops unknown and empty members, and reports members of the wrong type.
pub(super) fn decode(
    metadata: &mut Value,
    at: &Trail,
    findings: &mut Vec<Finding>,
    pruned: &mut Vec<Path>,
) {
    MetaType::Struct(OBJECT_META).decode(metadata, at, findings, pruned);
    if let Value::Object(members) = metadata
        && members.get("generation").is_some_and(|number| number == 0)
    {
        members.remove("generation");
    }
}

impl MetaType {
    fn decode(
        self,
        value: &mut Value,
        at: &Trail,
        findings: &mut Vec<Finding>,
        pruned: &mut Vec<Path>,
    ) {
        match (self, &mut *value) {
            (Self::String, Value::Null) => *value = Value::from(""),
            (Self::Struct(_), Value::Null) => {
                *value = Value::Object(serde_json::Map::new());
                self.decode(value, at, findings, pruned);
            }
            (_, Value::Null)
            | (Self::Any, _)
            | (Self::OptionalString | Self::String, Value::String(_))
            | (Self::Boolean, Value::Bool(_)) => {}
            (Self::Integer, Value::Number(number))
                if number.is_i64()
                    || number
                        .as_f64()
                        .is_some_and(|n| n.to_string().parse::<i64>().is_ok()) => {}
            (Self::Time, Value::String(text)) => match time::parse_timestamp(text) {
                Some(time) if time.is_zero() => *value = Value::Null,
                Some(time) => *text = time::Timestamp::from_seconds(time.seconds()).to_string(),
                None => findings.push(self.mismatch(value, at)),
            },
            (Self::List(shape), Value::Array(items)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    shape.decode(item, &at.index(index), findings, pruned);
                }
            }
            (Self::Map, Value::Object(members)) => {
                for (name, member) in members {
                    Self::String.decode(member, &at.field(name), findings, pruned);
                }
            }
            (Self::Struct(fields), Value::Object(members)) => {
                members.retain(|name, member| {
                    let Some((_, shape)) = fields.iter().find(|(known, _)| known == name) else {
                        pruned.push(at.field(name).path());
                        return false;
                    };
                    shape.decode(member, &at.field(name), findings, pruned);
                    !shape.omits(member)
                });
                for (name, _) in fields.iter().filter(|f| matches!(f.1, Self::String)) {
                    members.entry(*name).or_insert_with(|| Value::from(""));
                }
            }
            _ => findings.push(self.mismatch(value, at)),
        }
    }

    fn omits(self, value: &Value) -> bool {
        match (self, value) {
            (_, Value::Null) => true,
            (Self::OptionalString, Value::String(text)) => text.is_empty(),
            (Self::List(_), Value::Array(items)) => items.is_empty(),
            (Self::Map, Value::Object(members)) => members.is_empty(),
            _ => false,
        }
    }

    fn mismatch(self, value: &Value, at: &Trail) -> Finding {
        let expected = match self {
            Self::Time => "a time such as \"2025-01-31T12:00:00Z\"",
            _ => self.json_type().with_article(),
        };
        let message = format!("expected {expected}, found {}", show(value));
        let finding = Finding::new(ObjectRule::Type, at.path(), message);
        match (self, value) {
            (Self::OptionalString | Self::String, Value::Number(_) | Value::Bool(_)) => {
                finding.with_help(super::types::QUOTE_IT)
            }
            _ => finding,
        }
    }
}

/// Removes the metadata that only the server may set. If the object has only a `generateName`, this
/// makes up a name as the server would, and returns true.
pub(super) fn admit(object: &mut Value, old: Option<&Value>, namespaced: bool) -> bool {
    const LONGEST_PREFIX: usize = 58;
    let Some(Value::Object(members)) = object.get_mut("metadata") else {
        return false;
    };
    if !namespaced {
        members.remove("namespace");
    }
    members.remove("generation");
    if let Some(Value::Array(owners)) = members.get_mut("ownerReferences") {
        let mut seen = HashSet::new();
        owners.retain(|owner| seen.insert(sorted(owner.clone()).to_string()));
    }
    for name in SERVER_OWNED {
        match old.map(|old| &old["metadata"][name]) {
            None => _ = members.remove(name),
            Some(Value::Null) => {}
            Some(kept) => _ = members.entry(name).or_insert_with(|| kept.clone()),
        }
    }
    match (members.get("name"), members.get("generateName")) {
        (None, Some(Value::String(prefix))) => {
            let name = format!("{prefix:.LONGEST_PREFIX$}bcdfg");
            members.insert("name".to_owned(), name.into());
            true
        }
        _ => false,
    }
}

/// Copies the object, with a stand-in for each member that the server adds to `metadata` before rules
/// run. A rule can count these members, but cannot read them.
pub(super) fn as_rules_see(object: &Value, is_stored: bool) -> Value {
    let mut object = object.clone();
    if let Some(Value::Object(members)) = object.get_mut("metadata") {
        let always = ["creationTimestamp", "generation", "managedFields", "uid"];
        for name in always
            .into_iter()
            .chain(is_stored.then_some("resourceVersion"))
        {
            members.insert(name.to_owned(), Value::from(""));
        }
    }
    object
}

/// Undoes the naming in [`admit`], since the real name is random.
pub(super) fn forget_name(object: &mut Value) {
    if let Some(Value::Object(members)) = object.get_mut("metadata") {
        members.remove("name");
    }
}
