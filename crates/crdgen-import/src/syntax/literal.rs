//! Strings, numbers and JSON as literals.

use serde_json::{Number, Value};

/// A string literal. It is a raw string if that saves escaping quotes or backslashes.
pub(crate) fn string(text: &str) -> String {
    let is_printable = text
        .chars()
        .all(|letter| letter == ' ' || letter.is_ascii_graphic());
    let hashes = ["", "#", "##"]
        .into_iter()
        .find(|hashes| !text.contains(&format!("\"{hashes}")));
    match hashes {
        Some(hashes) if is_printable && text.contains(['"', '\\']) => {
            format!("r{hashes}\"{text}\"{hashes}")
        }
        _ => format!("{text:?}"),
    }
}

/// A slice of string literals, such as `&["a", "b"]`.
pub(crate) fn strings(texts: &[String]) -> String {
    format!(
        "&[{}]",
        Vec::from_iter(texts.iter().map(|text| string(text))).join(", ")
    )
}

pub(crate) fn json(value: &Value) -> String {
    string(&value.to_string())
}

/// A number for a generic argument. Rust would take an integer there for an `i32`, so a larger one
/// gets the suffix `_i64`.
pub(crate) fn number(number: &Number) -> String {
    match number.as_i64() {
        Some(small) if i32::try_from(small).is_ok() => small.to_string(),
        Some(large) => format!("{large}_i64"),
        None => format!("{:?}", number.as_f64().unwrap_or_default()),
    }
}
