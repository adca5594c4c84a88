//! The bundled APIs never stand in for the user's own CRDs.

use serde_json::json;

use crate::assert_has;
use crate::common::{Sandbox, widget, widgets};

const CHECKS: [&[&str]; 4] = [
    &["lint"],
    &["diff", "bundled.yaml"],
    &["validate", "samples.yaml", "--ignore-missing"],
    &["explain", "memcached.spec"],
];

fn with_examples(sandbox: Sandbox) -> Sandbox {
    let emit = |format| Sandbox::new().run(&["emit", format]).exits(0).stdout;
    sandbox
        .file("bundled.yaml", emit("--format=crd"))
        .file("samples.yaml", emit("--format=sample"))
}

#[test]
fn a_check_takes_them_only_when_asked_or_where_they_wrote_the_folder() {
    let sandbox = with_examples(Sandbox::new());
    let without_a_path: [&[&str]; 4] = [
        &["diff"],
        &["diff", "git:HEAD"],
        &["diff", "git:HEAD", "-"],
        &["diff", "git:v1", "git:v2"],
    ];
    for check in CHECKS.iter().chain(&without_a_path) {
        let run = sandbox.run(check).exits(2);
        assert_has(
            &run.stderr,
            &["no CRDs were named", "config/crd", "`--bundled`"],
        );
        assert_eq!(run.stdout, "");
    }
    for check in CHECKS {
        sandbox.run(&[check, &["--bundled"]].concat()).exits(0);
    }
    sandbox.run(&["generate"]).exits(0);
    for check in CHECKS {
        sandbox.run(check).exits(0);
    }
}

#[test]
fn an_operators_output_folder_is_not_theirs() {
    let (operator, sandbox) = (Sandbox::of_example(), Sandbox::new());
    let out = sandbox.path().join("generated");
    operator
        .run(&["generate", "--out", out.to_str().unwrap()])
        .exits(0);
    for check in ["lint", "diff"] {
        assert_has(
            &sandbox.run(&[check]).exits(2).stderr,
            &["no CRDs were named"],
        );
    }
}

#[test]
fn the_commands_that_take_them_anywhere_say_so() {
    for command in ["emit", "generate", "list"] {
        let note = "note: taking the bundled example APIs";
        assert_has(&Sandbox::new().run(&[command]).exits(0).stderr, &[note]);
        let own = Sandbox::of_example().run(&[command]).exits(0);
        assert!(!own.stderr.contains(note), "{}", own.stderr);
    }
}

#[test]
fn a_trees_own_crds_need_no_flag_and_bring_no_examples_along() {
    let crd = widgets(json!({"type": "string"}));
    let tree = format!("{crd}\n{}", widget(json!("a")));
    let sandbox = with_examples(Sandbox::new()).file("tree.json", tree);
    sandbox.run(&["validate", "tree.json"]).exits(0);
    assert_has(
        &sandbox
            .run(&["validate", "tree.json", "samples.yaml"])
            .exits(1)
            .stdout,
        &["unknown-kind", "Memcached"],
    );
}

#[test]
fn the_flag_is_refused_where_it_would_mean_nothing() {
    let sandbox = Sandbox::new();
    for args in [
        &["lint", "crds"][..],
        &["diff", "old", "new"],
        &["validate", "a.yaml", "--crds=crds"],
        &["explain", "widget", "--crds=crds"],
    ] {
        let run = sandbox.run(&[args, &["--bundled"]].concat()).exits(2);
        assert_has(&run.stderr, &["--bundled"]);
    }
    let operator = Sandbox::of_example();
    assert!(
        !operator
            .run(&["lint", "--help"])
            .stdout
            .contains("--bundled")
    );
    assert_has(
        &operator.run(&["lint", "--bundled"]).exits(2).stderr,
        &["has no bundled APIs"],
    );
}
