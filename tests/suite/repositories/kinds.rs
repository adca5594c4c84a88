//! Which documents are checked, which are skipped, and which are mistakes.

use serde_json::json;

use super::{CRDS, HEAD, findings, inputs, validate};
use crate::assert_has;

fn typed(api_version: &str, kind: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n")
}

#[test]
fn built_in_kinds_are_skipped_and_named_without_a_flag() {
    let objects = [
        typed("v1", "Secret"),
        typed("apps/v1", "Deployment"),
        typed("policy/v1", "Eviction"),
        typed("resource.k8s.io/v1alpha2", "ResourceClass"),
        typed("scheduling.k8s.io/v1beta1", "PodGroup"),
    ];
    let run = inputs().pipe(&["validate", "-", CRDS, "-o=json"], objects.join("---\n"));
    let report = run.exits(0).json();
    assert_eq!(report["skipped"], 5);
    assert_eq!(report["skippedKinds"]["Deployment (apps/v1)"], 1);
}

#[test]
fn a_kind_of_an_unknown_group_is_skipped_only_on_request() {
    for object in [
        typed("cert-manager.io/v1", "Issuer"),
        typed("skaffold/v4", "Config"),
    ] {
        let sandbox = inputs().file("a.yaml", object);
        assert_has(
            &sandbox.run(&["validate", "a.yaml", CRDS]).exits(1).stdout,
            &["unknown-kind", "--ignore-missing"],
        );
        let run = validate(&sandbox, &["a.yaml"]).exits(0);
        assert_has(&run.stdout, &["skipped 1"]);
        assert_has(&run.stderr, &["warning: no object was checked"]);
    }
}

#[test]
fn a_mistaken_type_is_an_error_even_when_missing_crds_are_ignored() {
    for (object, help) in [
        (typed("example.com/v1", "Widgit"), "did you mean `Widget`?"),
        (typed("example.com/v1", "Sprocket"), "`--exclude Sprocket`"),
        (typed("exmaple.com/v1", "Widget"), "the group `example.com`"),
        (typed("v1", "Widget"), "the group `example.com`"),
        (typed("apps/v1", "Deploymnet"), "did you mean `Deployment`?"),
        (typed("v1", "Deployment"), "the group `apps`"),
        (typed("core/v1", "Pod"), "did you mean `v1`?"),
        (typed("apps/v1beta1", "Deployment"), "use `apps/v1`"),
        (
            typed("extensions/v1beta1", "Ingress"),
            "`networking.k8s.io`",
        ),
        (
            "apiversion: example.com/v1\nKind: Widget\n".to_owned(),
            "write `Kind` as `kind`, and `apiversion` as `apiVersion`",
        ),
        (
            "spec: {size: 1}".to_owned(),
            "needs `apiVersion` and `kind`",
        ),
    ] {
        let run = validate(&inputs().file("a.yaml", object), &["a.yaml"]).exits(1);
        assert_has(&run.stdout, &[help]);
    }
}

#[test]
fn a_files_name_hides_no_error() {
    for name in [
        "values.yaml",
        "w-values.yaml",
        "Chart.yaml",
        "kustomization.yaml",
    ] {
        let sandbox = inputs().file(&format!("t/{name}"), HEAD.replace("kind", "knd"));
        let run = validate(&sandbox, &["t", "-o=json"]).exits(1);
        assert_eq!(findings(&run), ["required ."], "{name}");
    }
}

#[test]
fn another_tools_settings_are_passed_over_but_are_nothing_to_check() {
    let settings = json!({"kind": "DaemonSet", "replicas": 2}).to_string();
    let sandbox = inputs().file("t/prod.yaml", settings);
    let args = ["validate", "t", CRDS];
    assert_has(&sandbox.run(&args).exits(2).stderr, &["nothing to check"]);
    let sandbox = sandbox.file("t/w.yaml", format!("{HEAD}spec: {{size: 1}}"));
    assert_has(
        &sandbox.run(&args).exits(0).stderr,
        &["no Kubernetes object is in 1 file: t/prod.yaml"],
    );
}
