//! A rule's entry in the manual, with an example before and after.

use std::sync::LazyLock;

use crdgen_engine::diff::ChangeKind;
use crdgen_engine::manifest::{read_bytes, to_yaml};
use crdgen_engine::model::{Consequence, FileName, Keyword, LintRule, Manual, ObjectRule};
use serde_json::Value;

use super::indented;

/// The examples, keyed by command and then by rule id. `examples.yaml` explains their form.
static EXAMPLES: LazyLock<Value> = LazyLock::new(|| {
    let bytes = include_bytes!("examples.yaml").into();
    let mut documents = read_bytes(FileName::new("examples.yaml"), bytes).documents;
    documents.swap_remove(0).value
});

/// Each key that an example may have, with the heading under which it is shown.
const PARTS: [(&str, &str); 7] = [
    ("spec", "the schema of `.spec`"),
    ("root", "the version's schema"),
    ("version", "the version"),
    ("crd", "the CRD"),
    ("object", "the object"),
    ("rust", "the Rust source"),
    ("text", "short"),
];

pub(crate) fn ids() -> impl Iterator<Item = &'static str> {
    let lint = LintRule::ALL.iter().map(|rule| rule.as_str());
    lint.chain(ObjectRule::ALL.iter().map(|rule| rule.as_str()))
        .chain(ChangeKind::ALL.iter().map(|kind| kind.as_str()))
}

/// The manual of every rule with this id, or `None` if there is no such rule.
pub(crate) fn rule(id: &str) -> Option<String> {
    let entries = [
        LintRule::parse(id).map(|rule| ("lint", manual(rule.manual()))),
        ObjectRule::parse(id).map(|rule| ("validate", manual(rule.manual()))),
        ChangeKind::parse(id).map(|kind| ("diff", change(kind))),
    ];
    let entry = |(command, text): (&str, String)| {
        format!(
            "{id}, from `crdgen {command}`\n\n{text}{}",
            example(&EXAMPLES[command][id])
        )
    };
    let entries = Vec::from_iter(entries.into_iter().flatten().map(entry));
    (!entries.is_empty()).then(|| entries.join("\n"))
}

fn manual(manual: Manual) -> String {
    let level = match manual.consequence {
        Consequence::Refusal => "An error: the API server refuses it",
        Consequence::RegistryError => "An error: nothing can be generated",
        Consequence::Warning => "A warning: the API server accepts it",
        Consequence::Convention => "A warning, only with `--conventions`",
    };
    let Manual { problem, fix, .. } = manual;
    format!("{level}.\nProblem: {problem}.\nFix: {fix}.\n")
}

fn change(kind: ChangeKind) -> String {
    let [compatible, otherwise] = kind.manual();
    let mut text = match (compatible, otherwise) {
        ("", _) => format!("Severity: {otherwise}.\n"),
        (_, "") => format!("Compatible: {compatible}.\n"),
        _ => format!("Compatible: {compatible}.\nOtherwise: {otherwise}.\n"),
    };
    if otherwise.contains("review") {
        text += "It is breaking whenever crdgen finds an object that it breaks.\n";
    }
    text
}

fn example(example: &Value) -> String {
    let shown =
        |value: &Value| indented(&value.as_str().map_or_else(|| to_yaml(value), str::to_owned));
    let mut text = String::new();
    for (part, heading) in PARTS {
        text += &match &example[part] {
            Value::Null => continue,
            Value::Array(sides) => (["Before", "After"].iter().zip(sides))
                .map(|(side, value)| format!("\n{side}, in {heading}:\n\n{}", shown(value)))
                .collect(),
            given => format!("\nWith this in {heading}:\n\n{}", shown(given)),
        };
    }
    text
}

#[cfg(test)]
mod tests;
