//! Reports keep secrets to themselves, and users' text gives no order to CI or to GitHub.

use serde_json::json;

use super::{CRDS, inputs};
use crate::assert_has;
use crate::common::{Sandbox, widget, widgets};
use crate::diff::{between, fields};

const SECRET: &str = "TOPSECRET";

fn printed(sandbox: &Sandbox, args: &[&str]) -> String {
    let run = sandbox.run(args);
    run.stdout + &run.stderr
}

#[test]
fn a_report_on_stored_objects_has_paths_and_rules_but_no_values() {
    let text = json!({"type": "string"});
    let old = fields(json!({"a": text, "b": text, "c": text, "d": text}));
    let rule = json!({"rule": "self == 'x'", "messageExpression": "'not ' + self"});
    let new = fields(json!({
        "b": {"type": "string", "pattern": "^x$"},
        "c": {"type": "string", "anyOf": [{"enum": ["x"]}, {"enum": ["y"]}]},
        "d": {"type": "string", "maxLength": 20, "x-kubernetes-validations": [rule]},
    }));
    let object = widget(json!({"a": SECRET, "b": SECRET, "c": SECRET, "d": SECRET})).to_string();
    let sandbox = between(&old, &new)
        .file("o.json", &object)
        .file("unserved.json", object.replace("/v1", "/v9"))
        .file("broken.json", object.replace("}}", "}"));
    for output in ["text", "markdown", "github", "json"] {
        for (file, expected) in [
            ("o.json", "does not match its `pattern`"),
            ("unserved.json", "has no version `v9`"),
            ("broken.json", "broken.json:1"),
        ] {
            let args = [
                "diff",
                "old.json",
                "new.json",
                "--objects",
                file,
                "-o",
                output,
            ];
            let printed = printed(&sandbox, &args);
            assert_has(&printed, &[expected]);
            assert!(!printed.contains(SECRET), "{printed}");
        }
    }
}

#[test]
fn validate_shows_only_the_lines_of_custom_resources() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "data": {"p": SECRET}});
    let invalid = widget(json!({"size": 101}));
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [secret, invalid, secret]});
    let generator = json!([{"literals": [format!("p={SECRET}")]}]);
    let patches = json!([{"patch": invalid.to_string()}]);
    let block = "apiVersion: v1\nkind: Secret\nstringData:\n";
    for (name, content, expected) in [
        ("a.json", list.to_string(), "\"size\":101"),
        (
            "a.json",
            format!("{secret}{invalid}{secret}"),
            "\"size\":101",
        ),
        (
            "a.json",
            secret.to_string().replace("Secret", "Secrt"),
            "`Secret`?",
        ),
        (
            "a.json",
            secret.to_string().replace("kind", "knd"),
            "needs `kind`",
        ),
        (
            "a.json",
            format!("{{\"private_key\": \"{SECRET}\" 1}}"),
            "a.json:1",
        ),
        ("a.yaml", format!("-----BEGIN KEY {SECRET}"), "a.yaml:1"),
        ("a.yaml", SECRET.to_owned(), "a.yaml:1"),
        ("a.yaml", format!("{block}  p: *{SECRET}"), "no anchor"),
        (
            "a.yaml",
            format!("{block}  p: a\n  p: {SECRET}"),
            "duplicate key `p`",
        ),
        ("a.yaml", format!("{block}  p: {SECRET}: a"), "a.yaml:4"),
        (
            "a.yaml",
            format!("{block}...\np: {SECRET}"),
            "kubectl ignores",
        ),
        (
            "kustomization.yaml",
            json!({"patches": patches, "secretGenerator": generator}).to_string(),
            "error[maximum]",
        ),
    ] {
        let printed = printed(&inputs().file(name, content), &["validate", name, CRDS]);
        assert_has(&printed, &[expected]);
        assert!(!printed.contains(SECRET), "{printed}");
    }
}

#[test]
fn nobodys_text_starts_a_workflow_command() {
    let key = "a\n::error::x";
    let mut object = widget(json!({key: 1}));
    object["metadata"] = json!({"name": key, "namespace": key});
    let described = |values| {
        fields(
            json!({"a": {"type": "string", "enum": values, "description": "::error::x\n\n::error::y"}}),
        )
    };
    let mut crd = widgets(
        json!({"type": "object", key: 1, "required": [key], "properties": {"b": {"type": "string", "pattern": key, "default": "b"}}}),
    );
    let sandbox = between(&described(json!([key, "y"])), &described(json!(["y"])))
        .with_inputs()
        .file("object.json", object.to_string())
        .file("crd.json", crd.to_string());
    crd["metadata"]["name"] = json!(key);
    crd["spec"]["names"]["kind"] = json!(key);
    let sandbox = sandbox.file("named.json", crd.to_string()).file(
        "kind.json",
        json!({"apiVersion": key, "kind": key}).to_string(),
    );
    for args in [
        &[
            "validate",
            "object.json",
            "kind.json",
            CRDS,
            "--ignore-missing",
        ][..],
        &["lint", "crd.json", "named.json"],
        &["diff", "widget-crd.yaml", "crd.json"],
        &["diff", "old.json", "new.json", "--patch"],
        &["diff", "old.json", "new.json", "--patch", "-o=markdown"],
        &["explain", "widget.spec.a", "--crds=old.json"],
        &["emit", "--crds=old.json"],
        &["emit", "--crds=old.json", "--format=sample"],
        &["emit", "--crds=old.json", "--format=markdown"],
        &["emit", "--crds=named.json", "nothing"],
    ] {
        let printed = printed(&sandbox, args);
        assert_has(&printed, &["::error::"]);
        let is_command = |line: &str| line.trim_start().starts_with("::");
        assert!(!printed.lines().any(is_command), "{printed}");
    }
    let emitted = sandbox.run(&["emit", "--crds=old.json"]).stdout;
    sandbox.pipe(&["diff", "old.json", "-"], emitted).exits(0);
}

#[test]
fn a_name_is_no_mention_in_markdown() {
    let sandbox = between(
        &fields(json!({"a": {"type": "string"}})),
        &fields(json!({})),
    );
    let reason = "--accept=ask @octocat, `@code` or a@example.com";
    let run = sandbox.run(&["diff", "old.json", "new.json", reason, "-o=markdown"]);
    assert_has(
        &run.stdout,
        &["ask @&#8203;octocat, `@code` or a@example.com"],
    );
}
