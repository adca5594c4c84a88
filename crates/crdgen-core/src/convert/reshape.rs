//! Applies the steps to an object. Whatever the other version cannot hold is lost here, and `kept`
//! brings it back.
//!
//! Every step's field is taken out before any is put in, so the order of the steps does not matter.

use std::cmp::Reverse;

use serde_json::{Map, Value};

use super::failure::ConversionError;
use super::field_path::{Position, Segment, show, show_at};
use super::step::{Action, Side, Step, destination};

/// Gives `body`, which is in the version `from`, in the shape of the other version.
pub(super) fn reshape(
    steps: &[Step],
    from: Side,
    mut body: Value,
) -> Result<Value, ConversionError> {
    let sources = (steps.iter()).filter_map(|step| Some((step.path(from)?, Some(step))));
    let wrappers = wrappers(steps, from).map(|path| (path, None));
    let mut removals = Vec::from_iter(sources.chain(wrappers));
    removals.sort_by_key(|(path, _)| Reverse(path.len()));

    let mut results = Vec::new();
    for (path, step) in removals {
        let Some(step) = step else {
            let is_empty = |value: &Value| value.as_object().is_none_or(Map::is_empty);
            take(&mut body, path, &is_empty)?;
            continue;
        };
        for (positions, value) in take(&mut body, path, &|_| true)? {
            let result = match &step.action {
                _ if value.is_null() => None,
                Action::Move => Some(value),
                Action::Map { functions, .. } => functions[from as usize]
                    .call(&value)
                    .map_err(|message| ConversionError::new(show_at(path, &positions), message))?,
                Action::Fill(_) => None,
            };
            if let Some((target, result)) = step.path(from.other()).zip(result) {
                results.push((target, positions, result));
            }
        }
    }

    results.sort_by_key(|(target, ..)| target.len());
    for (target, positions, result) in results {
        *slot(&mut body, target, &positions).ok_or_else(|| {
            let message = format!(
                "the list or object that should hold `{}` is not there; a step must move it too",
                show(target)
            );
            ConversionError::new(show_at(target, &positions), message)
        })? = result;
    }
    fill(steps, from.other(), &mut body)?;
    Ok(body)
}

/// The objects that a field moves out of, and that no step uses in the other version. If a step
/// moves `.spec.broker.name` to `.spec.name`, then an empty `.spec.broker` must not be left behind.
fn wrappers(steps: &[Step], from: Side) -> impl Iterator<Item = &[Segment]> {
    let paths = move |side| steps.iter().filter_map(move |step| step.path(side));
    let moving = (steps.iter()).filter(move |step| step.path(from.other()).is_some());
    let parents = (moving.filter_map(move |step| step.path(from)))
        .flat_map(|path| (2..path.len()).map(move |length| &path[..length]));
    parents.filter(move |parent| {
        let is_used = |there: Vec<Segment>| paths(from.other()).any(|to| to.starts_with(&there));
        let holds_collection = paths(from).any(|path| {
            let next = path.strip_prefix(*parent).and_then(<[_]>::first);
            next.is_some_and(|next| !next.is_field())
        });
        parent.last().is_some_and(Segment::is_field)
            && !holds_collection
            && !destination(steps, from, parent).is_none_or(is_used)
    })
}

/// Gives the fields that only the version `to` has their declared values.
fn fill(steps: &[Step], to: Side, body: &mut Value) -> Result<(), ConversionError> {
    let mut fills = Vec::from_iter(steps.iter().filter_map(|step| match &step.action {
        Action::Fill(Some(value)) => Some((step.path(to)?, value)),
        _ => None,
    }));
    fills.sort_by_key(|(path, _)| path.len());
    for (path, value) in fills {
        if let Some((Segment::Field(name), parent)) = path.split_last() {
            visit(body, parent, 0, &mut Vec::new(), &mut |holder, _| {
                if let Value::Object(members) = holder {
                    members.entry(name).or_insert_with(|| value.clone());
                }
                Ok(())
            })?;
        }
    }
    Ok(())
}

/// Removes the values at `path` that are `wanted`. A list keeps its length, with null for an item.
pub(super) fn take(
    body: &mut Value,
    path: &[Segment],
    wanted: &dyn Fn(&Value) -> bool,
) -> Result<Vec<(Vec<Position>, Value)>, ConversionError> {
    let mut taken = Vec::new();
    let Some((last, parent)) = path.split_last() else {
        return Ok(taken);
    };
    visit(
        body,
        parent,
        0,
        &mut Vec::new(),
        &mut |holder, positions| {
            let with = |position| [positions, &[position]].concat();
            match (last, holder) {
                (_, Value::Null) => {}
                (Segment::Field(name), Value::Object(members)) => {
                    if members.get(name).is_some_and(wanted) {
                        taken.extend(
                            members
                                .remove(name)
                                .map(|value| (positions.to_vec(), value)),
                        );
                    }
                }
                (Segment::Values, Value::Object(members)) => {
                    let values = std::mem::take(members).into_iter();
                    taken.extend(values.map(|(key, value)| (with(Position::Key(key)), value)));
                }
                (Segment::Items(_), Value::Array(items)) => {
                    let items = items.iter_mut().enumerate();
                    taken.extend(
                        items.map(|(index, item)| (with(Position::Index(index)), item.take())),
                    );
                }
                _ => return Err(wrong_type(parent, positions, last)),
            }
            Ok(())
        },
    )?;
    Ok(taken)
}

type Visitor<'v> = dyn FnMut(&mut Value, &[Position]) -> Result<(), ConversionError> + 'v;

/// Calls `visitor` with each value at `path`, of which `depth` segments lead to `value`.
fn visit(
    value: &mut Value,
    path: &[Segment],
    depth: usize,
    positions: &mut Vec<Position>,
    visitor: &mut Visitor,
) -> Result<(), ConversionError> {
    let Some(segment) = path.get(depth) else {
        return visitor(value, positions);
    };
    let parts: Vec<(Option<Position>, &mut Value)> = match (segment, value) {
        (_, Value::Null) => Vec::new(),
        (Segment::Field(name), Value::Object(members)) => {
            Vec::from_iter(members.get_mut(name).map(|member| (None, member)))
        }
        (Segment::Values, Value::Object(members)) => (members.iter_mut())
            .map(|(key, member)| (Some(Position::Key(key.clone())), member))
            .collect(),
        (Segment::Items(_), Value::Array(items)) => (items.iter_mut().enumerate())
            .map(|(index, item)| (Some(Position::Index(index)), item))
            .collect(),
        _ => return Err(wrong_type(&path[..depth], positions, segment)),
    };
    let known = positions.len();
    for (position, part) in parts {
        positions.extend(position);
        visit(part, path, depth + 1, positions, visitor)?;
        positions.truncate(known);
    }
    Ok(())
}

fn wrong_type(path: &[Segment], positions: &[Position], next: &Segment) -> ConversionError {
    let message = match next {
        Segment::Items(_) => "expected a list",
        _ => "expected an object",
    };
    ConversionError::new(show_at(path, positions), message)
}

/// The place for a value. Objects on the way are made, but lists must be there already.
fn slot<'b>(
    body: &'b mut Value,
    path: &[Segment],
    positions: &[Position],
) -> Option<&'b mut Value> {
    let mut positions = positions.iter();
    let mut slot = body;
    for segment in path {
        let name = match segment {
            Segment::Field(name) => name,
            _ => match positions.next()? {
                Position::Key(key) => key,
                Position::Index(index) => {
                    slot = slot.get_mut(*index)?;
                    continue;
                }
            },
        };
        if slot.is_null() {
            *slot = Value::Object(Map::new());
        }
        slot = slot.as_object_mut()?.entry(name).or_insert(Value::Null);
    }
    Some(slot)
}
