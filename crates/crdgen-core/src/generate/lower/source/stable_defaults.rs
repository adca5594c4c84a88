//! Makes defaults the same on every run.
//!
//! schemars calls the author's default functions. One may iterate a `HashSet`, or read the clock.
//! Generating the schema again shows which do. A default is changed only if it is seen to vary, so
//! a constant stays whatever the date is.

use std::thread;
use std::time::Duration;

use crdgen_engine::model::sorted;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use serde_json::Value;

use super::json_schema::{escaped, subschemas};

/// The key that stands beside a default that changes from run to run. Its value is a [`Varies`].
pub(in crate::generate::lower) const VARIES: &str = "x-varying-default";

#[derive(Clone, Copy)]
pub(in crate::generate::lower) enum Varies {
    /// The CRD leaves the default to serde.
    Value,
    /// A list in the default has been sorted.
    Order,
}

impl Varies {
    pub(in crate::generate::lower) fn as_str(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Order => "order",
        }
    }
}

/// `output` is one run of schemars that began at `started`, and `again` gives another.
pub(super) fn settle(output: &mut Value, started: Timestamp, again: impl Fn() -> Value) {
    let mut pointers = Vec::new();
    find(&output["root"], "/root", &mut pointers);
    for (name, schema) in output["types"].as_object().into_iter().flatten() {
        if !name.starts_with("io.k8s.") {
            find(schema, &format!("/types/{}", escaped(name)), &mut pointers);
        }
    }
    let (now, mut runs, mut waits) = (Timestamp::now(), 0, false);
    for schema in pointers
        .iter()
        .filter_map(|pointer| output.pointer(pointer))
    {
        each_part(&schema["default"], &mut |part| {
            runs = runs.max(runs_to_see_order(part));
            for time in as_seconds(part) {
                runs = runs.max(1);
                waits |=
                    (started.as_second()..=now.as_second()).any(|clock| is_in_step(time, clock));
            }
        });
    }
    // A clock that is read in whole seconds shows itself only in the next second.
    if waits {
        let elapsed = Duration::from_nanos(now.subsec_nanosecond().unsigned_abs().into());
        thread::sleep(Duration::from_secs(1) - elapsed);
    }
    for other in std::iter::repeat_with(again).take(runs) {
        for pointer in &pointers {
            let (Some(schema), Some(other)) = (output.pointer_mut(pointer), other.pointer(pointer))
            else {
                continue;
            };
            if in_any_order(&schema["default"]) != in_any_order(&other["default"]) {
                schema[VARIES] = Varies::Value.as_str().into();
            } else if schema["default"] != other["default"] {
                sort_what_varies(&mut schema["default"], other["default"].clone());
                if schema.get(VARIES).is_none() {
                    schema[VARIES] = Varies::Order.as_str().into();
                }
            }
        }
    }
}

/// Whether `time` could be the clock and an offset that a person would write. That is any offset
/// within an hour, or up to ten years in whole minutes or hundreds of seconds.
fn is_in_step(time: i64, clock: i64) -> bool {
    const HOUR: u64 = 3_600;
    let offset = time.abs_diff(clock);
    offset <= HOUR
        || offset <= 10 * 366 * 24 * HOUR
            && (offset.is_multiple_of(60) || offset.is_multiple_of(100))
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

/// How many more runs show that a list's order is random. With this many, a random list keeps its
/// order by chance about once in a million times.
fn runs_to_see_order(value: &Value) -> usize {
    match value.as_array().map_or(0, Vec::len) {
        0 | 1 => 0,
        2 => 20,
        3 => 8,
        _ => 5,
    }
}

/// The seconds since 1970 that the value could stand for: as text with a time of day, or as a
/// count of seconds or of their fractions.
fn as_seconds(value: &Value) -> Vec<i64> {
    /// From 2001 to 2286. Any other number is no time.
    const TIMES: std::ops::Range<f64> = 1e9..1e10;
    if let Some(number) = value.as_f64() {
        let readings = [1.0, 1e3, 1e6, 1e9].map(|unit| number / unit).into_iter();
        return readings
            .filter(|seconds| TIMES.contains(seconds))
            .map(|seconds| seconds as i64)
            .collect();
    }
    let Some(text) = value.as_str().filter(|text| text.contains(':')) else {
        return Vec::new();
    };
    let time = (text.parse::<Timestamp>())
        .or_else(|_| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text))
        .or_else(|_| Offset::UTC.to_timestamp(text.parse::<DateTime>()?));
    Vec::from_iter(time.map(Timestamp::as_second))
}

/// The value with every list sorted, to compare it with another.
pub(in crate::generate::lower) fn in_any_order(value: &Value) -> Value {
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

/// Sorts each list in `value` that has another order in `other`. The two values differ only in
/// order.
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
