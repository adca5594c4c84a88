//! Sets and map lists, whose items must differ.

use std::collections::HashMap;

use serde_json::Value;

use super::trail::Trail;
use super::verdict::show;
use crate::model::{Finding, ListType, ObjectRule, Schema, number, sorted};

pub(super) fn check(schema: &Schema, items: &[Value], at: &Trail, findings: &mut Vec<Finding>) {
    let keys = match schema.list_type {
        _ if items.len() < 2 => return,
        Some(ListType::Set) => None,
        Some(ListType::Map) => Some(schema.list_map_keys.as_slice()),
        Some(ListType::Atomic) | None => return,
    };
    let mut seen = HashMap::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        let identity = match keys {
            None => identity(item),
            Some([key]) => item.get(key).map(identity).unwrap_or_default(),
            Some(keys) => identity(&key_members(item, keys)),
        };
        let first = *seen.entry(identity).or_insert(index);
        if first == index {
            continue;
        }
        let message = match keys {
            None => format!("{} is already item {first} of this set", show(item)),
            Some(keys) => {
                let key = show(&key_members(item, keys));
                format!("item {first} of this list has the same key, {key}")
            }
        };
        findings.push(Finding::new(
            ObjectRule::Duplicate,
            at.index(index).path(),
            message,
        ));
    }
}

/// The key of an item of a map list, if all its parts are there and are scalars.
pub(super) fn full_key(item: &Value, keys: &[String]) -> Option<String> {
    let part = |key: &String| match item.get(key)? {
        Value::Null | Value::Array(_) | Value::Object(_) => None,
        scalar => Some(format!("{scalar},")),
    };
    keys.iter().map(part).collect()
}

fn key_members(item: &Value, keys: &[String]) -> Value {
    (keys.iter())
        .filter_map(|key| Some((key.clone(), item.get(key)?.clone())))
        .collect()
}

/// The server tells `1` from `1.0`, except inside a list or an object.
fn identity(value: &Value) -> String {
    match value {
        Value::Array(_) | Value::Object(_) => sorted(whole_numbers(value)).to_string(),
        scalar => scalar.to_string(),
    }
}

/// The value with `1` for every `1.0`.
pub(crate) fn whole_numbers(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(whole_numbers).collect(),
        Value::Object(members) => (members.iter())
            .map(|(name, member)| (name.clone(), whole_numbers(member)))
            .collect(),
        Value::Number(n) if !n.is_i64() => n.as_f64().map_or(Value::Null, number),
        other => other.clone(),
    }
}
