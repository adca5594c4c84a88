//! `diff OLD NEW`: its sides, its output and its exit codes.

use serde_json::{Value, json};

use crate::assert_has;
use crate::common::{Sandbox, changes, widgets};
use crate::revisions::commit;

pub(crate) fn fields(properties: Value) -> Value {
    widgets(json!({"type": "object", "properties": properties}))
}

pub(crate) fn between(old: &Value, new: &Value) -> Sandbox {
    Sandbox::new()
        .file("old.json", format!("{old:#}"))
        .file("new.json", format!("{new:#}"))
}

/// Each change as `severity rule path`.
pub(crate) fn verdicts(old: &Value, new: &Value) -> Vec<String> {
    let verdict = |change: &Value| {
        ["severity", "rule", "path"]
            .map(|key| change[key].as_str().unwrap().to_owned())
            .join(" ")
    };
    changes(old, new).iter().map(verdict).collect()
}

fn release() -> Sandbox {
    let old = fields(json!({
        "size": {"type": "integer", "maximum": 10, "description": "Old."},
        "name": {"type": "string", "maxLength": 9, "x-kubernetes-validations": [{"rule": "self.size() > 1"}]},
    }));
    let new = fields(json!({
        "size": {"type": "integer", "maximum": 5, "description": "New."},
        "name": {"type": "string", "maxLength": 9, "x-kubernetes-validations": [{"rule": "self.size() >= 2"}]},
        "tier": {"type": "string"},
    }));
    between(&old, &new)
}

#[test]
fn the_report_puts_breaking_changes_first_and_counts_descriptions() {
    for output in ["text", "markdown", "github", "json"] {
        insta::assert_snapshot!(
            output,
            release()
                .run(&["diff", "old.json", "new.json", "-o", output])
                .exits(1)
                .stdout
        );
    }
}

#[test]
fn fail_on_sets_the_least_that_fails() {
    let string = |keywords: Value| fields(json!({"a": keywords}));
    let plain = string(json!({"type": "string", "maxLength": 5}));
    let codes = |new: Value| {
        let sandbox = between(&plain, &new);
        ["any", "review", "breaking"].map(|level| {
            sandbox
                .run(&["diff", "old.json", "new.json", "--fail-on", level])
                .code
        })
    };
    assert_eq!(codes(plain.clone()), [0, 0, 0]);
    assert_eq!(codes(string(json!({"type": "string"}))), [1, 0, 0]);
    assert_eq!(
        codes(string(
            json!({"type": "string", "maxLength": 5, "x-kubernetes-validations": [{"rule": "self == self"}]})
        )),
        [1, 1, 0]
    );
    assert_eq!(codes(string(json!({"type": "boolean"}))), [1, 1, 1]);
}

#[test]
fn a_removed_object_is_one_change() {
    let old = fields(
        json!({"tls": {"type": "object", "required": ["a"], "properties": {"a": {"type": "string"}, "b": {"type": "string"}}}}),
    );
    assert_eq!(
        verdicts(&old, &fields(json!({}))),
        ["breaking field-removed .spec.tls"]
    );
}

#[test]
fn a_new_variant_of_a_tagged_enum_is_compatible() {
    let tagged = |names: &[&str]| {
        let mut properties = json!({"type": {"type": "string", "enum": names}});
        names
            .iter()
            .for_each(|name| properties[name] = json!({"type": "string"}));
        let branches: Vec<_> = names
            .iter()
            .map(|name| json!({"properties": {"type": {"enum": [name]}}, "required": [name]}))
            .collect();
        widgets(
            json!({"type": "object", "required": ["type"], "properties": properties, "oneOf": branches}),
        )
    };
    let (two, three) = (tagged(&["a", "b"]), tagged(&["a", "b", "c"]));
    let changed = [
        "junctor-changed .spec",
        "enum-changed .spec.type",
        "field-added .spec.c",
    ];
    assert_eq!(
        verdicts(&two, &three),
        changed.map(|change| format!("compatible {change}"))
    );
    let undone = [
        "junctor-changed .spec",
        "field-removed .spec.c",
        "enum-changed .spec.type",
    ];
    assert_eq!(
        verdicts(&three, &two),
        undone.map(|change| format!("breaking {change}"))
    );
}

#[test]
fn a_rule_about_a_new_field_is_compatible_unless_the_field_has_a_default() {
    let old = fields(json!({"a": {"type": "string"}}));
    let new = |b: Value| {
        let rules = json!([{"rule": "!(has(self.a) && has(self.b))"}]);
        widgets(
            json!({"type": "object", "properties": {"a": {"type": "string"}, "b": b}, "x-kubernetes-validations": rules}),
        )
    };
    assert_eq!(
        verdicts(&old, &new(json!({"type": "string"})))[0],
        "compatible rule-added .spec"
    );
    assert_eq!(
        verdicts(&old, &new(json!({"type": "string", "default": "x"})))[0],
        "breaking rule-added .spec"
    );
}

#[test]
fn a_change_that_looks_harmless_is_breaking_where_the_server_makes_it_so() {
    let text = json!({"type": "string"});
    let defaulted = json!({"type": "string", "default": "x"});
    let object = |b: Option<&Value>, keywords: Value| {
        let mut schema = json!({"type": "object", "properties": {"a": text}});
        b.inspect(|&b| schema["properties"]["b"] = b.clone());
        schema
            .as_object_mut()
            .unwrap()
            .extend(keywords.as_object().unwrap().clone());
        schema
    };
    let gains_a_default = |keywords: Value| {
        (
            object(None, keywords.clone()),
            object(Some(&defaulted), keywords),
        )
    };
    let cases = [
        (
            json!({"type": "integer", "maximum": 1000}),
            json!({"type": "integer", "maximum": i64::MAX}),
        ),
        (
            json!({"type": "integer", "minimum": 1.5}),
            json!({"type": "integer", "minimum": 2}),
        ),
        gains_a_default(json!({"enum": [{"a": "x"}]})),
        gains_a_default(json!({"maxProperties": 1})),
        (
            object(None, json!({})),
            object(
                None,
                json!({"x-kubernetes-validations": [{"rule": "self.a == self.a"}]}),
            ),
        ),
        (
            object(None, json!({})),
            object(
                Some(&defaulted),
                json!({"x-kubernetes-validations": [{"rule": "!has(self.a) || self.a != self.b"}]}),
            ),
        ),
    ];
    for (old, new) in cases {
        let changes = changes(&widgets(old), &widgets(new.clone()));
        let has_witness = |change: &Value| change["witness"].is_object();
        assert!(changes.iter().any(has_witness), "{new}: {changes:#?}");
    }
}

#[test]
fn a_long_witness_is_whole_only_in_json() {
    let (old, new) = (
        widgets(json!({"type": "string"})),
        widgets(json!({"type": "string", "maxLength": 20_000})),
    );
    let text = between(&old, &new)
        .run(&["diff", "old.json", "new.json"])
        .stdout;
    assert!(text.len() < 5_000 && text.contains("Cut short"));
    assert!(
        changes(&old, &new)[0]["witness"]["spec"]
            .as_str()
            .unwrap()
            .len()
            > 20_000
    );
}

#[test]
fn a_break_that_no_create_shows_has_a_witness_of_its_own_kind() {
    let immutable = fields(
        json!({"a": {"type": "integer", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]}}),
    );
    let change = &changes(&fields(json!({"a": {"type": "integer"}})), &immutable)[0];
    assert!(change["witness"].is_null());
    assert_ne!(
        change["updateWitness"]["from"]["spec"]["a"],
        change["updateWitness"]["to"]["spec"]["a"]
    );

    let with_status = |status: Value| {
        let mut crd = fields(json!({}));
        crd["spec"]["versions"][0]["subresources"] = json!({"status": {}});
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"] = status;
        crd
    };
    let change = &changes(
        &with_status(json!({"type": "integer"})),
        &with_status(json!({"type": "integer", "minimum": 0})),
    )[0];
    assert!(change["witness"].is_null() && change["statusWitness"]["status"].as_i64().unwrap() < 0);
}

#[test]
fn removing_an_unserved_version_is_breaking_if_it_is_stored_and_else_for_review() {
    let new = fields(json!({"a": {"type": "string"}}));
    let old = |stored: Value| {
        let mut crd = new.clone();
        let retired = json!({"name": "v0", "served": false, "storage": false, "schema": {"openAPIV3Schema": {"type": "object"}}});
        crd["spec"]["versions"]
            .as_array_mut()
            .unwrap()
            .push(retired);
        crd["status"] = json!({"storedVersions": stored});
        crd
    };
    let severities = [json!([]), json!(["v1"]), json!(["v0", "v1"])]
        .map(|stored| changes(&old(stored), &new)[0]["severity"].clone());
    assert_eq!(severities, ["review", "review", "breaking"]);
}

#[test]
fn a_side_can_be_a_git_revision_or_stdin() {
    let sandbox = release();
    let old = sandbox.read("old.json");
    let sandbox = sandbox
        .file("generated/crds/a b.json", &old)
        .file("generated/crds/notes.txt", "{{");
    commit(sandbox.path());
    let expected = sandbox.run(&["diff", "old.json", "new.json"]).stdout;
    for side in ["git:HEAD:old.json", "git:HEAD:./generated/", "-"] {
        assert_eq!(
            sandbox
                .pipe(&["diff", side, "new.json"], &old)
                .exits(1)
                .stdout,
            expected,
            "{side}"
        );
    }
    assert_has(
        &sandbox
            .run(&["diff", "git:nope", "new.json"])
            .exits(2)
            .stderr,
        &["git cannot read `nope`"],
    );
    assert_has(
        &sandbox
            .run(&["diff", "git:HEAD:nowhere", "new.json"])
            .exits(2)
            .stderr,
        &["has no CRDs in nowhere"],
    );
    assert_has(
        &sandbox
            .run(&["diff", "git:--output=x", "new.json"])
            .exits(2)
            .stderr,
        &["git cannot read"],
    );
    sandbox.run(&["diff", "-", "-"]).exits(2);
}

#[test]
fn the_new_side_is_the_registry_unless_it_is_named() {
    let run = release()
        .run(&["diff", "old.json", "--patch", "--bundled"])
        .exits(1);
    assert_has(
        &run.stdout,
        &[
            "breaking widgets.example.com",
            "crd-removed",
            "compatible memcacheds.kubedb.com",
        ],
    );
    assert_has(
        &release()
            .run(&["diff", "old.json", "new.json", "--patch"])
            .stdout,
        &["-                maximum: 10"],
    );
}

#[test]
fn a_side_that_cannot_be_read_or_contradicts_itself_is_no_verdict() {
    assert_has(
        &release()
            .file("bad.yaml", "a: [")
            .run(&["diff", "bad.yaml", "new.json"])
            .exits(2)
            .stderr,
        &["bad.yaml"],
    );
    assert_has(
        &release().run(&["diff", ".", "new.json"]).exits(2).stderr,
        &["defined differently"],
    );
}
