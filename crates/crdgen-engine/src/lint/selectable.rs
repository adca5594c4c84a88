//! The fields that `--field-selector` may use.

use std::collections::HashSet;

use super::sink::{FindingSink, suggest};
use crate::model::{Crd, Finding, LintRule, Path, Schema, Step, Type, Version};
use crate::server_version::Feature;
use crate::{Target, cel};

const MAX_FIELDS: usize = 8;

pub(super) fn check(version: &Version, root: &Schema, sink: &mut FindingSink) {
    let list = sink.version_path().field("selectableFields");
    if !sink.target.has(Feature::SelectableFields) {
        if !version.selectable_fields.is_empty() {
            sink.in_manifest(dropped(list, sink.target));
        }
        return;
    }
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

fn dropped(at: Path, target: Target) -> Finding {
    let since = Feature::SelectableFields.since();
    let message = format!("`selectableFields` needs Kubernetes {since}; older servers drop it");
    Finding::new(LintRule::NeedsNewerServer, at, message).with_help(
        if target.has(Feature::SelectableFieldsKnown) {
            "select by labels there"
        } else {
            "select by labels there; the oldest also refuse it in kubectl's strict validation"
        },
    )
}

/// The server moves what all versions share to the top of the CRD, and then looks for the schema
/// beside the selectable fields. So either both must be shared, or neither.
pub(super) fn check_shared(crd: &Crd, findings: &mut Vec<Finding>, target: Target) {
    let mut lists = crd
        .versions
        .iter()
        .map(|version| &version.selectable_fields);
    let Some((index, list)) = lists.clone().enumerate().find(|(_, list)| !list.is_empty()) else {
        return;
    };
    let (message, help) = match (lists.all(|other| other == list), crd.shared_schema()) {
        _ if !target.has(Feature::SelectableFields) => return,
        (true, None) => (
            "the server refuses the same selectable fields in every version, unless the schemas are the same too",
            "make one version's list differ, if only in its order",
        ),
        (false, Some(_)) => (
            "the server refuses selectable fields that differ between versions, unless the schemas differ too",
            "give every version the same list, or make a schema differ, if only in a description",
        ),
        _ => return,
    };
    let at = Path::of(["spec", "versions"])
        .index(index)
        .field("selectableFields");
    findings.push(refusal(at, message).with_help(help));
}

fn refusal(at: Path, message: impl Into<String>) -> Finding {
    Finding::new(LintRule::InvalidSelectableField, at, message)
}

/// Why the path is refused, and what to do.
fn fault(text: &str, root: &Schema) -> Option<(String, String)> {
    let fault = |reason: &str, help: &str| Some((reason.to_owned(), help.to_owned()));
    let (Some(path), false) = (cel::dotted_path(text), text.is_empty()) else {
        let reason = "it is not a path of field names, each after a dot";
        return fault(reason, "write it as `.spec.color`, without brackets");
    };
    if path.starts_with(&Path::of(["metadata"])) {
        return fault(
            "it is in `metadata`",
            "remove it; the name and namespace always are selectable",
        );
    }
    let mut schema = root;
    for step in path.steps() {
        let Step::Field(name) = step else { continue };
        let child = if schema.properties.is_empty() {
            schema.values()
        } else {
            schema.properties.get(name)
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
