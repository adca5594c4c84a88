//! Equality and order.

use std::cmp::Ordering;

use serde_json::Value;

use super::Val;
use crate::cel::eval::{Fault, Meter};

/// Numbers of different types can be equal; other values of different types are not.
pub(crate) fn equal<'a>(a: &Val<'a>, b: &Val<'a>, meter: &Meter) -> Result<bool, Fault> {
    meter.scan(match (a, b) {
        (Val::String(a), Val::String(b)) if a.len() == b.len() => a.len(),
        (Val::Bytes(a), Val::Bytes(b)) if a.len() == b.len() => a.len(),
        _ => 0,
    })?;
    Ok(match (a, b) {
        (Val::String(a), Val::String(b)) => **a == **b,
        (Val::Null, Val::Null) | (Val::Optional(None), Val::Optional(None)) => true,
        (Val::Null, _) | (_, Val::Null) => false,
        (Val::List(a), Val::List(b)) => a.equals(b, meter)?,
        (Val::Map(a), Val::Map(b)) => a.equals(b, meter)?,
        (Val::List(a), _) if a.is_typed() => return Err(b.mismatch("list")),
        (Val::Map(a), _) if a.is_typed() => return Err(b.mismatch("map")),
        (Val::Optional(Some(a)), Val::Optional(Some(b))) => equal(a, b, meter)?,
        (Val::Opaque(a), Val::Opaque(b)) => same_json(a, b, meter)?,
        (Val::Type(a), Val::Type(b)) => a == b,
        (Val::Url(a), Val::Url(b)) => a == b,
        (Val::Ip(a), Val::Ip(b)) => a == b,
        (Val::Cidr(a), Val::Cidr(b)) => a == b,
        (Val::Format(a), Val::Format(b)) => a.name == b.name,
        (Val::Quantity(a), Val::Quantity(b)) => a.compare(b).is_eq(),
        (Val::Semver(a), Val::Semver(b)) => a.cmp_precedence(b).is_eq(),
        _ => partial_order(a, b) == Some(Ordering::Equal),
    })
}

/// Whether the parts of two values are all equal. A part that differs outweighs a part that is unknown.
pub(crate) fn all_equal(parts: impl Iterator<Item = Result<bool, Fault>>) -> Result<bool, Fault> {
    let mut result = Ok(true);
    for part in parts {
        match part {
            Ok(true) => {}
            Err(Fault::Unknown) => result = part,
            _ => return part,
        }
    }
    result
}

pub(crate) fn order(a: &Val, b: &Val) -> Result<Ordering, Fault> {
    partial_order(a, b).ok_or_else(|| match (a, b) {
        (Val::Double(nan), _) | (_, Val::Double(nan)) if nan.is_nan() => {
            Fault::error("NaN cannot be ordered")
        }
        _ => b.mismatch(a.type_name()),
    })
}

fn partial_order(a: &Val, b: &Val) -> Option<Ordering> {
    let float = |value: &Val| match *value {
        Val::Double(number) => Some(number),
        _ => value.whole().map(|number| number as f64),
    };
    match (a, b) {
        (Val::Bool(a), Val::Bool(b)) => Some(a.cmp(b)),
        (Val::String(a), Val::String(b)) => Some(str::cmp(a, b)),
        (Val::Bytes(a), Val::Bytes(b)) => Some(a.cmp(b)),
        (Val::Duration(a), Val::Duration(b)) => Some(a.cmp(b)),
        (Val::Timestamp(a), Val::Timestamp(b)) => Some(a.nanos_since(b).cmp(&0)),
        (Val::Double(_), _) | (_, Val::Double(_)) => float(a)?.partial_cmp(&float(b)?),
        _ => Some(a.whole()?.cmp(&b.whole()?)),
    }
}

/// `==` on JSON, with the work counted.
pub(crate) fn same_json(a: &Value, b: &Value, meter: &Meter) -> Result<bool, Fault> {
    fn weight(value: &Value) -> usize {
        size_of::<Value>()
            + match value {
                Value::String(text) => text.len(),
                Value::Array(items) => items.iter().map(weight).sum(),
                Value::Object(members) => members.values().map(weight).sum(),
                _ => 0,
            }
    }
    fn has_unknown(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.iter().any(has_unknown),
            Value::Object(members) => members.values().any(has_unknown),
            _ => super::is_unknown(value),
        }
    }
    meter.scan(weight(a))?;
    if has_unknown(a) {
        return Err(Fault::Unknown);
    }
    Ok(a == b)
}
