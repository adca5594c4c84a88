//! What a YAML scalar means to kubectl, which reads most of YAML 1.1.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::go::number::format_g;
use crate::manifest::Cause;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::manifest) enum Typed {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
}

pub(super) struct Scalar<'t> {
    text: Cow<'t, str>,
    typed: Option<Typed>,
}

impl<'t> Scalar<'t> {
    pub(super) fn new(text: Cow<'t, str>, plain: bool, tag: Option<&str>) -> Result<Self, Cause> {
        let Some(name) = tag else {
            let typed = if plain { resolve(&text) } else { None };
            return Ok(Self { text, typed });
        };
        let mismatch = || Cause::Yaml(format!("the value does not fit its tag `!!{name}`"));
        let typed = match (name, resolve(&text)) {
            ("null", typed @ Some(Typed::Null))
            | ("bool", typed @ Some(Typed::Bool(_)))
            | ("int", typed @ Some(Typed::Int(_)))
            | ("float", typed @ Some(Typed::Int(_) | Typed::Float(_))) => typed,
            ("null" | "bool" | "int" | "float", _) => return Err(mismatch()),
            ("binary", _) => {
                let bytes = BASE64_STANDARD.decode(text.replace('\n', ""));
                let text = String::from_utf8_lossy(&bytes.map_err(|_| mismatch())?).into_owned();
                return Self::new(text.into(), false, None);
            }
            _ => None,
        };
        Ok(Self { text, typed })
    }

    /// Converts the scalar to JSON. kubectl goes through JSON text, so `1.0` becomes the integer 1.
    pub(super) fn into_value(self) -> Result<Value, Cause> {
        Ok(match self.typed {
            None => Value::String(self.text.into_owned()),
            Some(Typed::Null) => Value::Null,
            Some(Typed::Bool(value)) => value.into(),
            Some(Typed::Int(value)) => value.into(),
            Some(Typed::Float(value)) if !value.is_finite() => {
                return Err(Cause::NotFinite(self.text.into_owned()));
            }
            Some(Typed::Float(value)) => match value.to_string().parse::<i64>() {
                Ok(whole) => whole.into(),
                Err(_) => value.into(),
            },
        })
    }

    /// A key is read like a value and then written out, so the key `on` becomes `true`.
    pub(super) fn into_key(self) -> Result<String, Cause> {
        Ok(match self.typed {
            None => self.text.into_owned(),
            Some(Typed::Null) => return Err(Cause::Yaml("a key cannot be null".to_owned())),
            Some(Typed::Bool(value)) => value.to_string(),
            Some(Typed::Int(value)) => value.to_string(),
            Some(Typed::Float(value)) => float_key(value as f32),
        })
    }
}

/// Go's `%g`, with YAML's words for what is not a number.
fn float_key(value: f32) -> String {
    match format_g(value).as_str() {
        "+Inf" => ".inf",
        "-Inf" => "-.inf",
        "NaN" => ".nan",
        finite => finite,
    }
    .to_owned()
}

/// The null, boolean or number that unquoted `text` means, or `None` for a string.
pub(in crate::manifest) fn resolve(text: &str) -> Option<Typed> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Typed::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Typed::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Typed::Bool(false)
        }
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Typed::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Typed::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Typed::Float(f64::NAN),
        _ => match text.as_bytes() {
            [b'0'..=b'9' | b'+' | b'-', ..] | [b'.', b'0'..=b'9', ..] => {
                let digits = if text.contains('_') {
                    Cow::Owned(text.replace('_', ""))
                } else {
                    text.into()
                };
                integer(&digits).or_else(|| float(&digits))?
            }
            _ => return None,
        },
    })
}

fn integer(text: &str) -> Option<Typed> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let value = sign * i128::from(magnitude);
    Some(i64::try_from(value).map_or(Typed::Float(value as f64), Typed::Int))
}

/// Parses a float. A number that is too large gives `None`, and so stays a string.
fn float(text: &str) -> Option<Typed> {
    let value: f64 = text.parse().ok()?;
    value.is_finite().then_some(Typed::Float(value))
}
