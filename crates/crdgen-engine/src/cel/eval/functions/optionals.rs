//! Optional values. `or` and `orValue` are lazy, so the interpreter evaluates those.

use super::Call;
use crate::cel::eval::value::Val;
use crate::cel::eval::{Eval, Fault};

pub(crate) fn of<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::optional(Some(call.arg(0)?.clone())))
}

pub(crate) fn none<'a>(_: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::Optional(None))
}

pub(crate) fn of_non_zero_value<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::optional(
        Some(call.arg(0)?).filter(|value| !is_zero(value)).cloned(),
    ))
}

pub(crate) fn has_value<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match call.arg(0)? {
        Val::Optional(value) => Ok(value.is_some().into()),
        other => Err(other.mismatch("an optional")),
    }
}

pub(crate) fn value<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    content(call.arg(0)?)?.ok_or_else(|| Fault::error("the optional has no value"))
}

pub(crate) fn first<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::optional(call.list(0)?.get(0).transpose()?))
}

pub(crate) fn last<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let list = call.list(0)?;
    Ok(Val::optional(
        list.get(list.len().saturating_sub(1)).transpose()?,
    ))
}

pub(crate) fn unwrap<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let list = call.list(0)?;
    call.meter.allocate(list.len() * size_of::<Val>())?;
    (list.iter())
        .filter_map(|item| item.and_then(|item| content(&item)).transpose())
        .collect()
}

fn content<'a>(optional: &Val<'a>) -> Result<Option<Val<'a>>, Fault> {
    match optional {
        Val::Optional(value) => value.as_deref().map(Val::taken_out).transpose(),
        other => Err(other.mismatch("an optional")),
    }
}

/// To the server, an empty list or map from the object is not a zero value.
fn is_zero(value: &Val) -> bool {
    match value {
        Val::Null | Val::Bool(false) | Val::Duration(0) => true,
        Val::List(list) if list.is_typed() => false,
        Val::Map(map) if map.is_typed() => false,
        Val::Timestamp(time) => time.is_zero(),
        _ => value.whole() == Some(0) || value.size() == Some(0),
    }
}
