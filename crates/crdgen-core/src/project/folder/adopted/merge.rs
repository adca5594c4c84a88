//! Applies a change of meaning to a CRD as its file spells it, with its empty lists, its spelt-out
//! defaults and its order.

use crdgen_engine::model::{Crd, Strategy};
use serde_json::{Map, Value, json};
use similar::{Algorithm, DiffTag};

/// The CRD as crdgen writes it, without anything that is empty or a default.
pub(super) fn meaning(mut crd: Crd) -> Value {
    crd.metadata.rest.retain(|_, value| !value.is_null());
    crd.conversion.take_if(|conversion| {
        conversion.strategy == Strategy::None && conversion.webhook.is_none()
    });
    let webhook = crd.conversion.as_mut().and_then(|one| one.webhook.as_mut());
    if let Some(service) = webhook.and_then(|one| one.client_config.as_mut()?.service.as_mut()) {
        service.port.take_if(|port| *port == 443);
    }
    json!(crd)
}

pub(super) fn name(crd: &Value) -> Option<&str> {
    crd["metadata"]["name"].as_str()
}

/// The order of a CRD's versions, and of the fields in `required`, means nothing.
fn is_unordered(key: &str, list: &[Value]) -> bool {
    key == "required" || key == "versions" && list.iter().all(|item| item["served"].is_boolean())
}

pub(super) fn sort_unordered_lists(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(sort_unordered_lists),
        Value::Object(members) => {
            for (key, member) in members {
                // A schema has a type. Anything else under these keys is the user's data.
                if ["default", "enum", "example"].contains(&key.as_str())
                    && member["type"].is_null()
                {
                    continue;
                }
                if let Some(list) = member.as_array_mut().filter(|list| is_unordered(key, list)) {
                    list.sort_by_cached_key(identity);
                }
                sort_unordered_lists(member);
            }
        }
        _ => {}
    }
}

/// `spelt`, changed so that it means `new`.
pub(super) fn crd(spelt: &Value, new: &Value) -> Value {
    merge(spelt, &meaning(Crd::decode(spelt).value), new)
}

/// `old` is the meaning of `spelt`.
fn merge(spelt: &Value, old: &Value, new: &Value) -> Value {
    match (spelt, old, new) {
        _ if old == new => spelt.clone(),
        (Value::Object(spelt), Value::Object(old), Value::Object(new)) => {
            merge_members(spelt, old, new).into()
        }
        (Value::Array(spelt), Value::Array(old), Value::Array(new)) if spelt.len() == old.len() => {
            let item = |(new, partner): (&Value, Option<usize>)| match partner {
                Some(index) => merge(&spelt[index], &old[index], new),
                None => new.clone(),
            };
            new.iter().zip(partners(old, new)).map(item).collect()
        }
        _ => new.clone(),
    }
}

fn merge_members(
    spelt: &Map<String, Value>,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
) -> Map<String, Value> {
    let mut merged = spelt.clone();
    merged.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
    for (key, new) in new {
        let value = match (spelt.get(key), old.get(key), new) {
            (_, Some(old), _) if old == new => continue,
            (Some(spelt), Some(old @ Value::Array(order)), Value::Array(list))
                if is_unordered(key, list) =>
            {
                merge(spelt, old, &in_order_of(order, list).into())
            }
            (Some(spelt), Some(old), _) => merge(spelt, old, new),
            _ => new.clone(),
        };
        merged.insert(key.clone(), value);
    }
    merged
}

/// Puts the items that `old` has too in its order. The other items keep their positions.
fn in_order_of(old: &[Value], new: &[Value]) -> Vec<Value> {
    let find = |list: &[Value], item| list.iter().position(|one| identity(one) == identity(item));
    let mut shared = old.iter().filter_map(|item| Some(&new[find(new, item)?]));
    let place = |item| find(old, item).and_then(|_| shared.next()).unwrap_or(item);
    new.iter().map(place).cloned().collect()
}

/// What tells an item from the others of its list, even after it has changed.
fn identity(item: &Value) -> String {
    let own_name = name(item).or(item["name"].as_str());
    own_name.map_or_else(|| item.to_string(), str::to_owned)
}

/// For each new item, the position of the old item that it carries on.
pub(super) fn partners(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let [old, new] = [old, new].map(|list| Vec::from_iter(list.iter().map(identity)));
    let mut partners = vec![None; new.len()];
    for step in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        if let (DiffTag::Equal | DiffTag::Replace, old, new) = step.as_tag_tuple() {
            old.zip(new)
                .for_each(|(old, new)| partners[new] = Some(old));
        }
    }
    partners
}
