//! The JSONPaths of columns and of the scale subresource, followed through a schema.

use super::sink::suggest;
use crate::model::{Additional, OBJECT_META, Path, Schema, Step, Type, object_meta_fields};

pub(super) enum Destination {
    Field(Type),
    IntOrString,
    /// The schema does not say.
    Unknown,
    /// No object has a value there, for this reason.
    Nothing {
        reason: String,
        help: String,
    },
}

/// Parses a path as far as it names fields and items. `Err` says what is wrong with the path.
/// `Ok(None)` means that the path is too general to follow, such as `..name`.
pub(super) fn parse(text: &str) -> Result<Option<Path>, &'static str> {
    let mut path = Path::root();
    let mut rest = text.trim_end();
    while !rest.is_empty() {
        if rest.starts_with("..") {
            return Ok(None);
        } else if let Some(after) = rest.strip_prefix('.') {
            let name;
            (name, rest) = take_name(after);
            match name.as_str() {
                "*" => return Ok(None),
                "" => {}
                _ => path.push(Step::Field(name)),
            }
        } else if let Some(after) = rest.strip_prefix('[') {
            let end = if after.starts_with("?(") {
                after.find(")]").map(|end| end + 1)
            } else {
                after.find(']')
            };
            let inside = &after[..end.ok_or("a `[` is never closed")?];
            rest = &after[inside.len() + 1..];
            let quoted = inside.strip_prefix('\'').and_then(|s| s.strip_suffix('\''));
            match quoted {
                Some(names) if names.contains('\'') => return Ok(None),
                // Quotes do not protect a dot.
                Some(name) => match parse(&format!(".{}", name.replace('[', "")))? {
                    Some(inner) => path = path.join(&inner),
                    None => return Ok(None),
                },
                None if inside.starts_with("?(") || is_index(inside) => path.push(Step::Items),
                None => {
                    return Err("`[...]` takes an index, `*`, a filter or a name in single quotes");
                }
            }
        } else {
            return Ok(None);
        }
    }
    Ok(Some(path))
}

fn is_index(text: &str) -> bool {
    text == "*" || (text.chars()).all(|c| c.is_ascii_digit() || "-:, ".contains(c))
}

/// A backslash makes the next character part of the name.
fn take_name(text: &str) -> (String, &str) {
    let mut name = String::new();
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => name.extend(chars.next().map(|(_, c)| c)),
            _ if c.is_whitespace() || ".,[]$@{}".contains(c) => return (name, &text[at..]),
            _ => name.push(c),
        }
    }
    (name, "")
}

pub(super) fn follow(root: &Schema, path: &Path) -> Destination {
    let mut schema = root;
    let mut keeps_unknown = false;
    for (depth, step) in path.steps().iter().enumerate() {
        if let (true, Step::Field(name)) = (depth == 0 || schema.embedded_resource, step) {
            match (name.as_str(), &path.steps()[depth + 1..]) {
                ("metadata", rest) => return follow_metadata(rest),
                ("apiVersion" | "kind", []) => return Destination::Field(Type::String),
                _ => {}
            }
        }
        keeps_unknown |= schema.preserve_unknown_fields
            || schema.additional_properties == Some(Additional::Allowed(true));
        let child = match step {
            // `[*]` also lists a map's values, though only the first is shown.
            Step::Items => schema.items.as_deref().or(schema.values()),
            step => schema.child(step),
        };
        match child {
            Some(child) => schema = child,
            None if keeps_unknown && !schema.is(Type::Array) => return Destination::Unknown,
            None => {
                return dead_end(
                    schema,
                    path.steps()[..depth].iter().cloned().collect(),
                    step,
                );
            }
        }
        keeps_unknown &= *step == Step::Items;
    }
    match schema.ty {
        _ if schema.int_or_string => Destination::IntOrString,
        Some(ty) => Destination::Field(ty),
        None => Destination::Unknown,
    }
}

fn dead_end(schema: &Schema, at: Path, step: &Step) -> Destination {
    let (reason, help) = match step {
        Step::Field(_) if schema.is(Type::Array) => (
            format!("`{at}` is a list"),
            "pick an item, with `[0]` or a filter such as `[?(@.type==\"Ready\")]`".to_owned(),
        ),
        Step::Field(name) => {
            let names = schema.properties.keys().map(String::as_str);
            let help = suggest(
                name,
                names,
                "name a field of the schema, as it is serialized",
            );
            match at.steps() {
                [] => (format!("the root has no field `{name}`"), help),
                _ => (format!("`{at}` has no field `{name}`"), help),
            }
        }
        _ => (
            format!("`{at}` is not a list"),
            "remove the `[...]`".to_owned(),
        ),
    };
    Destination::Nothing { reason, help }
}

fn follow_metadata(steps: &[Step]) -> Destination {
    let [Step::Field(name), rest @ ..] = steps else {
        return Destination::Unknown;
    };
    let field = OBJECT_META.iter().find(|(known, _)| known == name);
    match (field.map(|(_, ty)| ty.json_type()), rest) {
        (Some(ty), []) => Destination::Field(ty),
        (Some(Type::Object), [_]) => Destination::Field(Type::String),
        (Some(Type::Object), _) => Destination::Nothing {
            reason: format!("`.metadata.{name}` holds only strings"),
            help: r"write each dot in a key as `\.`".to_owned(),
        },
        (Some(_), _) => Destination::Unknown,
        (None, _) => Destination::Nothing {
            reason: format!("`.metadata` has no field `{name}`"),
            help: suggest(name, object_meta_fields(), "name a field of ObjectMeta"),
        },
    }
}
