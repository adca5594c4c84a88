//! `lint`: its warnings, its output and its exit codes. `recorded.rs` has the errors.

use serde_json::{Value, json};

use crate::assert_has;
use crate::common::{Sandbox, widgets};

fn rules(crd: &Value) -> Vec<String> {
    let report = Sandbox::new()
        .pipe(&["lint", "-", "-o=json"], crd.to_string())
        .json();
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["rule"].as_str().unwrap().to_owned())
        .collect()
}

fn sized() -> Value {
    widgets(json!({"type": "object", "properties": {"size": {"type": "integer"}}}))
}

fn with(pointer: &str, members: Value) -> Value {
    let mut crd = sized();
    crd.pointer_mut(pointer)
        .unwrap()
        .as_object_mut()
        .unwrap()
        .extend(members.as_object().unwrap().clone());
    crd
}

#[test]
fn what_users_regret_is_a_warning() {
    const VERSION: &str = "/spec/versions/0";
    let column = |ty, path| {
        with(
            VERSION,
            json!({"additionalPrinterColumns": [{"name": "A", "type": ty, "jsonPath": path}]}),
        )
    };
    let status = |subresources: Value, required: Value, status: Value| {
        let root =
            json!({"type": "object", "required": required, "properties": {"status": status}});
        with(
            VERSION,
            json!({"subresources": subresources, "schema": {"openAPIV3Schema": root}}),
        )
    };
    let text = json!({"type": "string"});
    let conditions = json!({"type": "object", "properties": {"conditions": {"type": "array", "items": {"type": "object", "properties": {"type": text}}}}});
    let mut lossy = sized();
    let mut other = widgets(
        json!({"type": "object", "properties": {"size": {"type": "integer"}, "more": text}}),
    )["spec"]["versions"][0]
        .take();
    (other["name"], other["storage"]) = (json!("v2"), json!(false));
    lossy["spec"]["versions"]
        .as_array_mut()
        .unwrap()
        .push(other);
    let mut settings = with(
        "/spec/names",
        json!({"kind": "Settings", "plural": "settingses"}),
    );
    settings["metadata"]["name"] = json!("settingses.example.com");
    let dear = json!({"type": "array", "maxItems": 1_500_000, "items": {"type": "integer"}, "x-kubernetes-validations": [{"rule": "self.all(x, x > 0)"}]});
    let cases = [
        ("cel-near-limit", widgets(dear)),
        ("column-path", column("integer", ".spec.szie")),
        ("column-type", column("boolean", ".spec.size")),
        (
            "conditions-list-type",
            status(json!({"status": {}}), json!([]), conditions),
        ),
        (
            "ignored-format",
            widgets(json!({"type": "string", "format": "semver"})),
        ),
        (
            "ignored-keyword",
            widgets(json!({"type": "string", "const": "a"})),
        ),
        ("lossy-versions", lossy),
        (
            "mishandled-bound",
            widgets(json!({"type": "integer", "maximum": i64::MAX})),
        ),
        (
            "nullable-enum",
            widgets(json!({"type": "string", "nullable": true, "enum": ["a"]})),
        ),
        ("pruned-object", widgets(json!({"type": "object"}))),
        (
            "required-status",
            status(json!({"status": {}}), json!(["status"]), text.clone()),
        ),
        (
            "scale-path",
            with(
                VERSION,
                json!({"subresources": {"scale": {"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.size"}}}),
            ),
        ),
        (
            "status-without-subresource",
            status(json!({}), json!([]), text),
        ),
        ("suspicious-plural", settings),
        (
            "too-large-for-apply",
            widgets(json!({"type": "string", "description": "a".repeat(300 << 10)})),
        ),
        (
            "too-large-for-etcd",
            widgets(json!({"type": "string", "description": "a".repeat(2 << 20)})),
        ),
        (
            "unsatisfiable",
            widgets(json!({"type": "integer", "minimum": 2, "maximum": 1})),
        ),
    ];
    assert_eq!(rules(&sized()), [""; 0]);
    for (rule, crd) in cases {
        assert_eq!(rules(&crd), [rule]);
    }
}

#[test]
fn only_lists_and_maps_multiply_a_rules_cost() {
    let inner =
        json!({"type": "string", "x-kubernetes-validations": [{"rule": "self.contains('a')"}]});
    let is_over =
        |ty| rules(&widgets(json!({"type": ty, "items": inner}))).contains(&"cel-cost".to_owned());
    assert_eq!([is_over("array"), is_over("string")], [true, false]);
}

/// The server drops the connection on this rule, so there is no verdict to record.
#[test]
fn bytes_as_the_key_of_a_constant_map_are_an_error() {
    let crd =
        |rule| widgets(json!({"type": "integer", "x-kubernetes-validations": [{"rule": rule}]}));
    assert_eq!(rules(&crd("size({b'a': 1}) == self")), ["cel-constant"]);
    assert!(rules(&crd("size({b'a': self}) == 1")).is_empty());
}

#[test]
fn warnings_fail_only_when_denied_and_not_allowed() {
    let sandbox = Sandbox::new().file("a.json", widgets(json!({"type": "object"})).to_string());
    sandbox.run(&["lint", "a.json"]).exits(0);
    sandbox.run(&["lint", "a.json", "--deny-warnings"]).exits(1);
    sandbox
        .run(&["lint", "a.json", "--deny-warnings", "--allow=pruned-object"])
        .exits(0);
    assert_has(
        &sandbox
            .run(&["lint", "a.json", "--allow=cel-cost"])
            .exits(2)
            .stderr,
        &["cannot be allowed"],
    );
    sandbox.run(&["lint", "--deny-warnings"]).exits(0);
}

#[test]
fn a_finding_shows_its_place_and_its_fix() {
    let rules = json!([{"rule": "self.szie > 0"}, {"rule": "self.ids.all(a, self.ids.exists_one(b, a == b))"}]);
    let properties = json!({"size": {"type": "integer"}, "ids": {"type": "array", "items": {"type": "integer"}}});
    let crd = widgets(
        json!({"type": "object", "properties": properties, "x-kubernetes-validations": rules}),
    );
    let sandbox = Sandbox::new().file("crd.json", format!("{crd:#}"));
    for output in ["text", "github", "json"] {
        insta::assert_snapshot!(
            output,
            sandbox
                .run(&["lint", "crd.json", "-o", output])
                .exits(1)
                .stdout
        );
    }
}
