//! A new default changes every stored object, so the checks around it may refuse what they accepted.

use serde_json::{Value, json};

use crate::common::{Sandbox, widgets};

/// Whether `diff` says that `checks`, on `.spec`, notice a new `.spec.ports[].protocol`.
fn is_noticed_by(checks: Value) -> bool {
    let list = |port| json!({"type": "array", "maxItems": 4, "items": port});
    is_noticed_in(list, checks)
}

/// The same, where `collection` makes the schema of `ports` from that of one port.
fn is_noticed_in(collection: fn(Value) -> Value, checks: Value) -> bool {
    let crd = |fields: Value| {
        let port = json!({"type": "object", "properties": fields});
        let mut spec = checks.clone();
        spec["type"] = json!("object");
        spec["properties"] = json!({"ports": collection(port)});
        widgets(spec).to_string()
    };
    let name = json!({"type": "string", "maxLength": 8});
    let protocol = json!({"type": "string", "maxLength": 8, "default": "TCP"});
    let report = Sandbox::new()
        .file("old", crd(json!({"name": name})))
        .file("new", crd(json!({"name": name, "protocol": protocol})))
        .run(&["diff", "old", "new", "-o=json"])
        .exits(1)
        .json();
    let change = &report["changes"][0];
    assert_eq!(change["rule"], "field-added", "{report}");
    let is_noticed = (change["message"].as_str().unwrap()).contains("sees its default");
    assert_eq!(change["severity"] != "compatible", is_noticed, "{change}");
    is_noticed
}

fn branch_on_port(port: Value) -> Value {
    json!({"allOf": [{"anyOf": [{"properties": {"ports": {"items": port}}}]}]})
}

#[test]
fn a_branch_notices_a_default_only_if_it_names_counts_or_compares_it() {
    for (port, expected) in [
        (json!({"not": {"required": ["protocol"]}}), true),
        (json!({"maxProperties": 1}), true),
        (json!({"enum": [{"name": "a"}]}), true),
        (json!({"required": ["name"]}), false),
        (json!({"properties": {"name": {"enum": ["a"]}}}), false),
    ] {
        let checks = branch_on_port(port);
        assert_eq!(is_noticed_by(checks.clone()), expected, "{checks}");
    }
    assert!(!is_noticed_by(json!({"anyOf": [{"maxProperties": 1}]})));
}

#[test]
fn a_rule_notices_a_default_only_if_it_reads_the_whole_item_through_dyn() {
    for (test, expected) in [
        ("dyn(port) == dyn({'name': 'a'})", true),
        ("dyn(port.name) == 'a'", false),
        ("port == self.ports[0]", false),
    ] {
        let rule = format!("self.ports.all(port, {test})");
        let checks = json!({"x-kubernetes-validations": [{"rule": rule}]});
        assert_eq!(is_noticed_by(checks), expected, "{rule}");
    }
}

#[test]
fn a_default_in_a_maps_values_is_noticed_under_any_key_that_a_rule_names() {
    let map = |port| json!({"type": "object", "maxProperties": 4, "additionalProperties": port});
    for (rule, expected) in [
        ("dyn(self.ports.c) == dyn({'name': 'a'})", true),
        ("dyn(self.ports.c.name) == 'a'", false),
    ] {
        let rules = [
            "dyn(has(self.ports.a))",
            "self.ports.b == self.ports.c",
            rule,
        ];
        let checks = json!({"x-kubernetes-validations": rules.map(|rule| json!({"rule": rule}))});
        assert_eq!(is_noticed_in(map, checks), expected, "{rule}");
    }
}
