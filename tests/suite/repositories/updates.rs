//! `--old`: which object an update replaces.

use serde_json::json;

use super::{HEAD, findings, inputs, validate};
use crate::assert_has;
use crate::common::{Sandbox, widgets};

#[test]
fn an_error_that_ratcheting_excuses_is_a_warning() {
    let sandbox = inputs().file("a.yaml", format!("{HEAD}spec: {{size: 101}}"));
    let run = validate(&sandbox, &["a.yaml", "--old=a.yaml", "-o=json"]).exits(0);
    assert_eq!(findings(&run), ["ratcheted .spec.size"]);
}

fn immutable_class() -> Sandbox {
    let class =
        json!({"type": "string", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]});
    let crd = widgets(json!({"type": "object", "properties": {"class": class}}));
    Sandbox::new().file("widget-crd.yaml", crd.to_string())
}

fn of_class(class: &str) -> String {
    format!("{HEAD}spec: {{class: {class}}}")
}

#[test]
fn namesakes_are_paired_with_the_old_object_in_the_same_folder() {
    let mut sandbox = immutable_class();
    for (file, class) in [("w", "a"), ("prod/w", "b"), ("staging/w", "c")] {
        for top in ["old", "apps"] {
            sandbox = sandbox.file(&format!("{top}/{file}.yaml"), of_class(class));
        }
    }
    for new in ["apps", "./apps/prod"] {
        let run = validate(&sandbox, &[new, "--old=old"]).exits(0);
        assert_has(&run.stdout, &[": no problems"]);
    }
    let sandbox = sandbox.file("apps/prod/w.yaml", of_class("c"));
    assert_has(
        &validate(&sandbox, &["apps", "--old=old"]).exits(1).stdout,
        &[
            "self == oldSelf",
            "apps/prod/w.yaml",
            "3 objects: 1 error\n",
        ],
    );
}

#[test]
fn a_pairing_that_could_be_another_is_a_warning() {
    let sandbox = immutable_class()
        .file("old/a.yaml", of_class("a"))
        .file("old/deeper/b.yaml", of_class("b"))
        .file("new.yaml", of_class("b"));
    assert_has(
        &validate(&sandbox, &["new.yaml", "--old=old"])
            .exits(0)
            .stdout,
        &[
            "warning[not-evaluated]",
            "in old/deeper/b.yaml, and not of its namesake in old/a.yaml",
        ],
    );
}

#[test]
fn a_whole_object_does_not_replace_an_old_patch() {
    let sandbox = immutable_class()
        .file("old/base.yaml", of_class("a"))
        .file("old/patch.yaml", format!("{HEAD}spec: {{}}"))
        .file("old/kustomization.yaml", "patches: [{path: patch.yaml}]")
        .file("new.yaml", of_class("b"));
    let run = validate(&sandbox, &["new.yaml", "--old=old", "-o=json"]).exits(1);
    assert_eq!(findings(&run), ["rule .spec.class"]);
}

#[test]
fn an_unchanged_patch_keeps_its_ratcheting() {
    let mut sandbox = inputs();
    for top in ["old", "new"] {
        sandbox = sandbox
            .file(
                &format!("{top}/base.yaml"),
                format!("{HEAD}spec: {{size: 1}}"),
            )
            .file(
                &format!("{top}/patch.yaml"),
                format!("{HEAD}spec: {{size: 101}}"),
            )
            .file(
                &format!("{top}/kustomization.yaml"),
                "patches: [{path: patch.yaml}]",
            );
    }
    let run = validate(&sandbox, &["new", "--old=old", "-o=json"]).exits(0);
    assert_eq!(findings(&run), ["ratcheted .spec.size"]);
}
