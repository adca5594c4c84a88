//! Files as people really have them.

use serde_json::{Value, json};

use crate::assert_has;
use crate::common::{Sandbox, widget, widgets};

const OBJECT: &str =
    "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: a\nspec:\n  é: 1\n";

fn sandbox() -> Sandbox {
    Sandbox::new().file(
        "crd.json",
        widgets(json!({"x-kubernetes-preserve-unknown-fields": true})).to_string(),
    )
}

fn stored(name: &str, content: impl AsRef<[u8]>) -> Vec<Value> {
    let report = sandbox()
        .file(&format!("in/{name}"), content)
        .run(&["validate", "in", "--crds=crd.json", "-o=json"])
        .exits(0)
        .json();
    report["objects"]
        .as_array()
        .unwrap()
        .iter()
        .map(|object| object["stored"]["spec"].clone())
        .collect()
}

#[test]
fn every_form_of_a_file_reads_as_the_clean_one() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{OBJECT}")
            .replace('\n', "\r\n")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<_>>()
    };
    let as_json = r#"{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": {"\u00e9": 1}}"#;
    let forms = [
        ("a.yaml", OBJECT.into()),
        ("deep/er/A.YML", OBJECT.into()),
        ("bom.yaml", format!("\u{feff}{OBJECT}").into_bytes()),
        ("crlf.yaml", OBJECT.replace('\n', "\r\n").into()),
        ("le.yaml", utf16(u16::to_le_bytes)),
        ("be.yaml", utf16(u16::to_be_bytes)),
        (
            "empty.yaml",
            format!("---\n# only a comment\n---\n{OBJECT}---\n").into(),
        ),
        ("a.JSON", as_json.into()),
        (
            "list.yaml",
            format!("apiVersion: v1\nkind: List\nitems:\n- {as_json}\n").into(),
        ),
        (
            "merge.yaml",
            OBJECT.replace("  é: 1", "  <<: &a {é: 2}\n  é: 1").into(),
        ),
    ];
    for (name, content) in forms {
        assert_eq!(stored(name, content), [json!({"é": 1})], "{name}");
    }
}

#[test]
fn scalars_are_read_as_kubectl_reads_them() {
    let spec = stored(
        "a.yaml",
        OBJECT.replace(
            "  é: 1",
            "  v: [on, No, 'y', 010, 0x10, 1_000, 1e3, ~, 2024-01-02, 1:30]",
        ),
    );
    assert_eq!(
        spec[0]["v"],
        json!([
            true,
            false,
            "y",
            8,
            16,
            1000,
            1000,
            null,
            "2024-01-02",
            "1:30"
        ])
    );
}

#[test]
fn a_bad_file_is_named_with_its_line_and_cause() {
    let cases = [
        ("a: 1\nb: 2\na: 3\n", "bad.yaml:3", "duplicate key `a`"),
        ("a:\n\tb: 1\n", "bad.yaml:2", "a tab is used as indentation"),
        (
            "a: 1\n{{- if .Values.b }}\nb: 1\n",
            "bad.yaml:2",
            "unrendered template",
        ),
        (
            "kind: CustomResourceDefinition\napiVersion: apiextensions.k8s.io/v1beta1\n",
            "bad.yaml:2",
            "removed in Kubernetes 1.22",
        ),
        ("```yaml\na: 1\n```\n", "bad.yaml:1", "(at '`')"),
        ("a: \"b\"\u{a0}\n", "bad.yaml:1", r"(at '\u{a0}')"),
        ("# nothing\n", "bad.yaml", "nothing to check"),
    ];
    for (content, place, cause) in cases {
        let sandbox = sandbox().file("bad.yaml", content).file("a.yaml", OBJECT);
        for args in [
            &["lint", "bad.yaml"][..],
            &["diff", "bad.yaml", "crd.json"],
            &["emit", "--crds=bad.yaml"],
            &["validate", "a.yaml", "--crds=bad.yaml"],
        ] {
            assert_has(&sandbox.run(args).exits(2).stderr, &[place, cause]);
        }
    }
}

#[test]
fn one_bad_file_does_not_hide_the_others_findings() {
    let sandbox = Sandbox::new()
        .file("a.yaml", "a: [")
        .file("b.json", widgets(json!({"type": "array"})).to_string());
    let run = sandbox.run(&["lint", "."]).exits(2);
    assert_has(&run.stderr, &["a.yaml"]);
    assert_has(&run.stdout, &["missing-items"]);
}

fn widget_crd() -> String {
    serde_yaml::to_string(&widgets(json!({"type": "string"}))).unwrap()
}

#[test]
fn a_patch_beside_its_crd_is_no_crd_of_its_own() {
    let patch = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.com}\nspec: {conversion: {strategy: None}}";
    let sandbox = Sandbox::new()
        .file("crd/bases/widgets.yaml", widget_crd())
        .file("crd/patches/webhook.yaml", patch)
        .file("w.json", widget(json!("a")).to_string());
    for (args, printed) in [
        (&["lint", "crd"][..], "Checked 1 CRD: no problems\n"),
        (&["diff", "crd/bases", "crd"], "No changes\n"),
        (
            &["validate", "w.json", "--crds=crd"],
            "Checked 1 object: no problems\n",
        ),
    ] {
        assert_eq!(sandbox.run(args).exits(0).stdout, printed);
    }
    assert_has(
        &sandbox.run(&["lint", "crd/patches"]).exits(1).stdout,
        &["error[", "group"],
    );
}

#[test]
fn a_copy_with_a_misspelt_spec_or_with_versions_is_no_patch() {
    let mut only_versions = widgets(json!({"type": "string"}));
    only_versions["spec"] = json!({"versions": only_versions["spec"]["versions"]});
    for copy in [
        widget_crd().replace("\nspec:", "\nsepc:"),
        only_versions.to_string(),
    ] {
        let sandbox = Sandbox::new()
            .file("a.yaml", widget_crd())
            .file("b.yaml", copy);
        assert_has(
            &sandbox.run(&["lint", "."]).exits(1).stdout,
            &["b.yaml", "Checked 2 CRDs"],
        );
    }
}

#[test]
fn a_crd_with_a_misspelt_kind_is_not_skipped_as_another_kind() {
    for kind in [
        "kind: CustomResourceDefintion",
        "kind: customresourcedefinition",
        "Kind: x",
    ] {
        let misspelt = widget_crd().replace("kind: CustomResourceDefinition", kind);
        let sandbox = Sandbox::new()
            .file("crds/a.yaml", widget_crd())
            .file("crds/b.yaml", misspelt);
        for args in [&["lint", "crds"][..], &["diff", "crds/a.yaml", "crds"]] {
            assert_has(
                &sandbox.run(args).exits(2).stderr,
                &["needs `kind: CustomResourceDefinition`", "crds/b.yaml"],
            );
        }
        let run = sandbox
            .run(&["validate", "crds", "--ignore-missing"])
            .exits(1);
        assert_has(&run.stdout, &["crds/b.yaml", "kind"]);
    }
}

#[test]
fn files_without_a_crd_pass_lint_only_on_request() {
    let sandbox = Sandbox::new().file("a.yaml", "apiVersion: v1\nkind: Namespace");
    assert_has(
        &sandbox.run(&["lint", "a.yaml"]).exits(2).stderr,
        &["nothing to check"],
    );
    sandbox.run(&["lint", "a.yaml", "--allow-empty"]).exits(0);
    let missing = sandbox.run(&["lint", "b.yaml", "--allow-empty"]).exits(2);
    assert_has(&missing.stderr, &["cannot read it", "b.yaml"]);
}

#[test]
fn an_empty_pipe_beside_other_input_is_a_warning() {
    let sandbox = Sandbox::new().file("a.yaml", widget_crd());
    assert_has(
        &sandbox.pipe(&["lint", "-", "a.yaml"], "").exits(0).stderr,
        &["warning: <stdin>: nothing came through the pipe"],
    );
}

#[test]
fn a_list_with_misspelt_items_is_not_taken_as_empty() {
    let list = json!({"apiVersion": "v1", "kind": "List", "item": [widget(json!(1))]});
    let sandbox = Sandbox::new()
        .file("crd.yaml", widget_crd())
        .file("list.json", list.to_string());
    assert_has(
        &sandbox.run(&["validate", "."]).exits(1).stdout,
        &["a `List` has its objects in `items`"],
    );
}

#[test]
fn the_message_of_a_failed_export_is_no_cluster_without_objects() {
    let sandbox = Sandbox::new()
        .file("crd.yaml", widget_crd())
        .file("good.json", widget(json!("a")).to_string());
    let args = [
        "diff",
        "crd.yaml",
        "crd.yaml",
        "--objects=-",
        "--objects=good.json",
    ];
    for message in [
        "error: You must be logged in",
        "{apiVersion: v1, kind: Status, code: 403}",
    ] {
        assert_has(
            &sandbox.pipe(&args, message).exits(2).stderr,
            &["found no Kubernetes object in <stdin>"],
        );
    }
    sandbox
        .pipe(&args, "{apiVersion: v1, kind: List, items: []}")
        .exits(0);
}
