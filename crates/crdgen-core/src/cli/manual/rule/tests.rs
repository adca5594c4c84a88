use crdgen_engine::{Crds, Finding, Target};
use serde_json::json;

use super::*;

const BEFORE: usize = 0;
const AFTER: usize = 1;

/// A JSON merge patch.
fn merge(into: &mut Value, patch: &Value) {
    match (into.as_object_mut(), patch) {
        (Some(members), Value::Object(patch)) => {
            for (key, value) in patch {
                match value {
                    Value::Null => drop(members.remove(key)),
                    _ => merge(members.entry(key).or_insert(Value::Null), value),
                }
            }
        }
        _ => *into = patch.clone(),
    }
}

fn part<'e>(example: &'e Value, name: &str, side: usize) -> Option<&'e Value> {
    example.get(name).map(|part| part.get(side).unwrap_or(part))
}

fn crds(example: &Value, side: usize) -> Crds {
    let size = json!({"type": "object", "properties": {"size": {"type": "integer"}}});
    let mut root = json!({"type": "object", "properties": {"spec": part(example, "spec", side).unwrap_or(&size)}});
    let patch = |value: &mut Value, name| {
        part(example, name, side)
            .into_iter()
            .for_each(|patch| merge(value, patch))
    };
    patch(&mut root, "root");
    let schema = json!({"openAPIV3Schema": root});
    let mut version = json!({"name": "v1", "served": true, "storage": true, "schema": schema});
    patch(&mut version, "version");
    let mut crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "widgets.example.com"},
        "spec": {"group": "example.com", "names": {"kind": "Widget", "plural": "widgets"}, "scope": "Namespaced", "versions": [version]},
    });
    patch(&mut crd, "crd");
    if example.get("version").is_none() {
        for version in crd["spec"]["versions"].as_array_mut().unwrap() {
            version
                .as_object_mut()
                .unwrap()
                .entry("schema")
                .or_insert(schema.clone());
        }
    }
    let target = example["kubernetes"]
        .as_str()
        .map_or(Target::default(), |text| text.parse().unwrap());
    Crds::parse("example", &crd.to_string())
        .unwrap()
        .with_target(target)
}

/// Every id must have an example, and `is_right` holds for each that can be run.
fn assert_examples<R: Keyword>(command: &str, is_right: impl Fn(&str, &Value) -> bool) {
    let is_wrong = |id: &&str| match &EXAMPLES[command][id] {
        Value::Null => true,
        example => example.get("rust").or(example.get("text")).is_none() && !is_right(id, example),
    };
    assert_eq!(
        Vec::from_iter(R::ALL.iter().map(|rule| rule.as_str()).filter(is_wrong)),
        [""; 0]
    );
}

fn is_mended(id: &str, [before, after]: [Vec<Finding>; 2]) -> bool {
    before.iter().any(|found| found.rule() == id)
        && !after
            .iter()
            .any(|found| found.rule() == id || found.is_error())
}

#[test]
fn each_lint_example_raises_its_rule_before_and_not_after() {
    assert_examples::<LintRule>("lint", |id, example| {
        let lint = |crds: Crds| [crds.lint(), crds.definitions()[0].conventions()].concat();
        is_mended(id, [BEFORE, AFTER].map(|side| lint(crds(example, side))))
    });
}

#[test]
fn each_validate_example_raises_its_rule_before_and_not_after() {
    assert_examples::<ObjectRule>("validate", |id, example| {
        let validate = |side| {
            let mut object = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}});
            merge(&mut object, &example["object"][side]);
            crds(example, side).validate(&object).findings
        };
        is_mended(id, [BEFORE, AFTER].map(validate))
    });
}

#[test]
fn each_diff_example_is_a_change_of_its_kind() {
    assert_examples::<ChangeKind>("diff", |id, example| {
        crds(example, BEFORE)
            .diff(&crds(example, AFTER))
            .iter()
            .any(|change| change.rule.as_str() == id)
    });
}
