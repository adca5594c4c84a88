//! Bounds on numbers, with the server's arithmetic: against an integer, a bound is cut to an
//! integer first.

use std::cmp::Ordering;

use serde_json::Number;

use super::place::Place;
use crate::model::{Finding, ObjectRule, Schema, is_whole, number};

pub(super) fn check(schema: &Schema, value: &Number, at: &Place, findings: &mut Vec<Finding>) {
    let float = value.as_f64().unwrap_or_default();
    let mut refuse = |rule, relation: &str, bound: f64| {
        let message = format!("{value} must be {relation} {}", number(bound));
        let finding = Finding::new(rule, at.path(), message);
        findings.push(match value.is_i64() && cut(bound) as f64 != bound {
            true => finding.with_help(format!(
                "for an integer, the server reads this bound as {}",
                cut(bound)
            )),
            false => finding,
        });
    };
    let compare = |bound: f64| match value.as_i64() {
        Some(integer) => Some(integer.cmp(&cut(bound))),
        None => float.partial_cmp(&bound),
    };

    if let Some(bound) = schema.minimum {
        match (compare(bound), schema.exclusive_minimum) {
            (Some(Ordering::Less), false) => refuse(ObjectRule::Minimum, "at least", bound),
            (Some(Ordering::Less | Ordering::Equal), true) => {
                refuse(ObjectRule::Minimum, "above", bound)
            }
            _ => {}
        }
    }
    if let Some(bound) = schema.maximum {
        match (compare(bound), schema.exclusive_maximum) {
            (Some(Ordering::Greater), false) => refuse(ObjectRule::Maximum, "at most", bound),
            (Some(Ordering::Greater | Ordering::Equal), true) => {
                refuse(ObjectRule::Maximum, "below", bound)
            }
            _ => {}
        }
    }
    if let Some(factor) = schema.multiple_of {
        let divides = match value.as_i64() {
            Some(integer) => cut(factor) > 0 && integer % cut(factor) == 0,
            None if factor < 1.0 => factor > 0.0 && is_whole(1.0 / factor * float),
            None => is_whole(float / factor),
        };
        if !divides {
            refuse(ObjectRule::MultipleOf, "a multiple of", factor);
        }
    }
}

/// Go's conversion on amd64, which gives the least integer for whatever does not fit.
pub(crate) fn cut(float: f64) -> i64 {
    if float >= i64::MAX as f64 {
        i64::MIN
    } else {
        float as i64
    }
}
