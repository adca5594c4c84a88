//! `diff --objects`: which stored objects a change hits.

use serde_json::{Value, json};

use crate::assert_has;
use crate::common::{Sandbox, widget};
use crate::diff::{between, fields};
use crate::release_gate::{at_most, column, gate, tightened};

#[test]
fn each_stored_object_gets_a_verdict_and_each_change_its_objects() {
    let diff = [
        "diff",
        "widget-crd.yaml",
        "diff/widget-crd-new.yaml",
        "--objects=diff/stored.yaml",
    ];
    let sandbox = Sandbox::new().with_inputs();
    let report = sandbox.run(&[&diff[..], &["-o=json"]].concat()).json();
    let objects = &report["objects"];
    assert_eq!(
        column(objects, &["namespace", "name", "verdict", "updatable"]),
        [
            "default down invalid true",
            "default old loses-data true",
            "team-a w unaffected true",
            "team-b w invalid true"
        ]
    );
    assert_eq!(
        column(&objects[1]["findings"], &["rule", "path", "line"]),
        [
            "value-dropped .spec.legacy 26",
            "server-side-apply .spec.legacy 26"
        ]
    );
    let hits = report["changes"].as_array().unwrap().iter();
    let hits =
        Vec::from_iter(hits.map(|change| column(&change["objects"], &["namespace", "name"])));
    assert_eq!(hits, [["default old"], ["team-b w"], ["default down"]]);
    for output in ["text", "markdown", "github"] {
        let text = sandbox.run(&[&diff[..], &["-o", output]].concat()).stdout;
        assert_has(
            &text,
            &["Hits 1 object: Widget team-b/w", "it can be updated"],
        );
    }
}

#[test]
fn an_object_that_gains_a_default_is_changed() {
    let new = fields(
        json!({"size": {"type": "integer", "maximum": 10}, "tier": {"type": "string", "default": "a"}}),
    );
    let flags = gate(&["--objects=-", "-o=json"]);
    let report = between(&at_most(10), &new)
        .pipe(&flags, widget(json!({})).to_string())
        .exits(0)
        .json();
    assert_eq!(report["objects"][0]["verdict"], "changed");
    assert_eq!(
        column(&report["objects"][0]["findings"], &["rule", "path"]),
        ["value-changed .spec.tier"]
    );
}

#[test]
fn the_gate_can_fail_only_on_changes_that_hit_an_object() {
    let run = |objects: Value| {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
        tightened().pipe(
            &[
                "diff",
                "old.json",
                "new.json",
                "--objects=-",
                "--fail-on=hit",
            ],
            list.to_string(),
        )
    };
    assert_has(
        &run(json!([])).exits(0).stdout,
        &["Hits no object", "Objects: none"],
    );
    run(json!([widget(json!({"size": 5}))])).exits(0);
    run(json!([widget(json!({"size": 6}))])).exits(1);
    let stranger = json!([{"apiVersion": "example.com/v9", "kind": "Widget"}]);
    assert_has(&run(stranger).exits(2).stderr, &["has no version `v9`"]);
    assert_has(
        &tightened()
            .run(&["diff", "old.json", "new.json", "--fail-on=hit"])
            .exits(2)
            .stderr,
        &["--objects"],
    );
}

#[test]
fn a_failed_export_does_not_pass_for_a_cluster_without_objects() {
    let sandbox = tightened().file("notes/README.md", "");
    let run = |objects, input| {
        let args = ["diff", "old.json", "new.json", "--fail-on=hit", objects];
        sandbox.pipe(&args, input).exits(2).stderr
    };
    for nothing in ["", "\u{feff}\r\n"] {
        assert_has(
            &run("--objects=-", nothing),
            &["<stdin>", "a `kubectl get` that failed"],
        );
    }
    assert_has(
        &run("--objects=notes", ""),
        &["found no YAML or JSON file in notes"],
    );
}

#[test]
fn objects_are_read_as_validate_reads_a_tree() {
    let sized = |size: Value| widget(json!({ "size": size }));
    let mut encrypted = sized(json!("ENC[a]"));
    encrypted["sops"] = json!({"mac": "x"});
    let tree = || {
        tightened()
            .file(".crdgen.yaml", "exclude: [templates]")
            .file("t/templates/a.yaml", "{{ include }}: [")
            .file("t/values.yaml", "replicas: 2")
            .file("t/namespace.yaml", "{apiVersion: v1, kind: Namespace}")
            .file(
                "t/sibling.yaml",
                "{apiVersion: example.com/v1, kind: Other}",
            )
            .file("t/encrypted.json", encrypted.to_string())
            .file("t/base.json", sized(json!(1)).to_string())
    };
    let args = [
        "diff",
        "old.json",
        "new.json",
        "--objects=t",
        "--fail-on=hit",
    ];
    assert_has(
        &tree().run(&args).exits(0).stdout,
        &["Objects: 2 unaffected, 2 skipped"],
    );
    let patches = json!({"patches": [{"patch": sized(json!(6)).to_string()}]});
    let patched = tree().file("t/kustomization.yaml", patches.to_string());
    let run = patched.run(&args).exits(1);
    assert_has(&run.stdout, &[".spec.size", "[maximum]"]);
    assert_has(&run.stderr, &["kustomize build"]);
    let misspelt = tree().file("t/a.yaml", "{apiVersion: example.com/v1, kind: Widgit}");
    assert_has(&misspelt.run(&args).exits(2).stderr, &["`Widget`?"]);
    let no_objects = tightened().file("t/values.yaml", "replicas: 2");
    assert_has(
        &no_objects.run(&args).exits(2).stderr,
        &["found no Kubernetes object"],
    );
}
