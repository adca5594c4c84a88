//! Makes defaults the same on every run.
//!
//! schemars calls the author's default functions. One may iterate a `HashSet`, or read the clock.
//! Generating the schema again shows which do.

use std::thread;
use std::time::Duration;

use crdgen_engine::model::sorted;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::{escaped, subschemas};

/// Stands beside a default that changes from run to run. The CRD leaves that one to serde.
pub(in crate::lower) const UNSTABLE: &str = "x-unstable-default";

/// A time this near the clock was read from it.
const JUST_NOW: SignedDuration = SignedDuration::from_mins(1);
/// A time this near may be the clock and an offset.
const NEAR: SignedDuration = SignedDuration::from_hours(2 * 366 * 24);

/// `output` is one run of schemars, and `again` gives another.
pub(super) fn settle(output: &mut Value, again: impl Fn() -> Value) {
    let mut pointers = Vec::new();
    find(&output["root"], "/root", &mut pointers);
    for (name, schema) in output["types"].as_object().into_iter().flatten() {
        if !name.starts_with("io.k8s.") {
            find(schema, &format!("/types/{}", escaped(name)), &mut pointers);
        }
    }
    let (now, mut runs, mut waits) = (Timestamp::now(), 0, false);
    for pointer in &pointers {
        let Some(schema) = output.pointer_mut(pointer) else {
            continue;
        };
        let mut is_clock = false;
        each_part(&schema["default"], &mut |part| {
            match distance_from(now, part) {
                Some(distance) if distance < JUST_NOW => is_clock = true,
                Some(distance) if distance < NEAR => (runs, waits) = (runs.max(1), true),
                _ => runs = runs.max(runs_to_see_order(part)),
            };
        });
        if is_clock {
            schema[UNSTABLE] = true.into();
        }
    }
    if waits {
        thread::sleep(Duration::from_secs(1));
    }
    for other in std::iter::repeat_with(again).take(runs) {
        for pointer in &pointers {
            if let (Some(schema), Some(other)) =
                (output.pointer_mut(pointer), other.pointer(pointer))
            {
                match in_any_order(&schema["default"]) == in_any_order(&other["default"]) {
                    true => sort_what_varies(&mut schema["default"], other["default"].clone()),
                    false => schema[UNSTABLE] = true.into(),
                }
            }
        }
    }
}

/// The pointers to the schemas that have a default.
fn find(schema: &Value, pointer: &str, found: &mut Vec<String>) {
    if schema
        .get("default")
        .is_some_and(|default| !default.is_null())
    {
        found.push(pointer.to_owned());
    }
    for (step, child) in subschemas(schema) {
        find(child, &format!("{pointer}{step}"), found);
    }
}

fn each_part(value: &Value, visit: &mut impl FnMut(&Value)) {
    visit(value);
    let members = value
        .as_object()
        .into_iter()
        .flat_map(|members| members.values());
    members
        .chain(value.as_array().into_iter().flatten())
        .for_each(|part| each_part(part, visit));
}

/// Enough that a list in random order comes out alike in all about once in a million times.
fn runs_to_see_order(value: &Value) -> usize {
    match value.as_array().map_or(0, Vec::len) {
        0 | 1 => 0,
        2 => 20,
        3 => 8,
        _ => 5,
    }
}

/// If the value can be a time: as text, or in seconds or their fractions since 1970.
fn distance_from(now: Timestamp, value: &Value) -> Option<SignedDuration> {
    if let Some(number) = value.as_f64() {
        let distance = |unit: f64| (number / unit - now.as_second() as f64).abs();
        let least = [1.0, 1e3, 1e6, 1e9]
            .map(distance)
            .into_iter()
            .reduce(f64::min)?;
        return SignedDuration::try_from_secs_f64(least).ok();
    }
    let text = value
        .as_str()
        .filter(|text| text.len() >= "2000-01-01".len())?;
    if let Ok(time) = text
        .parse::<Timestamp>()
        .or_else(|_| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text))
    {
        return Some(now.duration_since(time).abs());
    }
    let distance = Offset::UTC
        .to_datetime(now)
        .duration_since(text.parse::<DateTime>().ok()?)
        .abs();
    // A date alone is today's, in some time zone, for two days.
    let is_today = !text.contains(':') && distance < SignedDuration::from_hours(38);
    Some(if is_today {
        SignedDuration::ZERO
    } else {
        distance
    })
}

/// The value with every list sorted, to compare it with another.
pub(in crate::lower) fn in_any_order(value: &Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(in_any_order).collect();
            sort(&mut items);
            items.into()
        }
        Value::Object(members) => members
            .iter()
            .map(|(name, member)| (name.clone(), in_any_order(member)))
            .collect(),
        scalar => scalar.clone(),
    }
}

fn sort(items: &mut [Value]) {
    items.sort_by_cached_key(|item| (item.as_i64(), sorted(in_any_order(item)).to_string()));
}

/// Sorts each list whose order is another in `other`, which has the same content.
fn sort_what_varies(value: &mut Value, other: Value) {
    match (value, other) {
        (Value::Array(items), Value::Array(mut others)) => {
            if !items
                .iter()
                .map(in_any_order)
                .eq(others.iter().map(in_any_order))
            {
                sort(items);
                sort(&mut others);
            }
            items
                .iter_mut()
                .zip(others)
                .for_each(|(item, other)| sort_what_varies(item, other));
        }
        (Value::Object(members), mut other) => {
            members
                .iter_mut()
                .for_each(|(name, member)| sort_what_varies(member, other[name].take()));
        }
        _ => {}
    }
}
