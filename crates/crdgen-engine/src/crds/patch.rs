//! The patches that the server takes for a custom resource, and what they make of an object.

use serde_json::{Map, Value};

use crate::model::same_value;

/// A patch, for [`Crds::validate_patch`](super::Crds::validate_patch).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Patch {
    /// A JSON merge patch (RFC 7386), as in kube's `Patch::Merge`.
    Merge(Value),
    /// The list of operations of a JSON patch (RFC 6902), as in kube's `Patch::Json`.
    Json(Value),
}

impl Patch {
    /// The patched object, or why the server cannot apply the patch.
    pub(super) fn apply(&self, mut object: Value) -> Result<Value, String> {
        match self {
            Self::Merge(patch @ Value::Object(_)) => merge(&mut object, patch),
            Self::Merge(_) => return Err("a merge patch must be an object".to_owned()),
            Self::Json(Value::Array(operations)) => {
                for (index, operation) in operations.iter().enumerate() {
                    perform(&mut object, operation)
                        .map_err(|cause| format!("operation {index} of the patch {cause}"))?;
                }
            }
            Self::Json(_) => return Err("a JSON patch must be a list of operations".to_owned()),
        }
        Ok(object)
    }
}

fn merge(target: &mut Value, patch: &Value) {
    let Value::Object(changes) = patch else {
        return target.clone_from(patch);
    };
    let mut members = match target.take() {
        Value::Object(members) => members,
        _ => Map::new(),
    };
    for (name, change) in changes {
        if change.is_null() {
            members.remove(name);
        } else {
            merge(members.entry(name).or_insert(Value::Null), change);
        }
    }
    *target = Value::Object(members);
}

fn perform(object: &mut Value, operation: &Value) -> Result<(), String> {
    let text = |field: &str| (operation[field].as_str()).ok_or_else(|| format!("has no `{field}`"));
    let absent = |pointer: &str| format!("needs `{pointer}`, which the object does not have");
    let (path, value) = (text("path")?, operation["value"].clone());
    let value = match text("op")? {
        "add" => value,
        "remove" => return remove(object, path).map(drop).ok_or_else(|| absent(path)),
        "replace" => {
            // Unlike the RFC, the server lets `replace` add a field to an object that exists.
            let in_object = split(object, path).is_some_and(|(parent, _)| parent.is_object());
            if remove(object, path).is_none() && !in_object {
                return Err(absent(path));
            }
            value
        }
        "move" => {
            let from = text("from")?;
            remove(object, from).ok_or_else(|| absent(from))?
        }
        "copy" => {
            let from = text("from")?;
            object.pointer(from).cloned().ok_or_else(|| absent(from))?
        }
        "test" if same_value(object.pointer(path).unwrap_or(&Value::Null), &value) => return Ok(()),
        "test" => return Err(format!("tests `{path}`, which has another value")),
        other => return Err(format!("has the unknown `op` `{other}`")),
    };
    add(object, path, value)
        .ok_or_else(|| format!("writes `{path}`, which has no place in the object"))
}

/// The value that holds the place at `pointer`, and the name or index of that place.
fn split<'o>(object: &'o mut Value, pointer: &str) -> Option<(&'o mut Value, String)> {
    let (parent, last) = pointer.rsplit_once('/')?;
    Some((
        object.pointer_mut(parent)?,
        last.replace("~1", "/").replace("~0", "~"),
    ))
}

/// Reads an index below `length`. The server counts a negative index from the end.
fn index(text: &str, length: usize) -> Option<usize> {
    let index = match text.strip_prefix('-') {
        Some(from_end) => length.checked_sub(from_end.parse().ok()?)?,
        None => text.parse().ok()?,
    };
    (index < length).then_some(index)
}

fn add(object: &mut Value, pointer: &str, value: Value) -> Option<()> {
    match split(object, pointer)? {
        (Value::Object(members), name) => drop(members.insert(name, value)),
        (Value::Array(items), last) if last == "-" => items.push(value),
        (Value::Array(items), last) => items.insert(index(&last, items.len() + 1)?, value),
        _ => return None,
    }
    Some(())
}

fn remove(object: &mut Value, pointer: &str) -> Option<Value> {
    match split(object, pointer)? {
        (Value::Object(members), name) => members.remove(&name),
        (Value::Array(items), last) => Some(items.remove(index(&last, items.len())?)),
        _ => None,
    }
}
