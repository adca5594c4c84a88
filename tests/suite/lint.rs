//! `lint`: its output and its exit codes. `rules.rs` has a case for each rule.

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
