//! Keys that hold Go's zero value. The server does not store them, so a GitOps tool that compares
//! the manifest with the cluster never sees the two agree.

use serde_json::Value;

use crate::model::{Finding, LintRule, Path, Step};

/// The keys that the server leaves out when they are false, zero or empty.
const OMITTED: [&str; 22] = [
    "additionalPrinterColumns",
    "allOf",
    "anyOf",
    "categories",
    "deprecated",
    "description",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "nullable",
    "oneOf",
    "pattern",
    "preserveUnknownFields",
    "priority",
    "required",
    "selectableFields",
    "shortNames",
    "uniqueItems",
    "x-kubernetes-embedded-resource",
    "x-kubernetes-int-or-string",
    "x-kubernetes-validations",
];

/// Reports all the dropped keys of a CRD's manifest in one finding.
pub(crate) fn check(manifest: &Value) -> Option<Finding> {
    let mut found = Vec::new();
    find(&manifest["spec"], &mut vec![Key::Name("spec")], &mut found);
    let ((path, value), others) = found.split_first()?;
    let Some(Step::Field(key)) = path.steps().last() else {
        return None;
    };
    let others = match others.len() {
        0 => String::new(),
        count => format!(", and {count} more like it"),
    };
    let message =
        format!("the server drops `{key}: {value}`{others}; GitOps tools see that as drift");
    Some(
        Finding::new(LintRule::DroppedKey, path.clone(), message)
            .with_help("remove the key, which means the same"),
    )
}

/// A step that borrows its name, since few ever end up in a path.
enum Key<'v> {
    Name(&'v str),
    Index(usize),
}

fn find<'v>(value: &'v Value, at: &mut Vec<Key<'v>>, found: &mut Vec<(Path, &'v Value)>) {
    let members = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, member)| (Key::Name(name), member));
    let items = value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(index, item)| (Key::Index(index), item));
    // An odd number of `properties` in a row leads to the names of fields.
    let has_keywords = at
        .iter()
        .rev()
        .take_while(|key| matches!(key, Key::Name("properties")))
        .count()
        % 2
        == 0;
    for (key, child) in members.chain(items) {
        let keyword = match key {
            Key::Name(name) if has_keywords => name,
            _ => "",
        };
        at.push(key);
        if is_zero(child) && OMITTED.contains(&keyword) {
            let step = |key: &Key| match *key {
                Key::Name(name) => Step::Field(name.to_owned()),
                Key::Index(index) => Step::Index(index),
            };
            found.push((at.iter().map(step).collect(), child));
        } else if !matches!(keyword, "default" | "enum" | "example") {
            find(child, at, found);
        }
        at.pop();
    }
}

fn is_zero(value: &Value) -> bool {
    *value == false || *value == 0 || *value == "" || value.as_array().is_some_and(Vec::is_empty)
}
