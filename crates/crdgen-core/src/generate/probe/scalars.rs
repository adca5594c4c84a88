//! Strings and numbers: each listed value, the edges of bounds, and odd ones.

use crdgen_engine::model::{Edge, Schema, Type, number};
use crdgen_engine::sample::{Allowance, Hints, scalars};
use serde_json::{Value, json};

use super::aliases::NO_VARIANT;
use super::answer::{Answer, Refusal, Stage};
use super::change::Change;
use super::place::Place;
use super::prober::Prober;
use super::warnings::rule_for_variant;
use crate::generate::patterns::{DURATION, RFC_3339, TIMESTAMP};
use crate::generate::stated::HasStated;
use crate::marker::Addition;

pub(super) const ODD_STRINGS: [&str; 7] = ["x", "", "0", "-1", "1d", "a b", "É/"];
/// The server's `date-time` takes all these, and Rust's parsers each refuse some.
pub(super) const ODD_TIMES: [&str; 5] = [
    LAST_SECOND,
    "2030-01-01T00:00:00.0123456789Z",
    "2030-01-01T00:00:00+99:00",
    "2030-01-01T00:00:00x5Z",
    "2030-01-01T00:00:00ZT",
];
const LAST_SECOND: &str = "9999-12-31T23:59:59Z";
/// The length of a long string, which is more than the 253 characters of a DNS name.
const LONG: i64 = 300;
/// Integers just outside the range of each Rust integer type.
pub(super) const ODD_INTEGERS: [i64; 12] = [
    0,
    1,
    -1,
    128,
    -129,
    256,
    32_768,
    -32_769,
    65_536,
    1 << 31,
    -(1 << 31) - 1,
    1 << 32,
];
pub(super) const ODD_NUMBERS: [f64; 4] = [0.5, -0.5, 1.5, 1e30];

/// How kube's `Duration` refuses `1d`.
const NO_DURATION: &str = "invalid unit: expected one of 'ns', 'us', 'µs', 'ms', 's', 'm', or 'h'";

impl<'s> Prober<'s> {
    pub(super) fn scalars(&mut self, place: &Place<'s>) {
        let schema = place.schema;
        let is_free_form = schema.ty.is_none() && !schema.int_or_string && !place.has_branches();
        if self.rust_type(place).is_plain(schema)
            || is_free_form && self.rust_type(place).label() == "`Value`"
        {
            return;
        }
        if !self.rust_type(place).is_known() && self.is_plain_scalar(place) {
            return;
        }
        let listed = listed_values(schema);
        if !listed.is_empty() {
            self.listed(place, &listed);
        }
        if !schema.allowed_values().is_empty() {
            return;
        }
        let (mut refused, mut is_any_read) = (Vec::new(), false);
        for value in self.candidates(place) {
            match self.try_value(place, Some(&value)) {
                Answer::Refused(refusal) => refused.push((value, refusal)),
                answer => {
                    is_any_read = true;
                    self.check_output(place, Some(&value), &answer);
                }
            }
        }
        let is_duration = refused
            .iter()
            .any(|(_, refusal)| refusal.message.contains(NO_DURATION));
        refused.retain(|(value, _)| !listed.contains(value) && self.meets(place, value));
        refused.sort_by_key(|(value, refusal)| {
            (refusal.stage != Stage::Panic, value.to_string().len())
        });
        let marker = marker_for(schema, &refused, is_any_read, &self.current(place));
        let evidence = (refused.iter())
            .find_map(|(value, refusal)| self.unreadable(place, value, refusal, &marker));
        let is_time = |(value, _): &(Value, Refusal)| ODD_TIMES.iter().any(|time| value == time);
        let times = &[Addition::Patterns, Addition::Timestamps];
        let pattern: Option<(_, &[_])> = match refused.as_slice() {
            _ if is_duration && schema.is(Type::String) => Some((DURATION, &[Addition::Patterns])),
            all if !all.iter().all(is_time) => None,
            all if all.iter().any(|(value, _)| value == LAST_SECOND) => Some((TIMESTAMP, times)),
            _ => Some((RFC_3339, times)),
        };
        match (evidence, pattern) {
            (Some(evidence), Some((pattern, additions))) => {
                let help = format!("add `#[crd(pattern = r\"{pattern}\")]`");
                let change = Change::AddPattern(pattern, additions);
                self.propose(place, change, Some(evidence.with_help(help)));
            }
            (evidence, _) => self.warn(evidence),
        }
    }

    /// The scalars that the schema accepts, the most plausible first.
    pub(super) fn likely_scalars(&self, place: &Place<'s>) -> Vec<Value> {
        let hints = Hints::of(place.schema);
        scalars(
            place.schema,
            place.name(),
            &hints,
            self.target.into(),
            &Allowance::unlimited(),
        )
        .take(8)
        .collect()
    }

    /// The values to try. The schema may refuse some strings among them; it is asked only later,
    /// because serde is quicker to ask.
    fn candidates(&self, place: &Place<'s>) -> Vec<Value> {
        let schema = place.schema;
        let may_be = |ty| schema.ty.is_none_or(|own| own == ty);
        let mut values = vec![self.current(place)];
        if may_be(Type::String) {
            let length = schema.max_length.unwrap_or(LONG).clamp(0, LONG);
            values.extend(odd_strings(schema));
            values.push("a".repeat(length as usize).into());
        }
        if schema.pattern.is_some()
            || schema.format.is_some() && may_be(Type::String)
            || schema.min_length > Some(1)
        {
            values.extend(self.likely_scalars(place));
        }
        if may_be(Type::Integer) || may_be(Type::Number) {
            let edges = schema.minimum.into_iter().chain(schema.maximum).map(number);
            let takes_fractions = may_be(Type::Number) && !schema.int_or_string;
            let fractions = if takes_fractions {
                &ODD_NUMBERS[..]
            } else {
                &[]
            };
            let numbers = ODD_INTEGERS
                .map(Value::from)
                .into_iter()
                .chain(edges)
                .chain(fractions.iter().map(|&odd| json!(odd)));
            values.extend(
                numbers.filter(|value| fits_format(schema, value) && self.meets(place, value)),
            );
        }
        if may_be(Type::Boolean) && !schema.int_or_string {
            values.extend([json!(true), json!(false)]);
        }
        values.retain(|value| !value.is_null() && !value.is_object() && !value.is_array());
        values
    }

    /// Compares the values that the schema lists with the variant names that serde reads.
    fn listed(&mut self, place: &Place<'s>, listed: &[Value]) {
        let names = self.variant_names(place, &NO_VARIANT.into());
        let is_named = |value: &Value| names.iter().any(|name| value == name);
        if names.len() == listed.len() && listed.iter().all(is_named) {
            return;
        }
        let answers: Vec<_> = listed
            .iter()
            .map(|value| self.try_value(place, Some(value)))
            .collect();
        for (value, answer) in listed.iter().zip(&answers) {
            let Answer::Refused(refusal) = answer else {
                self.check_output(place, Some(value), answer);
                continue;
            };
            let is_own_fault =
                refusal.at == place.in_object || refusal.name_after("unknown variant").is_some();
            // Otherwise the value is a tag, and it is the rest of the object that does not fit it.
            let remedy = match refusal.name_after("missing field") {
                _ if is_own_fault => "`#[crd(enum(..))]`".to_owned(),
                Some(field) => rule_for_variant(Some((place.name(), value)), field),
                None => "a `#[crd(rule(..))]` on the object that has this field".to_owned(),
            };
            let evidence = self.unreadable(place, value, refusal, &remedy);
            let is_written = answers
                .iter()
                .any(|answer| answer.written_at(place) == Some(value));
            if is_own_fault && !is_written && refusal.stage == Stage::Reading && evidence.is_some()
            {
                self.propose(place, Change::RemoveValue(value.clone()), evidence)
            } else {
                self.warn(evidence)
            }
        }
        let unlisted = names
            .iter()
            .filter(|name| !place.schema.properties.contains_key(*name));
        for alias in unlisted
            .map(|name| json!(name))
            .filter(|name| !listed.contains(name))
        {
            let answer = self.try_value(place, Some(&alias));
            match answer.written_at(place) {
                Some(value) if listed.contains(value) => {
                    let evidence = self.refused_alias(place, &alias, value);
                    self.propose(
                        place,
                        Change::AliasValue {
                            value: value.clone(),
                            alias,
                        },
                        Some(evidence),
                    );
                }
                _ if place.schema.stated().has_values => {}
                _ => self.check_output(place, None, &answer),
            }
        }
    }
}

pub(super) fn odd_strings(schema: &Schema) -> impl Iterator<Item = Value> {
    let is_time = schema.format.as_deref() == Some("date-time");
    let times = if is_time { &ODD_TIMES[..] } else { &[] };
    ODD_STRINGS.iter().chain(times).map(|&text| text.into())
}

/// The values that the node or one of its branches lists.
fn listed_values(schema: &Schema) -> Vec<Value> {
    let mut values = Vec::new();
    schema.walk_while(|node| {
        let is_same_value = node
            .edge()
            .is_none_or(|edge| matches!(edge, Edge::Branch(..)));
        for value in &node.schema.enum_values {
            if is_same_value && !value.is_null() && !values.contains(value) {
                values.push(value.clone());
            }
        }
        is_same_value
    });
    values
}

/// Whether an integer is within its format. kube's schemas give a plain integer a format and no
/// bounds.
fn fits_format(schema: &Schema, value: &Value) -> bool {
    match (schema.format.as_deref(), value.as_i64()) {
        (Some("int32"), Some(integer)) => i32::try_from(integer).is_ok(),
        (Some("uint32"), Some(integer)) => u32::try_from(integer).is_ok(),
        _ => true,
    }
}

/// The marker that would keep the refused values out. `readable` is the node's plain value, which
/// serde may have read.
fn marker_for(
    schema: &Schema,
    refused: &[(Value, Refusal)],
    is_any_read: bool,
    readable: &Value,
) -> String {
    let all = |test: fn(&Value) -> bool| refused.iter().all(|(value, _)| test(value));
    if is_any_read && schema.ty.is_some_and(|ty| !ty.matches(readable)) && !readable.is_null() {
        let wire_type = if readable.is_string() { "String" } else { ".." };
        return format!("`#[schemars(with = \"{wire_type}\")]`, the type that is on the wire");
    }
    let marker = match () {
        () if all(|value| value == "") => "min_length = 1",
        () if all(|value| value.as_str().is_some_and(|text| text.len() > 16)) => "max_length = ..",
        () if all(Value::is_string) => "pattern = \"..\"",
        () if all(|value| value.as_f64() <= Some(0.0) && value.is_number()) => "minimum = ..",
        () if all(|value| value.as_f64() > Some(0.0)) => "maximum = ..",
        () if all(Value::is_number) => "minimum = .., maximum = ..",
        () => "rule(..)",
    };
    format!("`#[crd({marker})]`")
}
