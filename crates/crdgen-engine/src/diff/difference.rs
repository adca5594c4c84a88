//! Where two objects differ.

use serde_json::Value;

use crate::model::{Path, Step, same_value};

/// A place, and what the old and the new object have there.
pub(super) type Difference<'v> = (Path, Option<&'v Value>, Option<&'v Value>);

pub(super) fn differences<'v>(old: &'v Value, new: &'v Value) -> Vec<Difference<'v>> {
    let mut found = Vec::new();
    differ(Some(old), Some(new), &mut Path::root(), &mut found);
    found
}

fn differ<'v>(
    old: Option<&'v Value>,
    new: Option<&'v Value>,
    path: &mut Path,
    found: &mut Vec<Difference<'v>>,
) {
    let mut inside = |step, old, new| {
        path.push(step);
        differ(old, new, path, found);
        path.pop();
    };
    match (old, new) {
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            for name in old
                .keys()
                .chain(new.keys().filter(|name| !old.contains_key(*name)))
            {
                inside(Step::Field(name.clone()), old.get(name), new.get(name));
            }
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                inside(Step::Index(index), Some(old), Some(new));
            }
        }
        (Some(old), Some(new)) if same_value(old, new) => {}
        _ => found.push((path.clone(), old, new)),
    }
}

/// Whether a place in an object is at, above or below a place in its schema.
pub(super) fn is_in_line(place: &Path, in_schema: &Path) -> bool {
    (place.steps().iter().zip(in_schema.steps())).all(|pair| match pair {
        (Step::Index(_), Step::Items) | (Step::Field(_), Step::Values) => true,
        (a, b) => a == b,
    })
}
