//! `validate` on trees as people keep them.

mod kinds;
mod leaks;
mod patches;
mod stand_ins;
mod updates;
mod waivers;

use serde_json::Value;

use crate::assert_has;
use crate::common::{Sandbox, sandbox::Run};

const CRDS: &str = "--crds=widget-crd.yaml";
const HEAD: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n";

fn inputs() -> Sandbox {
    Sandbox::new().with_inputs()
}

fn validate(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[&["validate", CRDS, "--ignore-missing"], args].concat())
}

/// Each finding as `rule path`.
fn findings(run: &Run) -> Vec<String> {
    let report = run.json();
    let findings = report["objects"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|object| object["findings"].as_array().unwrap());
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    findings
        .map(|finding| format!("{} {}", text(&finding["rule"]), text(&finding["path"])))
        .collect()
}

#[test]
fn findings_tell_namesakes_apart_and_say_that_a_status_was_not_checked() {
    let run = inputs().run(&[
        "validate",
        "diff/stored.yaml",
        "--crds=diff/widget-crd-new.yaml",
    ]);
    assert_has(
        &run.exits(1).stdout,
        &["Widget/w in team-b", "status-not-checked"],
    );
}

#[test]
fn a_generators_files_are_not_read() {
    let sandbox = inputs()
        .file(
            "app/kustomization.yaml",
            "configMapGenerator: [{name: a, files: [key=conf/a.yaml]}]",
        )
        .file("app/conf/a.yaml", "{{ not: [yaml")
        .file("app/w.yaml", format!("{HEAD}spec: {{size: 1}}"));
    assert_has(
        &sandbox.run(&["validate", "app", CRDS]).exits(0).stdout,
        &["1 object: no problems"],
    );
}

#[test]
fn a_chart_is_no_manifest_and_its_templates_can_be_excluded() {
    let sandbox = inputs().file("validate/helm/values.yaml", "replicas: 1");
    assert_has(
        &validate(&sandbox, &["validate/helm"]).exits(2).stderr,
        &["unrendered template", "--exclude"],
    );
    for glob in ["t.yaml", "helm/t.*", "validate/**/t.yaml"] {
        let run = sandbox
            .run(&["validate", "validate/helm", CRDS, "--exclude", glob])
            .exits(0);
        assert_eq!(run.stdout, "Checked 1 object: no problems\n");
    }
}

#[test]
fn the_configuration_names_the_crds_and_what_to_skip() {
    let settings = "crds: [../widget-crd.yaml]\nexclude: [helm, variables/, example.com/Widgit, widget, Ingress]\nignoreMissing: true\n";
    let sandbox = inputs().file("validate/.crdgen.yaml", settings);
    let run = sandbox
        .run(&["validate", "validate", "--config=validate/.crdgen.yaml"])
        .exits(0);
    assert_has(
        &run.stdout,
        &[
            "1 Widgit (example.com/v1)",
            "6 objects, skipped 4: no problems",
        ],
    );
    let broken = inputs().file(".crdgen.yaml", "exclude:\n- a/***\n");
    assert_has(
        &validate(&broken, &["validate"]).exits(2).stderr,
        &[".crdgen.yaml:2", "not a glob"],
    );
}

#[test]
fn crds_in_the_input_check_the_objects_beside_them() {
    let (sandbox, bundle) = (inputs(), inputs().read("validate/bundle.yaml"));
    assert_eq!(
        sandbox.pipe(&["validate", "-"], &bundle).exits(0).stdout,
        "Checked 1 object: no problems\n"
    );
    let run = sandbox.pipe(
        &["validate", "-", "-o=json"],
        bundle.replace("size: 1}", "size: 101}"),
    );
    assert_eq!(findings(&run), ["maximum .spec.size"]);
    let twice = sandbox.pipe(
        &["validate", "-", "--crds=diff/widget-crd-new.yaml"],
        &bundle,
    );
    assert_has(
        &twice.exits(2).stderr,
        &["widgets.example.com", "<stdin>", "widget-crd-new.yaml"],
    );
}

#[test]
fn yaml_is_read_and_refused_as_by_kubectl() {
    for (name, outcome) in [
        ("read-comment-after-separator", "2 objects"),
        ("read-dash-in-list", "1 object"),
        ("refused-directive", "takes no directive"),
        ("refused-escaped-slash", "no such escape"),
        ("refused-question-mark", "quote a value that has `?`"),
        ("refused-tab-on-blank-line", "a tab"),
    ] {
        let run = inputs().run(&[
            "validate",
            &format!("yaml/{name}.yaml"),
            "--crds=yaml/crd.yaml",
        ]);
        let run = run.exits(if name.starts_with("read") { 0 } else { 2 });
        assert_has(&(run.stdout + &run.stderr), &[outcome]);
    }
    let after_end = inputs().file("a.yaml", format!("{HEAD}spec: {{size: 1}}\n...\n{HEAD}"));
    assert_has(
        &validate(&after_end, &["a.yaml"]).exits(0).stderr,
        &["warning: kubectl ignores", "a.yaml:6"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn diff_takes_a_path_that_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = inputs();
    let path = sandbox
        .path()
        .join(std::ffi::OsStr::from_bytes(b"caf\xe9.yaml"));
    std::fs::write(&path, sandbox.read("widget-crd.yaml")).unwrap();
    let mut diff = std::process::Command::new(env!("CARGO_BIN_EXE_crdgen"));
    let run = diff.arg("diff").args([&path, &path]).output().unwrap();
    assert!(run.status.success(), "{run:?}");
}

#[test]
fn an_exclusion_that_starts_here_matches_only_here() {
    let sandbox = inputs()
        .file("charts/w.yaml", format!("{HEAD}spec: {{size: 101}}"))
        .file("apps/charts/w.yaml", format!("{HEAD}spec: {{size: 102}}"));
    let run = validate(&sandbox, &["charts", "apps", "--exclude=./charts"]).exits(1);
    assert_has(&run.stdout, &["102 must be", "1 object: 1 error"]);
    let run = validate(&sandbox, &["apps", "--exclude=!charts"]).exits(2);
    assert_has(&run.stderr, &["cannot take an exclusion back"]);
}

#[test]
fn fluxs_kustomization_under_kustomizes_group_is_not_passed_over() {
    let text = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nspec: {path: a}";
    let run = inputs()
        .file("a.yaml", text)
        .run(&["validate", "a.yaml", CRDS, "-o=json"]);
    assert_eq!(findings(&run), ["unknown-kind .kind"]);
}
