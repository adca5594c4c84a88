//! `list`, `emit`, and the command line itself.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::assert_has;
use crate::common::{Sandbox, widgets};

fn is_only_the_note(stderr: &str) -> bool {
    stderr.starts_with("note: taking the bundled") && stderr.lines().count() == 1
}

#[test]
fn list_shows_kinds_versions_scope_and_short_names() {
    insta::assert_snapshot!(Sandbox::new().run(&["list"]).exits(0).stdout);
}

#[test]
fn a_kind_is_found_by_any_of_its_names_in_any_case() {
    for name in ["Memcached", "MEMCACHEDS", "mc", "memcacheds.KubeDB.com"] {
        assert_eq!(
            Sandbox::new()
                .run(&["emit", name, "-o=json"])
                .exits(0)
                .json()["metadata"]["name"],
            "memcacheds.kubedb.com"
        );
    }
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    let run = Sandbox::new().run(&["emit", "memcahced"]).exits(2);
    assert_has(&run.stderr, &["did you mean `Memcached`?"]);
    assert_eq!(run.stdout, "");
}

#[test]
fn several_crds_are_a_list_in_json_and_the_same_in_yaml() {
    let sandbox = Sandbox::new();
    let list = sandbox.run(&["emit", "-o=json"]).exits(0);
    assert_eq!(
        (
            &list.json()["kind"],
            list.json()["items"].as_array().unwrap().len()
        ),
        (&json!("List"), 5)
    );
    let yaml = sandbox.run(&["emit"]).exits(0);
    assert!(is_only_the_note(&yaml.stderr), "{}", yaml.stderr);
    assert!(
        sandbox
            .pipe(&["emit", "--crds=-", "-o=json"], yaml.stdout)
            .stdout
            == list.stdout
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_crdgen"))
        .arg("emit")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert!(is_only_the_note(&stderr), "{stderr}");
}

#[test]
fn a_crd_that_the_server_would_refuse_is_never_printed() {
    let crd = widgets(json!({"type": "integer", "default": "one"}));
    let run = Sandbox::new()
        .pipe(&["emit", "--crds=-"], crd.to_string())
        .exits(1);
    assert_has(&run.stderr, &["invalid-default", "Nothing was written"]);
    assert_eq!(run.stdout, "");
}

#[test]
fn every_command_has_examples_and_completions() {
    let sandbox = Sandbox::new();
    let script = sandbox.run(&["completions", "bash"]).exits(0).stdout;
    for command in [
        "list",
        "emit",
        "generate",
        "diff",
        "lint",
        "validate",
        "completions",
    ] {
        assert_has(
            &sandbox.run(&[command, "--help"]).exits(0).stdout,
            &["Examples:", &format!("crdgen {command}")],
        );
        assert_has(&script, &[command]);
    }
    sandbox.run(&["frobnicate"]).exits(2);
}

#[test]
fn manifests_have_no_role_to_emit() {
    let crd = widgets(json!({"type": "string"})).to_string();
    let run = Sandbox::new().pipe(&["emit", "--crds=-", "--format=role"], crd);
    assert_has(
        &run.exits(2).stderr,
        &["declared in Rust", "leave out `--crds`"],
    );
}
