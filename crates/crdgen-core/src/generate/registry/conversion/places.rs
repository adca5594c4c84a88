//! The places in one object.

use crdgen_engine::model::{Path, Schema, Step, same_value};
use serde_json::Value;

/// Every member and item, parents first. The object's type and metadata are left out.
pub(super) fn all(object: &Value) -> Vec<(Path, &Value)> {
    let mut found = Vec::new();
    collect(object, &Path::root(), &mut found);
    found
}

fn collect<'v>(value: &'v Value, path: &Path, found: &mut Vec<(Path, &'v Value)>) {
    for (step, part) in parts(value) {
        let path = path.with(step);
        if !is_header(&path) {
            found.push((path.clone(), part));
            collect(part, &path, found);
        }
    }
}

fn parts(value: &Value) -> Vec<(Step, &Value)> {
    match value {
        Value::Object(members) => (members.iter())
            .map(|(name, member)| (Step::Field(name.clone()), member))
            .collect(),
        Value::Array(items) => (items.iter().enumerate())
            .map(|(index, item)| (Step::Index(index), item))
            .collect(),
        _ => Vec::new(),
    }
}

pub(super) fn is_header(path: &Path) -> bool {
    matches!(path.steps(), [Step::Field(name), ..] if matches!(&name[..], "apiVersion" | "kind" | "metadata"))
}

fn part<'v>(value: &'v Value, step: &Step) -> Option<&'v Value> {
    match step {
        Step::Field(name) => value.get(name),
        Step::Index(index) => value.get(index),
        _ => None,
    }
}

pub(super) fn get<'v>(object: &'v Value, path: &Path) -> Option<&'v Value> {
    path.steps().iter().try_fold(object, part)
}

/// A copy of `object` with `value` at `path`, or without that place. `None` if it has no parent.
pub(super) fn with(object: &Value, path: &Path, value: Option<Value>) -> Option<Value> {
    let (last, above) = path.steps().split_last()?;
    let mut object = object.clone();
    let parent = above
        .iter()
        .try_fold(&mut object, |value, step| match step {
            Step::Field(name) => value.get_mut(name),
            Step::Index(index) => value.get_mut(index),
            _ => None,
        })?;
    match (parent, last, value) {
        (Value::Object(members), Step::Field(name), Some(value)) => {
            drop(members.insert(name.clone(), value))
        }
        (Value::Object(members), Step::Field(name), None) => drop(members.remove(name)),
        (Value::Array(items), Step::Index(index), Some(value)) => *items.get_mut(*index)? = value,
        (Value::Array(items), Step::Index(index), None) if *index < items.len() => {
            drop(items.remove(*index))
        }
        _ => return None,
    }
    Some(object)
}

/// The first place at which `copy` lacks a value of `original`, or has another value.
pub(super) fn first_loss(original: &Value, copy: &Value) -> Option<Path> {
    fn find(original: &Value, copy: Option<&Value>, path: Path) -> Option<Path> {
        let copy = match (original, copy) {
            (Value::Object(_), Some(copy @ Value::Object(_))) => copy,
            (Value::Array(a), Some(copy @ Value::Array(b))) if a.len() == b.len() => copy,
            _ => return (!same_value(original, copy.unwrap_or(&Value::Null))).then_some(path),
        };
        (parts(original).into_iter())
            .find_map(|(step, value)| find(value, part(copy, &step), path.with(step)))
    }
    find(original, Some(copy), Path::root())
}

/// The place in `root` that describes a place in an object.
pub(super) fn in_schema(root: &Schema, path: &Path) -> Path {
    let mut parents = root.along(path);
    let general = |step: &Step| match (step, parents.next()) {
        (Step::Index(_), _) => Step::Items,
        (Step::Field(_), Some(parent)) if parent.values().is_some() => Step::Values,
        _ => step.clone(),
    };
    path.steps().iter().map(general).collect()
}
