//! Optional values. `or` and `orValue` are lazy, so the machine has those.

use super::Function;
use crate::cel::eval::Fault;
use crate::cel::eval::value::Val;

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "optional.of" => |call| Ok(Val::optional(Some(call.arg(0)?.clone()))),
        "optional.none" => |_| Ok(Val::Optional(None)),
        "optional.ofNonZeroValue" => |call| {
            Ok(Val::optional(
                Some(call.arg(0)?).filter(|value| !is_zero(value)).cloned(),
            ))
        },
        "hasValue" => |call| Ok(content(call.arg(0)?)?.is_some().into()),
        "value" => {
            |call| content(call.arg(0)?)?.ok_or_else(|| Fault::error("the optional has no value"))
        }
        "first" => |call| Ok(Val::optional(call.list(0)?.get(0).transpose()?)),
        "last" => |call| {
            let list = call.list(0)?;
            Ok(Val::optional(
                list.get(list.len().saturating_sub(1)).transpose()?,
            ))
        },
        "optional.unwrap" | "unwrapOpt" => |call| {
            let list = call.list(0)?;
            call.meter.allocate(list.len() * size_of::<Val>())?;
            (list.iter())
                .filter_map(|item| item.and_then(|item| content(&item)).transpose())
                .collect()
        },
        _ => return None,
    })
}

fn content<'a>(optional: &Val<'a>) -> Result<Option<Val<'a>>, Fault> {
    match optional {
        Val::Optional(value) => Ok(value.as_deref().cloned()),
        other => Err(Fault::not_a("an optional", other)),
    }
}

/// To the server, an empty list or map from the object is not a zero value.
fn is_zero(value: &Val) -> bool {
    const YEAR_ONE: i64 = -62_135_596_800;
    match value {
        Val::Null | Val::Bool(false) | Val::Duration(0) => true,
        Val::List(list) if list.is_typed() => false,
        Val::Map(map) if map.is_typed() => false,
        Val::Timestamp(time) => (time.timestamp(), time.timestamp_subsec_nanos()) == (YEAR_ONE, 0),
        _ => value.whole() == Some(0) || value.size() == Some(0),
    }
}
