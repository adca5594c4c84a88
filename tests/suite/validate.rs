//! `validate`: its options, its output and its exit codes. `recorded.rs` has the verdicts.

use serde_json::json;

use crate::assert_has;
use crate::common::{Sandbox, widget, widgets};

const CACHE: &str = "apiVersion: kubedb.com/v1alpha2\nkind: Memcached\nmetadata:\n  name: a\nspec:\n  version: '1.6'\n";

#[test]
fn every_problem_is_shown_at_its_line() {
    let sandbox = Sandbox::new().file(
        "a.yaml",
        format!("{CACHE}  replicas: many\n  verison: x\n---\n{CACHE}"),
    );
    for output in ["text", "github", "json"] {
        insta::assert_snapshot!(
            output,
            sandbox
                .run(&["validate", "--bundled", "a.yaml", "-o", output])
                .exits(1)
                .stdout
        );
    }
}

#[test]
fn an_unknown_field_can_be_a_warning() {
    let sandbox = Sandbox::new().file("a.yaml", format!("{CACHE}  extra: 1\n"));
    sandbox.run(&["validate", "--bundled", "a.yaml"]).exits(1);
    let report = sandbox
        .run(&[
            "validate",
            "--bundled",
            "a.yaml",
            "--unknown-fields=warn",
            "-o=json",
        ])
        .exits(0)
        .json();
    assert_eq!(
        report["objects"][0]["stored"]["spec"],
        json!({"version": "1.6"})
    );
}

#[test]
fn a_rule_that_cannot_be_evaluated_is_a_warning() {
    let rules = json!([{"rule": "self.unheardOf()"}]);
    let crd = widgets(json!({"type": "string", "x-kubernetes-validations": rules}));
    let sandbox = Sandbox::new().file("crd.json", crd.to_string());
    let object = widget(json!("a")).to_string();
    let run = sandbox.pipe(&["validate", "-", "--crds=crd.json"], object);
    assert_has(&run.stdout, &["warning[not-evaluated]", "unheardOf"]);
}
