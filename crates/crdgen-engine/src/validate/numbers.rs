//! Bounds on numbers, with the server's arithmetic: against an integer, a bound is cut to an
//! integer first.

use std::cmp::Ordering;

use serde_json::Number;

use super::trail::Trail;
use crate::Target;
use crate::model::{Finding, ObjectRule, Schema, Type, is_whole, number};
use crate::server_version::Feature;

pub(super) fn check(
    schema: &Schema,
    value: &Number,
    at: &Trail,
    findings: &mut Vec<Finding>,
    target: Target,
) {
    let float = value.as_f64().unwrap_or_default();
    if target.has(Feature::NumberFormats) {
        findings.extend(check_format(schema, value, at));
    }
    let mut refuse = |rule, relation: &str, bound: f64| {
        let message = format!("{value} must be {relation} {}", number(bound));
        let finding = Finding::new(rule, at.path(), message);
        findings.push(if value.is_i64() && cut(bound) as f64 != bound {
            finding.with_help(format!(
                "for an integer, the server reads this bound as {}",
                cut(bound)
            ))
        } else {
            finding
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

fn check_format(schema: &Schema, value: &Number, at: &Trail) -> Option<Finding> {
    let digits = match value.as_f64() {
        Some(float) if value.is_f64() => float.to_string(),
        _ => value.to_string(),
    };
    let (message, help) = match (too_narrow(schema, &digits), bound_outside_format(schema)) {
        (Some(format), _)
            if schema
                .ty
                .is_some_and(|ty| ty.matches(&value.clone().into())) =>
        {
            (
                format!("{value} does not fit in `{format}`"),
                "use a number nearer to zero",
            )
        }
        (_, Some((keyword, format))) => (
            format!("the field takes no value, since its `{keyword}` does not fit in `{format}`"),
            "correct the CRD: `crdgen lint` shows how",
        ),
        _ => return None,
    };
    let since = Feature::NumberFormats.since();
    let help = format!("Kubernetes checks this from {since}; {help}");
    Some(Finding::new(ObjectRule::NumberFormat, at.path(), message).with_help(help))
}

/// The first bound that the schema's own format cannot hold, and that format.
pub(crate) fn bound_outside_format(schema: &Schema) -> Option<(&'static str, &'static str)> {
    let bounds = [
        ("minimum", schema.minimum),
        ("maximum", schema.maximum),
        ("multipleOf", schema.multiple_of),
    ];
    (bounds.into_iter())
        .find_map(|(keyword, bound)| Some((keyword, too_narrow(schema, &bound?.to_string())?)))
}

/// The schema's format, if that format cannot hold the number. The server goes by the shortest digits,
/// so the float nearest to the least int64 does not fit in `int64`.
fn too_narrow(schema: &Schema, digits: &str) -> Option<&'static str> {
    let (format, fits) = match (schema.ty?, schema.format.as_deref()) {
        _ if schema.int_or_string => return None,
        (Type::Integer, Some("int32")) => ("int32", digits.parse::<i32>().is_ok()),
        (Type::Integer, _) => ("int64", digits.parse::<i64>().is_ok()),
        (Type::Number, Some("float")) => ("float", digits.parse().is_ok_and(f32::is_finite)),
        _ => return None,
    };
    (!fits).then_some(format)
}

/// Go's conversion on amd64, which gives the least integer for whatever does not fit.
pub(crate) fn cut(float: f64) -> i64 {
    if float >= i64::MAX as f64 {
        i64::MIN
    } else {
        float as i64
    }
}
