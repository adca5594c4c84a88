//! The paths that steps name, such as `.spec.ports[name].timeout`.

use std::fmt;

use serde_json::Value;

/// One part of a path.
#[derive(Clone, Debug)]
pub(crate) enum Segment {
    Field(String),
    /// Every item of a list, with the names of the fields that tell the items apart.
    Items(Vec<String>),
    /// Every value of a map.
    Values,
}

/// A list is the same list whichever keys a path gives it.
impl PartialEq for Segment {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Field(a), Self::Field(b)) => a == b,
            (Self::Items(_), Self::Items(_)) | (Self::Values, Self::Values) => true,
            _ => false,
        }
    }
}

impl Segment {
    pub(crate) fn is_field(&self) -> bool {
        matches!(self, Self::Field(_))
    }
}

/// Reads a path. The error says what to write.
pub(super) fn parse(text: &str) -> Result<Vec<Segment>, String> {
    let malformed = || {
        format!(
            "`{text}` is not a path: write it like `.spec.size`, `.spec.ports[name].port` or `.spec.pools{{}}.size`"
        )
    };
    let mut segments = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (segment, after) = first_segment(rest).ok_or_else(malformed)?;
        segments.push(segment);
        rest = after;
    }
    match segments.first() {
        Some(Segment::Field(name)) if matches!(&name[..], "apiVersion" | "kind" | "metadata") => {
            Err(format!("a step cannot change `{text}`: remove the step"))
        }
        Some(Segment::Field(_)) => Ok(segments),
        _ => Err(malformed()),
    }
}

fn first_segment(text: &str) -> Option<(Segment, &str)> {
    if let Some(rest) = text.strip_prefix("{}") {
        return Some((Segment::Values, rest));
    }
    if let Some(rest) = text.strip_prefix('.') {
        let (name, rest) = rest.split_at(rest.find(['.', '[', '{']).unwrap_or(rest.len()));
        return is_plain(name).then(|| (Segment::Field(name.to_owned()), rest));
    }
    let inside = text.strip_prefix('[')?;
    if inside.starts_with('"') {
        let mut names = serde_json::Deserializer::from_str(inside).into_iter();
        let name = names.next()?.ok()?;
        let rest = inside.get(names.byte_offset()..)?.strip_prefix(']')?;
        return Some((Segment::Field(name), rest));
    }
    let (keys, rest) = inside.split_once(']')?;
    let keys = Vec::from_iter(keys.split_terminator(',').map(|key| key.trim().to_owned()));
    let is_name = |key: &String| is_plain(key) && key.parse::<usize>().is_err();
    let are_names = keys.iter().all(is_name);
    are_names.then_some((Segment::Items(keys), rest))
}

fn is_plain(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-$".contains(c))
}

/// Writes a path as [`parse`] reads it.
pub(crate) fn show(path: &[Segment]) -> String {
    show_at(path, &[])
}

/// Writes a path with `positions` in the place of its first lists and maps.
pub(super) fn show_at(path: &[Segment], positions: &[Position]) -> String {
    let mut positions = positions.iter();
    let part = |segment: &Segment| match segment {
        Segment::Field(name) => member(name),
        Segment::Items(keys) => {
            (positions.next()).map_or_else(|| format!("[{}]", keys.join(",")), Position::to_string)
        }
        Segment::Values => (positions.next()).map_or_else(|| "{}".to_owned(), Position::to_string),
    };
    path.iter().map(part).collect()
}

/// `.name`, or `["a.b"]` for a name that needs quotes.
pub(super) fn member(name: &str) -> String {
    if is_plain(name) {
        format!(".{name}")
    } else {
        format!("[{}]", Value::from(name))
    }
}

/// Which item of a list, or which value of a map, a path has gone through.
#[derive(Clone)]
pub(super) enum Position {
    Index(usize),
    Key(String),
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Key(key) => f.write_str(&member(key)),
        }
    }
}
