//! Defaults, once the schema around them is finished.

use crdgen_engine::model::{Finding, LintRule, Path, Schema};
use crdgen_engine::{Targets, validate};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use serde_json::Value;

use crate::generate::probe::value_at;
use crate::generate::stated::HasStated;

/// Finishes every default. An `f32` is written as serde writes it. A default that the server would
/// refuse only for the empty values from `#[derive(Default)]` is removed, and serde still fills it
/// in. `lint` reports any other wrong default.
pub(crate) fn finish(schema: &mut Schema, targets: Targets) {
    for (_, child) in schema.children_mut().filter(|(edge, _)| !edge.is_junctor()) {
        finish(child, targets);
    }
    if let Some(mut example) = schema.example.take() {
        shorten_floats(schema, &mut example);
        schema.example = Some(example);
    }
    let Some(mut default) = schema.default.take() else {
        return;
    };
    shorten_floats(schema, &mut default);
    remove_left_out(schema, &mut default);
    let verdict = validate::check_default(schema, &default, targets);
    // Only a named type gets its default from `#[derive(Default)]`. On a plain field, the author
    // wrote both the bounds and the default, and must be told that they disagree.
    let is_derived = |path: &Path| {
        schema.origin.type_name.is_some() && value_at(&default, path).is_none_or(is_zero)
    };
    let is_refused = !verdict.is_accepted() || !verdict.pruned.is_empty();
    if !(is_refused && verdict.errors().all(|error| is_derived(&error.path))) {
        schema.default = Some(default);
    }
}

/// A function that gives today's date looks like a constant until tomorrow, so only its author can
/// tell the two apart. The default stays in the CRD either way.
pub(crate) fn of_today(root: &Schema) -> Vec<Finding> {
    fn has_date(value: &Value, dates: &[Date]) -> bool {
        match value {
            Value::String(text) => {
                !text.contains(':')
                    && text.len() == "2000-01-01".len()
                    && text.parse().is_ok_and(|date| dates.contains(&date))
            }
            Value::Array(items) => items.iter().any(|item| has_date(item, dates)),
            Value::Object(members) => members.values().any(|member| has_date(member, dates)),
            _ => false,
        }
    }
    // These are the first and the last time zone.
    let today =
        [-12, 0, 14].map(|hours| Offset::constant(hours).to_datetime(Timestamp::now()).date());
    let mut warnings = Vec::new();
    root.walk_while(|node| {
        if node.schema.default.as_ref().is_some_and(|default| has_date(default, &today)) {
            let message = "the default holds today's date; if it comes from the clock, every object gets the day on which the CRD was generated";
            let help = "leave a default from the clock to serde with `#[crd(without(defaults))]`; a constant needs nothing, and this warning ends tomorrow";
            warnings.push(Finding::new(LintRule::ClockDefault, node.path(), message).with_help(help));
        }
        !node.schema.origin.is_kubernetes()
    });
    warnings
}

/// Removes from a struct's default the fields that a gate or a marker keeps out of the schema.
fn remove_left_out(schema: &Schema, value: &mut Value) {
    match (value, &schema.items) {
        (Value::Array(items), Some(schema)) => items
            .iter_mut()
            .for_each(|item| remove_left_out(schema, item)),
        (Value::Object(members), _) => members.retain(|name, member| {
            schema
                .member(name)
                .inspect(|schema| remove_left_out(schema, member));
            !schema.stated().left_out.contains(name)
        }),
        _ => {}
    }
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(value) => !value,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.values().all(is_zero),
    }
}

/// schemars widens an `f32`, so that `0.7` becomes `0.699999988079071`.
fn shorten_floats(schema: &Schema, value: &mut Value) {
    match (value, &schema.items) {
        (Value::Array(items), Some(schema)) => items
            .iter_mut()
            .for_each(|item| shorten_floats(schema, item)),
        (Value::Object(members), _) => {
            for (name, member) in members {
                schema
                    .member(name)
                    .inspect(|schema| shorten_floats(schema, member));
            }
        }
        (value, _) if value.is_f64() && schema.format.as_deref() == Some("float") => {
            let narrow = value
                .as_f64()
                .filter(|&wide| f64::from(wide as f32) == wide);
            if let Some(Ok(short)) = narrow.map(|wide| (wide as f32).to_string().parse::<f64>()) {
                *value = short.into();
            }
        }
        _ => {}
    }
}
