//! Arithmetic, comparison and membership.

use std::cmp::Ordering;

use super::{Call, time};
use crate::cel::ast::op;
use crate::cel::eval::value::Val::{self, Bytes, Double, Duration, Int, Timestamp, Uint};
use crate::cel::eval::value::compare::{equal, order};
use crate::cel::eval::{Eval, Fault};

pub(crate) fn equals<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(equal(call.arg(0)?, call.arg(1)?, call.meter)?.into())
}

pub(crate) fn not_equals<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match equal(call.arg(0)?, call.arg(1)?, call.meter) {
        // What the server cannot compare counts as different.
        Err(Fault::Error(_)) => Ok(true.into()),
        same => Ok((!same?).into()),
    }
}

pub(crate) fn less<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    compare(call, Ordering::is_lt)
}

pub(crate) fn less_equal<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    compare(call, Ordering::is_le)
}

pub(crate) fn greater<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    compare(call, Ordering::is_gt)
}

pub(crate) fn greater_equal<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    compare(call, Ordering::is_ge)
}

pub(crate) fn not<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match call.arg(0)? {
        Val::Bool(value) => Ok((!value).into()),
        _ => Err(call.no_overload()),
    }
}

pub(crate) fn is_in<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match &call.args[..] {
        [item, Val::List(list)] => Ok(list.contains(item, call.meter)?.into()),
        [key, Val::Map(map)] => Ok(map.find(key).transpose()?.is_some().into()),
        _ => Err(call.no_overload()),
    }
}

pub(crate) fn calculate<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    arithmetic(call, call.name, &call.args)
}

pub(crate) fn size<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    (call.arg(0)?.size().map(Val::from)).ok_or_else(|| call.no_overload())
}

fn compare<'a>(call: &Call, holds: fn(Ordering) -> bool) -> Eval<'a> {
    Ok(holds(order(call.arg(0)?, call.arg(1)?)?).into())
}

pub(crate) fn add<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match &mut call.args[..] {
        [Val::String(a), Val::String(b)] => {
            let joined = [&**a, &**b].concat();
            call.string(joined)
        }
        [Bytes(a), Bytes(b)] => Ok(Bytes([&**a, &**b].concat().into())),
        [Val::List(a), Val::List(b)] => Ok(Val::List(a.take().join(b, call.meter)?)),
        _ => arithmetic(call, op::ADD, &call.args),
    }
}

pub(super) fn arithmetic<'a>(call: &Call, operator: &str, operands: &[Val]) -> Eval<'a> {
    let result = match (operator, operands) {
        (op::DIVIDE | op::MODULO, [Int(_), Int(0)] | [Uint(_), Uint(0)]) => {
            return Err(Fault::error("division by zero"));
        }
        (op::ADD, [Int(a), Int(b)]) => a.checked_add(*b).map(Int),
        (op::ADD, [Uint(a), Uint(b)]) => a.checked_add(*b).map(Uint),
        (op::ADD, [Double(a), Double(b)]) => Some(Double(a + b)),
        (op::ADD, [Duration(a), Duration(b)]) => a.checked_add(*b).map(Duration),
        (op::ADD, [Timestamp(a), Duration(b)] | [Duration(b), Timestamp(a)]) => time::shift(a, *b),
        (op::SUBTRACT, [Int(a), Int(b)]) => a.checked_sub(*b).map(Int),
        (op::SUBTRACT, [Uint(a), Uint(b)]) => a.checked_sub(*b).map(Uint),
        (op::SUBTRACT, [Double(a), Double(b)]) => Some(Double(a - b)),
        (op::SUBTRACT, [Duration(a), Duration(b)]) => a.checked_sub(*b).map(Duration),
        (op::SUBTRACT, [Timestamp(a), Timestamp(b)]) => {
            a.nanos_since(b).try_into().ok().map(Duration)
        }
        (op::SUBTRACT, [Timestamp(a), Duration(b)]) => {
            b.checked_neg().and_then(|b| time::shift(a, b))
        }
        (op::MULTIPLY, [Int(a), Int(b)]) => a.checked_mul(*b).map(Int),
        (op::MULTIPLY, [Uint(a), Uint(b)]) => a.checked_mul(*b).map(Uint),
        (op::MULTIPLY, [Double(a), Double(b)]) => Some(Double(a * b)),
        (op::DIVIDE, [Int(a), Int(b)]) => a.checked_div(*b).map(Int),
        (op::DIVIDE, [Uint(a), Uint(b)]) => a.checked_div(*b).map(Uint),
        (op::DIVIDE, [Double(a), Double(b)]) => Some(Double(a / b)),
        (op::MODULO, [Int(a), Int(b)]) => a.checked_rem(*b).map(Int),
        (op::MODULO, [Uint(a), Uint(b)]) => a.checked_rem(*b).map(Uint),
        (op::NEGATE, [Int(a)]) => a.checked_neg().map(Int),
        (op::NEGATE, [Double(a)]) => Some(Double(-a)),
        (op::NEGATE, [Duration(a)]) => a.checked_neg().map(Duration),
        _ => return Err(call.no_overload()),
    };
    result.ok_or_else(Fault::overflow)
}

/// The step of `transformMap` and `transformMapEntry`.
pub(crate) fn insert<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let (map, entries) = match &mut call.args[..] {
        [Val::Map(map), key, value] => (map, vec![(key.clone(), Ok(value.clone()))]),
        [Val::Map(map), Val::Map(entries)] => (map, entries.entries().collect()),
        _ => return Err(call.no_overload()),
    };
    for (key, value) in entries {
        if !map.insert(key, value?, call.meter)? {
            return Err(Fault::error("two entries of a new map have the same key"));
        }
    }
    Ok(Val::Map(map.clone()))
}

/// The order of two quantities, or of two versions.
fn compare_opaque(call: &Call) -> Result<Ordering, Fault> {
    match &call.args[..] {
        [Val::Quantity(a), Val::Quantity(b)] => Ok(a.compare(b)),
        [Val::Semver(a), Val::Semver(b)] => Ok(a.cmp_precedence(b)),
        _ => Err(call.no_overload()),
    }
}

pub(crate) fn compare_to<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Int(compare_opaque(call)? as i64))
}

pub(crate) fn is_greater_than<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(compare_opaque(call)?.is_gt().into())
}

pub(crate) fn is_less_than<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(compare_opaque(call)?.is_lt().into())
}
