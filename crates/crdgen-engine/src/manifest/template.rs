//! Recognises an unrendered template, such as a file of a Helm chart.

use super::{Cause, Document, Error};
use crate::model::{Location, Path};

/// Finds `{{` in the `apiVersion`, kind, name or namespace, which shows that valid YAML is a
/// template.
pub(super) fn in_identity(document: &Document) -> Option<Location> {
    let value = &document.value;
    let fields: [&[&str]; 4] = [
        &["apiVersion"],
        &["kind"],
        &["metadata", "name"],
        &["metadata", "namespace"],
    ];
    let field = fields.into_iter().find(|field| {
        let text = field
            .iter()
            .fold(value, |value, name| &value[name])
            .as_str();
        text.is_some_and(|text| text.contains("{{"))
    })?;
    Some(document.locate(&Path::of(field.iter().copied())).unquoted())
}

/// Finds a `{{ .. }}` on the line of a syntax error, or at the start of a line next to the error.
pub(super) fn near_error(error: &Error, part: &Location) -> Option<Location> {
    let (Cause::Yaml(_) | Cause::Json(_), Some(place)) = (&error.cause, &error.location) else {
        return None;
    };
    let mut offset = 0;
    for (line, text) in (part.line..=place.line + 1).zip(part.text().split_inclusive('\n')) {
        let near =
            line == place.line || line + 1 >= place.line && text.trim_start().starts_with("{{");
        if let Some((start, length)) = near.then(|| template_action(text)).flatten() {
            return Some(part.skip(offset + start).take(length));
        }
        offset += text.len();
    }
    None
}

/// The start and length of the first `{{ ... }}` in `line`.
fn template_action(line: &str) -> Option<(usize, usize)> {
    let start = line.find("{{")?;
    Some((start, line[start..].find("}}").map_or(2, |end| end + 2)))
}
