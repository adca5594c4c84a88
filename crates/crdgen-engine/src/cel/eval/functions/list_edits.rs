//! Functions that make a list from another: `sort`, `distinct`, `slice` and their kin.

use std::cmp::Ordering;

use super::Call;
use crate::cel::eval::value::List;
use crate::cel::eval::value::Val;
use crate::cel::eval::value::compare::{equal, order};
use crate::cel::eval::{Eval, Fault, Meter};
use crate::server_version::Feature;

fn items<'a>(call: &Call<'a, '_>, at: usize) -> Result<Vec<Val<'a>>, Fault> {
    let list = call.list(at)?;
    call.meter.allocate(list.len() * size_of::<Val>())?;
    list.iter().collect()
}

pub(crate) fn range<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let count = match usize::try_from(call.int(0)?.unwrap_or(0)) {
        Err(_) if call.target.has(Feature::CheckedRange) => {
            return Err(Fault::error("the size of `lists.range` is negative"));
        }
        count => count.unwrap_or(0),
    };
    call.meter
        .allocate(count.saturating_mul(size_of::<Val>()))?;
    Ok((0..count).map(Val::from).collect())
}

pub(crate) fn reverse<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(items(call, 0)?.into_iter().rev().collect())
}

pub(crate) fn slice<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let (list, start, end) = (
        call.list(0)?,
        call.int(1)?.unwrap_or(0),
        call.int(2)?.unwrap_or(0),
    );
    if start < 0 || start > end || end > list.len() as i64 {
        let length = list.len();
        return Err(Fault::Error(format!(
            "cannot slice({start}, {end}) a list of {length}"
        )));
    }
    call.meter
        .allocate((end - start) as usize * size_of::<Val>())?;
    (start..end)
        .filter_map(|index| list.get(index as usize))
        .collect()
}

pub(crate) fn flatten<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    fn append<'a>(
        list: &List<'a>,
        depth: u64,
        flat: &mut Vec<Val<'a>>,
        meter: &Meter,
    ) -> Result<(), Fault> {
        meter.allocate(list.len() * size_of::<Val>())?;
        for item in list.iter() {
            match item? {
                Val::List(inner) if depth > 0 => append(&inner, depth - 1, flat, meter)?,
                item => flat.push(item),
            }
        }
        Ok(())
    }
    let depth = u64::try_from(call.int(1)?.unwrap_or(1));
    let depth = depth.map_err(|_| Fault::error("the depth of `flatten` is negative"))?;
    let mut flat = Vec::new();
    append(call.list(0)?, depth, &mut flat, call.meter)?;
    Ok(flat.into_iter().collect())
}

pub(crate) fn distinct<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let mut kept = Vec::new();
    'items: for item in items(call, 0)? {
        for other in &kept {
            match equal(&item, other, call.meter) {
                Ok(true) => continue 'items,
                Err(fault) if fault.is_final() || fault == Fault::Unknown => return Err(fault),
                _ => {}
            }
        }
        kept.push(item);
    }
    Ok(kept.into_iter().collect())
}

/// `sort`, and what `sortBy` expands to. The last argument holds the keys.
pub(crate) fn sort<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let keys = items(call, call.args.len().saturating_sub(1))?;
    for key in &keys {
        if key.type_name() != keys[0].type_name() {
            return Err(Fault::error("the items to sort differ in type"));
        }
        // The server's order of NaN depends on its sorting algorithm.
        if matches!(key, Val::Double(number) if number.is_nan()) {
            return Err(Fault::unsupported("crdgen does not sort NaN"));
        }
        order(key, key)?;
    }
    let mut pairs: Vec<_> = keys.into_iter().zip(items(call, 0)?).collect();
    pairs.sort_by(|(a, _), (b, _)| order(a, b).unwrap_or(Ordering::Equal));
    Ok(pairs.into_iter().map(|(_, item)| item).collect())
}
