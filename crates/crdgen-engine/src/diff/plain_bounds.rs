//! Decides by arithmetic whether a tighter bound refuses a value that the old schema accepts.
//!
//! A witness needs a whole object, which is dear to build if the schema has hundreds of required fields.
//! Arithmetic needs only the field, provided that nothing else can keep the value out.

use serde_json::{Value, json};

use crate::Target;
use crate::model::{ListType, Path, Schema, Type, number};
use crate::validate::meets;

/// A longer string or list may not fit into a request.
const LARGEST_SIZE: i64 = 10_000;

/// Describes a value that the old schema accepts at `path`, and that `bound` refuses.
pub(super) fn refused_value(
    old_root: &Schema,
    path: &Path,
    bound: &Schema,
    target: Target,
) -> Option<String> {
    let old = old_root.at(path)?;
    let ancestors = old_root.along(path).take(path.steps().len());
    let has_room = |parent: &Schema| {
        parent.max_properties.is_none()
            && parent.max_items != Some(0)
            && parent.min_items <= Some(1)
    };
    if !is_plain(old)
        || !ancestors
            .into_iter()
            .all(|parent| is_plain(parent) && has_room(parent))
    {
        return None;
    }
    let size = |get: fn(&Schema) -> [Option<i64>; 2]| refused_size(get(old), get(bound));
    Some(match old.ty? {
        Type::Integer | Type::Number => format!("`{}`", refused_number(old, bound, target)?),
        Type::String if old.pattern.is_none() && old.format.is_none() => {
            let length = size(|one| [one.min_length, one.max_length])?;
            format!("a string of length {length}")
        }
        Type::Array if old.list_type.is_none_or(|ty| ty == ListType::Atomic) => {
            format!(
                "a list of length {}",
                size(|one| [one.min_items, one.max_items])?
            )
        }
        Type::Object if old.values().is_some() && old.required.is_empty() => {
            let entries = size(|one| [one.min_properties, one.max_properties])?;
            format!("a map of size {entries}")
        }
        _ => return None,
    })
}

fn is_plain(schema: &Schema) -> bool {
    schema.rules.is_empty()
        && schema.enum_values.is_empty()
        && schema.all_branches().next().is_none()
}

/// If any number lies between the bounds, then one of the bounds does, or a number beside one.
fn refused_number(old: &Schema, bound: &Schema, target: Target) -> Option<Value> {
    let edges = [bound.minimum, bound.maximum, old.minimum, old.maximum];
    let near = |edge: f64| [edge.floor() + 1.0, edge.ceil() - 1.0, edge];
    let mut candidates = edges
        .into_iter()
        .flatten()
        .flat_map(near)
        .map(|one| json!(number(one)));
    candidates.find(|value| meets(old, value, target) && !meets(bound, value, target))
}

/// Each range is a minimum and a maximum.
fn refused_size(old: [Option<i64>; 2], new: [Option<i64>; 2]) -> Option<i64> {
    let range = |[least, most]: [Option<i64>; 2]| least.unwrap_or(0)..=most.unwrap_or(i64::MAX);
    let (old, new) = (range(old), range(new));
    let is_refused =
        |size: &i64| old.contains(size) && !new.contains(size) && *size <= LARGEST_SIZE;
    [*old.start(), new.end().saturating_add(1)]
        .into_iter()
        .find(is_refused)
}
