//! Named formats: `format.dns1123Label().validate(self)`.

use super::Call;
use crate::cel::eval::Eval;
use crate::cel::eval::value::Val;
use crate::go::NAMED_FORMATS;

fn format_named<'a>(name: &str) -> Option<Val<'a>> {
    NAMED_FORMATS
        .iter()
        .find(|format| format.name == name)
        .map(Val::Format)
}

pub(crate) fn validate<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match call.arg(0)? {
        Val::Format(format) => {
            let complaint = format.complaint(call.text(1)?);
            Ok(Val::optional(
                complaint.map(|text| Val::from_iter([text.into()])),
            ))
        }
        _ => Err(call.no_overload()),
    }
}

pub(crate) fn by_name<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::optional(format_named(call.text(0)?)))
}

pub(crate) fn constant<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    format_named(&call.name["format.".len()..]).ok_or_else(|| call.no_overload())
}
