//! Bounds on numbers, with the server's arithmetic: against an integer, a bound is cut to an
//! integer first.

use std::cmp::Ordering;
use std::ops::Range;

use serde_json::Number;

use super::trail::Trail;
use crate::model::{Finding, ObjectRule, Schema, Type, is_whole, number};
use crate::server_version::Feature;
use crate::{Target, Targets};

const INT32_END: f64 = 2_147_483_648.0;
/// 2^63, the first number that the server's cast to int64 turns negative.
pub(crate) const INT64_END: f64 = 9_223_372_036_854_775_808.0;

pub(super) fn check(
    schema: &Schema,
    value: &Number,
    at: &Trail,
    findings: &mut Vec<Finding>,
    target: Target,
) {
    let float = value.as_f64().unwrap_or_default();
    if let Some(finding) = check_format(schema, value, at)
        && target.has(Feature::NumberFormats)
    {
        findings.push(finding);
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
    let narrow = match value.as_i64() {
        Some(whole) => too_narrow_for_integer(schema, whole),
        None => too_narrow(schema, value.as_f64()?),
    };
    let (message, help) = match (narrow, bound_outside_format(schema)) {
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
    (bounds.into_iter()).find_map(|(keyword, bound)| Some((keyword, too_narrow(schema, bound?)?)))
}

/// The schema's format, if that format cannot hold the number. The server goes by the shortest digits,
/// so the float nearest to the least int64 does not fit in `int64`.
fn too_narrow(schema: &Schema, number: f64) -> Option<&'static str> {
    let is_within = |range: Range<f64>| number.fract() == 0.0 && range.contains(&number);
    let (format, fits) = match (schema.ty?, schema.format.as_deref()) {
        _ if schema.int_or_string => return None,
        (Type::Integer, Some("int32")) => ("int32", is_within(-INT32_END..INT32_END)),
        (Type::Integer, _) => ("int64", is_within((-INT64_END).next_up()..INT64_END)),
        (Type::Number, Some("float")) => ("float", (number as f32).is_finite()),
        _ => return None,
    };
    (!fits).then_some(format)
}

fn too_narrow_for_integer(schema: &Schema, number: i64) -> Option<&'static str> {
    too_narrow(schema, number as f64).filter(|&format| format == "int32")
}

/// Rewrites the bounds for which a server among `targets` would refuse every value, so that they
/// mean the same and work on each. A fractional `multipleOf` on an integer has no such form.
pub fn fit_bounds(root: &mut Schema, targets: Targets) {
    if !targets.newest().has(Feature::NumberFormats) {
        return;
    }
    root.walk_mut(&mut |schema| {
        if schema.is(Type::Integer) && bound_outside_format(schema).is_some() {
            let is_whole = |bound: Option<f64>| bound.is_some_and(|bound| bound.fract() == 0.0);
            schema.minimum = schema.minimum.filter(|&least| least > -INT64_END);
            schema.maximum = schema.maximum.filter(|&most| most < INT64_END);
            schema.exclusive_minimum &= is_whole(schema.minimum);
            schema.exclusive_maximum &= is_whole(schema.maximum);
            schema.minimum = schema.minimum.map(f64::ceil);
            schema.maximum = schema.maximum.map(f64::floor);
        }
        match bound_outside_format(schema) {
            Some((_, "int32")) => schema.format = Some("int64".to_owned()),
            Some((_, "float")) => schema.format = Some("double".to_owned()),
            _ => {}
        }
    });
}

/// Go's conversion on amd64, which gives the least integer for whatever does not fit.
pub(crate) fn cut(float: f64) -> i64 {
    if float >= i64::MAX as f64 {
        i64::MIN
    } else {
        float as i64
    }
}
