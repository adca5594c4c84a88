//! Conversions between types.

use super::{Call, time};
use crate::cel::eval::value::Val;
use crate::cel::eval::{Eval, Fault};
use crate::go::number::{format_g, parse_float};
use crate::go::time::{SECOND, Timestamp, parse_duration, parse_timestamp};

pub(crate) fn to_dyn<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    call.arg(0).cloned()
}

pub(crate) fn type_of<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::Type(call.arg(0)?.type_name()))
}

pub(crate) fn to_bool<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match call.arg(0)? {
        Val::Bool(value) => Ok(Val::Bool(*value)),
        _ => call.parse("a bool", |text| match text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true.into()),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false.into()),
            _ => None,
        }),
    }
}

pub(crate) fn string<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match call.arg(0)? {
        text @ Val::String(_) => Ok(text.clone()),
        Val::Null | Val::Type(_) => Err(call.no_overload()),
        other => call.string(to_string(other)?),
    }
}

pub(crate) fn bytes<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match call.arg(0)? {
        bytes @ Val::Bytes(_) => Ok(bytes.clone()),
        _ => Ok(Val::Bytes(call.text(0)?.as_bytes().into())),
    }
}

pub(crate) fn duration<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match *call.arg(0)? {
        Val::Duration(nanos) => Ok(Val::Duration(nanos)),
        _ => call.parse("a duration", parse_duration).map(Val::Duration),
    }
}

pub(crate) fn timestamp<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let time = match *call.arg(0)? {
        Val::Timestamp(time) => return Ok(Val::Timestamp(time)),
        Val::Int(seconds) => Timestamp::from_seconds(seconds),
        _ => call.parse("a timestamp", parse_timestamp)?,
    };
    time::in_range(time).ok_or_else(Fault::overflow)
}

pub(crate) fn int<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let number = match *call.arg(0)? {
        Val::Int(number) | Val::Duration(number) => Some(number),
        Val::Uint(number) => number.try_into().ok(),
        Val::Double(number) => (number.abs() < i64::MAX as f64).then_some(number as i64),
        Val::Timestamp(time) => Some(time.seconds()),
        _ => Some(call.parse("an int", |text| text.parse().ok())?),
    };
    number.map(Val::Int).ok_or_else(Fault::overflow)
}

pub(crate) fn uint<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let unsigned = |text: &str| (!text.starts_with('+')).then_some(text.parse().ok()?);
    let number = match *call.arg(0)? {
        Val::Uint(number) => Some(number),
        Val::Int(number) => number.try_into().ok(),
        Val::Double(number) => (0.0..u64::MAX as f64)
            .contains(&number)
            .then_some(number as u64),
        _ => Some(call.parse("a uint", unsigned)?),
    };
    number.map(Val::Uint).ok_or_else(Fault::overflow)
}

pub(crate) fn double<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::Double(match call.arg(0)? {
        Val::Double(number) => *number,
        Val::Int(number) => *number as f64,
        Val::Uint(number) => *number as f64,
        _ => call.parse("a double", parse_float)?,
    }))
}

pub(super) fn to_string(value: &Val) -> Result<String, Fault> {
    Ok(match value {
        Val::Null => "null".to_owned(),
        Val::Bool(value) => value.to_string(),
        Val::Int(number) => number.to_string(),
        Val::Zero => 0.to_string(),
        Val::Uint(number) => number.to_string(),
        Val::Double(number) => format_g(*number),
        Val::String(text) => text.to_string(),
        Val::Bytes(bytes) => (str::from_utf8(bytes).map(str::to_owned))
            .map_err(|_| Fault::error("the bytes are not UTF-8"))?,
        Val::Duration(nanos) => {
            let seconds = (nanos / SECOND) as f64 + (nanos % SECOND) as f64 / 1e9;
            format!("{seconds}s")
        }
        Val::Timestamp(time) => time.to_string(),
        Val::Type(name) => (*name).to_owned(),
        Val::Ip(ip) => ip.to_string(),
        Val::Cidr(cidr) => format!("{}/{}", cidr.address, cidr.length),
        other => return Err(other.mismatch("a value that has a text")),
    })
}
