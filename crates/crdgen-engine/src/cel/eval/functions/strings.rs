//! Functions on strings, regular expressions included. Positions count characters.

use super::{Call, lists};
use crate::cel::eval::value::Val;
use crate::cel::eval::{Eval, Fault};
use crate::go::pattern::{self, PatternError};
use crate::server_version::Feature;

pub(crate) fn contains<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(call.text(0)?.contains(call.text(1)?).into())
}

pub(crate) fn starts_with<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(call.text(0)?.starts_with(call.text(1)?).into())
}

pub(crate) fn ends_with<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(call.text(0)?.ends_with(call.text(1)?).into())
}

pub(crate) fn matches<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let found = pattern::is_match(call.text(1)?, call.text(0)?);
    Ok(found.map_err(pattern_fault)?.into())
}

pub(crate) fn find<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let found = pattern::find_all(call.text(1)?, call.text(0)?, 1).map_err(pattern_fault)?;
    call.string(found.first().copied().unwrap_or(""))
}

pub(crate) fn find_all<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let found = pattern::find_all(call.text(1)?, call.text(0)?, limit(call.int(2)?));
    (found.map_err(pattern_fault)?.into_iter())
        .map(|text| call.string(text))
        .collect()
}

pub(crate) fn lower_ascii<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    call.string(call.text(0)?.to_ascii_lowercase())
}

pub(crate) fn upper_ascii<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    call.string(call.text(0)?.to_ascii_uppercase())
}

pub(crate) fn trim<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    call.string(call.text(0)?.trim())
}

pub(crate) fn char_at<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let rest = tail(call.text(0)?, call.int(1)?.unwrap_or(0))?;
    call.string(rest.chars().take(1).collect::<String>())
}

pub(crate) fn index_of<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match call.arg(0)? {
        Val::List(_) => lists::position(call),
        _ => position(call),
    }
}

pub(crate) fn to_quoted<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    call.string(quote(call.text(0)?))
}

fn pattern_fault(error: PatternError) -> Fault {
    match error {
        PatternError::Syntax(error) => Fault::Error(format!("invalid pattern: {error}")),
        PatternError::TooLarge => Fault::Unsupported(error.to_string()),
    }
}

/// A count that is absent or negative sets no limit.
fn limit(count: Option<i64>) -> usize {
    (count.and_then(|count| count.try_into().ok())).unwrap_or(usize::MAX)
}

/// The text from a character position on. The position may be the end of the text.
fn tail(text: &str, position: i64) -> Result<&str, Fault> {
    let mut starts = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    (usize::try_from(position).ok())
        .and_then(|position| text.get(starts.nth(position)?..))
        .ok_or_else(|| Fault::Error(format!("index out of range: {position}")))
}

pub(crate) fn substring<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let text = call.text(0)?;
    let from = tail(text, call.int(1)?.unwrap_or(0))?;
    let after = call.int(2)?.map_or(Ok(""), |end| tail(text, end))?;
    call.string((from.strip_suffix(after)).ok_or_else(|| Fault::error("invalid substring range"))?)
}

fn position<'a>(call: &Call) -> Eval<'a> {
    let (text, part, offset) = (call.text(0)?, call.text(1)?, call.int(2)?);
    let length = text.chars().count() as i64;
    let backwards = call.name == "lastIndexOf";
    let offset = offset.unwrap_or(if backwards { length - 1 } else { 0 });
    if part.is_empty() {
        let is_outside = call.args.len() == 3 && !(0..=length).contains(&offset);
        if is_outside && call.target.has(Feature::EmptyPartWithin) {
            return tail(text, offset.min(length)).map(|_| Val::Int(length));
        }
        return Ok(Val::Int(
            offset + i64::from(backwards && call.args.len() == 2),
        ));
    }
    let is_from_end_of_empty = backwards && text.is_empty() && call.args.len() == 2;
    if offset >= length || is_from_end_of_empty {
        let feature = if is_from_end_of_empty {
            Feature::LastIndexInEmpty
        } else {
            Feature::IndexPastEnd
        };
        let since = feature.since();
        return if call.target.has(feature) {
            Ok(Val::Int(-1))
        } else {
            Err(Fault::Error(format!(
                "index out of range: {offset}; from Kubernetes {since}, this gives -1"
            )))
        };
    }
    let rest = tail(text, offset)?;
    let start = text.len() - rest.len();
    let found = if backwards {
        let limit = (start + part.len()).min(text.len());
        let end = (0..=limit).rfind(|&end| text.is_char_boundary(end));
        text[..end.unwrap_or(0)].rfind(part)
    } else {
        rest.find(part).map(|at| start + at)
    };
    Ok(found.map_or(Val::Int(-1), |at| text[..at].chars().count().into()))
}

pub(crate) fn replace<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let (text, old, new) = (call.text(0)?, call.text(1)?, call.text(2)?);
    let count = text.matches(old).take(limit(call.int(3)?)).count();
    call.meter.allocate(count.saturating_mul(new.len()))?;
    call.string(text.replacen(old, new, count))
}

pub(crate) fn split<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let (text, separator, most) = (call.text(0)?, call.text(1)?, limit(call.int(2)?));
    if !separator.is_empty() {
        return text
            .splitn(most, separator)
            .map(|part| call.string(part))
            .collect();
    }
    let letters = text.char_indices().take(most).zip(1..);
    letters
        .map(|((at, letter), count)| {
            if count == most {
                call.string(&text[at..])
            } else {
                call.string(letter)
            }
        })
        .collect()
}

pub(crate) fn join<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let separator = if call.args.len() > 1 {
        call.text(1)?
    } else {
        ""
    };
    let mut joined = String::new();
    for (index, item) in call.list(0)?.iter().enumerate() {
        call.meter.scan(0)?;
        match item? {
            Val::String(text) => joined.extend([if index > 0 { separator } else { "" }, &text]),
            other => return Err(other.mismatch("string")),
        }
    }
    call.string(joined)
}

pub(super) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(letter) {
            Some(at) => quoted.extend(["\\", &"abfnrtv\\\""[at..=at]]),
            None => quoted.push(letter),
        }
    }
    quoted + "\""
}
