//! Functions on lists, and on lists taken as sets.

use std::cmp::Ordering;

use super::operators::arithmetic;
use super::{Call, Function};
use crate::cel::ast::op;
use crate::cel::eval::compare::{equal, order};
use crate::cel::eval::value::Val;
use crate::cel::eval::{Eval, Fault};

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "isSorted" => |call| {
            let list = call.list(0)?;
            for (a, b) in list.iter().zip(list.iter().skip(1)) {
                if order(&a?, &b?) == Ok(Ordering::Greater) {
                    return Ok(false.into());
                }
            }
            Ok(true.into())
        },
        "sum" => |call| {
            let sum = (call.list(0)?.iter()).reduce(|a, b| arithmetic(call, op::ADD, &[a?, b?]));
            sum.unwrap_or(Ok(Val::Zero))
        },
        "min" => |call| extreme(call, Ordering::Less),
        "max" => |call| extreme(call, Ordering::Greater),
        "sets.contains" => |call| Ok((!any_is(call, 1, 0, false)?).into()),
        "sets.intersects" => |call| Ok(any_is(call, 0, 1, true)?.into()),
        "sets.equivalent" => {
            |call| Ok((!any_is(call, 1, 0, false)? && !any_is(call, 0, 1, false)?).into())
        }
        _ => return None,
    })
}

fn extreme<'a>(call: &Call<'a, '_>, better: Ordering) -> Eval<'a> {
    let best = call.list(0)?.iter().reduce(|best, next| {
        let (best, next) = (best?, next?);
        Ok(if order(&next, &best) == Ok(better) {
            next
        } else {
            best
        })
    });
    best.unwrap_or_else(|| Err(Fault::Error(format!("an empty list has no {}", call.name))))
}

/// Whether any item of the argument `items` is, or is not, `present` in the argument `set`.
fn any_is(call: &Call, items: usize, set: usize, present: bool) -> Result<bool, Fault> {
    let set = call.list(set)?;
    for item in call.list(items)?.iter() {
        if set.contains(&item?, call.meter)? == present {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `indexOf` and `lastIndexOf`.
pub(super) fn position<'a>(call: &Call<'a, '_>) -> Eval<'a> {
    let wanted = call.arg(1)?;
    let mut found = None;
    for (index, item) in call.list(0)?.iter().enumerate() {
        match item.and_then(|item| equal(&item, wanted, call.meter)) {
            Ok(true) if call.name == "indexOf" => return Ok(index.into()),
            Ok(true) => found = Some(index),
            Err(fault) if fault.is_final() => return Err(fault),
            _ => {}
        }
    }
    Ok(found.map_or(Val::Int(-1), Val::from))
}
