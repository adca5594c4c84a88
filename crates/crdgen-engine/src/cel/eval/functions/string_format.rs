//! `'%s of %d'.format([a, b])`.

use std::fmt::Write;

use super::Call;
use super::convert::to_string;
use super::strings::quote;
use crate::cel::eval::value::Val;
use crate::cel::eval::{Eval, Fault, Meter};
use crate::cel::format_string::{self, Piece};

const PRECISION: usize = 6;

pub(crate) fn format<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let mut values = call.list(1)?.iter();
    let mut text = String::new();
    for piece in format_string::pieces(call.text(0)?) {
        match piece.map_err(|error| Fault::Error(error.to_string()))? {
            Piece::Text(plain) => text += plain,
            Piece::Clause { verb, precision } => {
                let precision = precision
                    .map_or(Ok(PRECISION), |digits| {
                        u16::try_from(digits).map(usize::from)
                    })
                    .map_err(|_| Fault::error("the format's precision is too large"))?;
                let value = (values.next())
                    .ok_or_else(|| Fault::error("the format has too few values"))??;
                let printed = convert(verb, precision, &value, call.meter)?;
                call.meter.allocate(printed.len())?;
                text += &printed;
            }
        }
    }
    call.string(text)
}

fn convert(verb: char, precision: usize, value: &Val, meter: &Meter) -> Result<String, Fault> {
    let hex = |bytes: &[u8]| {
        bytes.iter().fold(String::new(), |mut text, byte| {
            _ = write!(text, "{byte:02x}");
            text
        })
    };
    let whole = match value {
        Val::Double(_) => None,
        _ => value.whole(),
    };
    let (sign, size) = (if whole < Some(0) { "-" } else { "" }, whole.map(i128::abs));
    Ok(match (verb, value, size) {
        ('s', Val::List(_) | Val::Map(_), _) => literal(value, meter)?,
        ('s', _, _) => to_string(value)?,
        ('d', _, Some(size)) => format!("{sign}{size}"),
        ('b', _, Some(size)) => format!("{sign}{size:b}"),
        ('o', _, Some(size)) => format!("{sign}{size:o}"),
        ('x', _, Some(size)) => format!("{sign}{size:x}"),
        ('b', Val::Bool(value), _) => u8::from(*value).to_string(),
        ('x', Val::String(text), _) => hex(text.as_bytes()),
        ('x', Val::Bytes(bytes), _) => hex(bytes),
        ('X', _, _) => convert('x', precision, value, meter)?.to_uppercase(),
        ('f' | 'e', Val::Zero, _) => decimal(verb, precision, 0.0),
        ('f' | 'e', Val::Double(number), _) => decimal(verb, precision, *number),
        ('f' | 'e', Val::String(text), _)
            if matches!(&**text, "NaN" | "Infinity" | "-Infinity") =>
        {
            decimal(verb, precision, text.parse().unwrap_or(f64::NAN))
        }
        _ => return Err(value.mismatch(&format!("a value for `%{verb}`"))),
    })
}

/// The server formats these in the en-US locale: `1,234.50`, `1.234500×10⁰³`.
fn decimal(verb: char, precision: usize, number: f64) -> String {
    let sign = if number < 0.0 { "-" } else { "" };
    let size = number.abs();
    if number.is_nan() {
        return "NaN".to_owned();
    } else if number.is_infinite() {
        return format!("{sign}∞");
    }
    if verb == 'e' {
        let text = format!("{size:.PRECISION$e}");
        let (digits, power) = text.split_once('e').unwrap_or_default();
        let minus = if power.starts_with('-') { "⁻" } else { "" };
        let power: String = (format!("{:0>2}", power.trim_start_matches('-')).bytes())
            .filter_map(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0')))
            .collect();
        // For `%e`, the server uses the precision as a minimum width.
        return format!("{:>precision$}", format!("{sign}{digits}×10{minus}{power}"));
    }
    let mut text = format!("{size:.precision$}");
    let point = text.find('.').unwrap_or(text.len());
    for at in (1..point).rev().filter(|at| (point - at) % 3 == 0) {
        text.insert(at, ',');
    }
    format!("{sign}{text}")
}

/// A value as it is printed inside a list or a map.
fn literal(value: &Val, meter: &Meter) -> Result<String, Fault> {
    let text = match value {
        Val::String(text) => quote(text),
        Val::Bytes(_) => format!("b{}", quote(&to_string(value)?)),
        Val::Double(number) if number.is_finite() => format!("{number:.PRECISION$}"),
        Val::Double(_) => quote(&to_string(value)?),
        Val::Duration(_) => format!("duration(\"{}\")", to_string(value)?),
        Val::Timestamp(_) => format!("timestamp(\"{}\")", to_string(value)?),
        Val::List(list) => {
            let items = list.iter().map(|item| literal(&item?, meter));
            format!("[{}]", items.collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        Val::Map(map) => {
            let mut entries = (map.entries())
                .map(|(key, value)| Ok([literal(&key, meter)?, literal(&value?, meter)?]))
                .collect::<Result<Vec<_>, Fault>>()?;
            entries.sort();
            let entries: Vec<_> = entries.iter().map(|entry| entry.join(":")).collect();
            format!("{{{}}}", entries.join(", "))
        }
        _ => to_string(value)?,
    };
    meter.allocate(text.len() + size_of::<String>())?;
    Ok(text)
}
