//! The functions on resource quantities, such as `500m` and `1.5Gi`.

use super::Call;
use crate::cel::eval::value::Val;
use crate::cel::eval::{Eval, Fault};
use crate::go::{Quantity, QuantityText};

pub(crate) fn is_quantity<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(QuantityText::parse(call.text(0)?).is_some().into())
}

pub(crate) fn to_quantity<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    wrap(call.parse("a quantity", |text| {
        Some(QuantityText::parse(text)?.value())
    })?)
}

pub(crate) fn sign<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::Int(quantity(call, 0)?.digits.signum() as i64))
}

pub(crate) fn is_integer<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(quantity(call, 0)?.integer().is_some().into())
}

pub(crate) fn as_integer<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let integer = quantity(call, 0)?.integer().map(Val::Int);
    integer.ok_or_else(|| Fault::error("the quantity is not written as an integer"))
}

pub(crate) fn as_approximate_float<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let Quantity { digits, power, .. } = quantity(call, 0)?;
    let scale: f64 = format!("1e{power}").parse().unwrap_or_default();
    Ok(Val::Double(digits as f64 * scale))
}

pub(crate) fn add<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    wrap(quantity(call, 0)?.add(quantity(call, 1)?, 1))
}

pub(crate) fn sub<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    wrap(quantity(call, 0)?.add(quantity(call, 1)?, -1))
}

fn quantity(call: &Call, at: usize) -> Result<Quantity, Fault> {
    match call.arg(at)? {
        Val::Quantity(quantity) => Ok(**quantity),
        Val::Int(number) => Ok(Quantity::new((*number).into(), 0, true)),
        _ => Err(call.no_overload()),
    }
}

fn wrap<'a>(quantity: Option<Quantity>) -> Eval<'a> {
    (quantity.map(|quantity| Val::Quantity(quantity.into())))
        .ok_or_else(|| Fault::unsupported("a quantity has more than crdgen's limit of 38 digits"))
}
