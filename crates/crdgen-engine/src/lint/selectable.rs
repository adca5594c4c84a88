//! The fields that `--field-selector` may use.

use std::collections::HashSet;

use super::sink::{FindingSink, suggest};
use crate::model::{Crd, Finding, LintRule, Path, Schema, Type, Version};

const MAX_FIELDS: usize = 8;

pub(super) fn check(version: &Version, root: &Schema, sink: &mut FindingSink) {
    let list = sink.version_path().field("selectableFields");
    let mut seen = HashSet::new();
    for (index, field) in version.selectable_fields.iter().enumerate() {
        let text = &field.json_path;
        let repeat =
            (!seen.insert(text)).then(|| ("it is listed twice".into(), "remove one".into()));
        if let Some((reason, help)) = fault(text, root).or(repeat) {
            let at = list.index(index).field("jsonPath");
            let message = format!("`{text}` cannot be a selectable field: {reason}");
            sink.in_manifest(refusal(at, message).with_help(help));
        }
    }
    if seen.len() > MAX_FIELDS {
        let message = format!(
            "{} fields are selectable, but at most {MAX_FIELDS} may be",
            seen.len()
        );
        sink.in_manifest(refusal(list, message).with_help("use labels for the others"));
    }
}

/// The server folds what all versions share into one copy, and then looks for one schema too.
pub(super) fn check_shared(crd: &Crd, findings: &mut Vec<Finding>) {
    let [first, others @ ..] = crd.versions.as_slice() else {
        return;
    };
    if !first.selectable_fields.is_empty()
        && (others.iter()).all(|other| other.selectable_fields == first.selectable_fields)
        && others.iter().any(|other| other.schema != first.schema)
    {
        let at = Path::of(["spec", "versions"])
            .index(0)
            .field("selectableFields");
        let message = "the server refuses the same selectable fields in every version, unless the \
                       schemas are the same too";
        let help = "make one version's list differ, if only in its order";
        findings.push(refusal(at, message).with_help(help));
    }
}

fn refusal(at: Path, message: impl Into<String>) -> Finding {
    Finding::new(LintRule::InvalidSelectableField, at, message)
}

/// Why the path is refused, and what to do.
fn fault(text: &str, root: &Schema) -> Option<(String, String)> {
    let fault = |reason: &str, help: &str| Some((reason.to_owned(), help.to_owned()));
    let Some(names) = split(text) else {
        let reason = "it is not a path of field names, each after a dot";
        return fault(reason, "write it as `.spec.color`, without brackets");
    };
    if names.first() == Some(&"metadata") {
        return fault(
            "it is in `metadata`",
            "remove it; the name and namespace always are selectable",
        );
    }
    let mut schema = root;
    for name in names {
        let child = match schema.properties.is_empty() {
            true => schema.values(),
            false => schema.properties.get(name),
        };
        let Some(child) = child else {
            let known = schema.properties.keys().map(String::as_str);
            let help = suggest(name, known, "name a declared field that is in no list");
            return Some((format!("the schema has no field `{name}` there"), help));
        };
        schema = child;
    }
    match schema.ty {
        Some(Type::String | Type::Integer | Type::Boolean) => None,
        _ => fault(
            "it is not a string, an integer or a boolean",
            "choose another field",
        ),
    }
}

/// The server takes whatever token follows a dot as a name: a delimiter, or text in single quotes
/// with its quotes.
fn split(mut text: &str) -> Option<Vec<&str>> {
    let mut names = Vec::new();
    while !text.is_empty() || names.is_empty() {
        text = text.strip_prefix('.').filter(|rest| !rest.is_empty())?;
        let end = if text.starts_with('\'') {
            let closes = |pair: &[u8]| pair[0] != b'\\' && pair[1] == b'\'';
            text.as_bytes().windows(2).position(closes).map(|at| at + 2)
        } else {
            text.find(['.', '[', ']']).map(|at| at.max(1))
        };
        let name;
        (name, text) = text.split_at(end.unwrap_or(text.len()));
        names.push(name);
    }
    Some(names)
}
