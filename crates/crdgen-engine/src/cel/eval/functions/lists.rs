//! Functions on lists, and on lists taken as sets.

use std::cmp::Ordering;

use super::Call;
use super::operators::arithmetic;
use crate::cel::ast::op;
use crate::cel::eval::value::Val;
use crate::cel::eval::value::compare::{equal, order};
use crate::cel::eval::{Eval, Fault};

pub(crate) fn is_sorted<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let list = call.list(0)?;
    for (a, b) in list.iter().zip(list.iter().skip(1)) {
        if order(&a?, &b?) == Ok(Ordering::Greater) {
            return Ok(false.into());
        }
    }
    Ok(true.into())
}

pub(crate) fn sum<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let sum = (call.list(0)?.iter()).reduce(|a, b| arithmetic(call, op::ADD, &[a?, b?]));
    sum.unwrap_or(Ok(Val::Zero))
}

pub(crate) fn min<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    extreme(call, Ordering::Less)
}

pub(crate) fn max<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    extreme(call, Ordering::Greater)
}

/// Whether the list has the value. Any other receiver stands for a list of one item.
pub(crate) fn includes<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let is_included = match call.arg(0)? {
        Val::List(_) => !matches!(position(call)?, Val::Int(-1)),
        only => match equal(only, call.arg(1)?, call.meter) {
            Err(Fault::Error(_)) => false,
            same => same?,
        },
    };
    Ok(is_included.into())
}

pub(crate) fn sets_contains<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok((!any_membership(call, 1, 0, false)?).into())
}

pub(crate) fn sets_intersects<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(any_membership(call, 0, 1, true)?.into())
}

pub(crate) fn sets_equivalent<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok((!any_membership(call, 1, 0, false)? && !any_membership(call, 0, 1, false)?).into())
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

/// Whether the list at argument `items` has an item that is in the list at argument `set`. If `present`
/// is false, it looks for an item that is not in that list.
fn any_membership(call: &Call, items: usize, set: usize, present: bool) -> Result<bool, Fault> {
    let set = call.list(set)?;
    for item in call.list(items)?.iter() {
        if set.contains(&item?, call.meter)? == present {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Implements `indexOf` and `lastIndexOf`.
pub(super) fn position<'a>(call: &Call<'a, '_>) -> Eval<'a> {
    let wanted = call.arg(1)?;
    let mut found = None;
    for (index, item) in call.list(0)?.iter().enumerate() {
        match item.and_then(|item| equal(&item, wanted, call.meter)) {
            Ok(true) if call.name != "lastIndexOf" => return Ok(index.into()),
            Ok(true) => found = Some(index),
            Err(fault) if fault.is_final() || fault == Fault::Unknown => return Err(fault),
            _ => {}
        }
    }
    Ok(found.map_or(Val::Int(-1), Val::from))
}
