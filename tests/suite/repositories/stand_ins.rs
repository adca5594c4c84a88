//! Variables and encrypted values, which a tool fills in later.

use serde_json::json;

use super::{HEAD, findings, inputs, validate};
use crate::assert_has;
use crate::common::{Sandbox, widgets};

#[test]
fn encrypted_values_are_excused_and_the_others_are_not() {
    assert_has(
        &validate(&inputs(), &["validate/sops"]).exits(0).stdout,
        &["2 objects: no problems"],
    );
    let text = inputs()
        .read("validate/sops/w.sops.yaml")
        .replace("size: 1", "size: 101");
    assert_eq!(
        findings(&validate(
            &inputs().file("a.yaml", text),
            &["a.yaml", "-o=json"]
        )),
        ["maximum .spec.size"]
    );
}

#[test]
fn a_variable_is_named_and_can_be_excused() {
    let run = validate(&inputs(), &["validate/variables"]).exits(1);
    assert_eq!(
        run.stdout.matches("must be substituted first").count(),
        3,
        "{}",
        run.stdout
    );
    let excused = validate(&inputs(), &["validate/variables", "--ignore-variables"]).exits(0);
    assert_has(&excused.stdout, &["2 objects: no problems"]);
}

/// A Widget CRD whose rules and `oneOf` each look at only some of the fields.
fn with_rules() -> Sandbox {
    let port = json!({"type": "object", "properties": {"host": {"type": "string"}, "number": {"type": "integer"}}});
    let crd = widgets(json!({
        "type": "object",
        "properties": {
            "host": {"type": "string"},
            "mode": {"type": "string", "enum": ["a", "b"]},
            "size": {"type": "integer"},
            "ready": {"type": "boolean"},
            "keyed": {
                "type": "array",
                "items": {"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}}},
                "x-kubernetes-list-type": "map",
                "x-kubernetes-list-map-keys": ["id"],
            },
            "ports": {"type": "array", "maxItems": 9, "items": port},
            "names": {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"},
            "source": {
                "type": "object",
                "properties": {"git": {"type": "string"}, "oci": {"type": "string"}},
                "oneOf": [{"required": ["git"]}, {"required": ["oci"]}],
            },
            "tier": {
                "type": "object",
                "properties": {"name": {"type": "string"}},
                "anyOf": [{"properties": {"name": {"enum": ["a"]}}}, {"properties": {"name": {"enum": ["b"]}}}],
            },
        },
        "x-kubernetes-validations": [
            {"rule": "!has(self.ready) || !has(self.size)"},
            {"rule": "!has(self.size) || self.size != 7"},
            {"rule": "!has(self.host) || self.host.endsWith('.com')", "fieldPath": ".mode"},
            {"rule": "!has(self.ports) || self.ports.all(p, has(p.host) && p.number > 0)"},
        ],
    }));
    Sandbox::new().file("widget-crd.yaml", crd.to_string())
}

#[test]
fn a_stand_in_excuses_only_the_checks_that_read_it() {
    for (spec, expected) in [
        ("{host: HIDDEN}", None),
        ("{size: HIDDEN}", None),
        ("{tier: {name: HIDDEN}}", None),
        ("{ports: [{host: a, number: HIDDEN}]}", None),
        ("{ports: HIDDEN}", None),
        ("{ready: HIDDEN}", None),
        ("{keyed: [HIDDEN, HIDDEN]}", None),
        ("{host: HIDDEN, size: 7}", Some("rule .spec")),
        // On its own, an error of this kind keeps the server from running any rule.
        ("{mode: HIDDEN, size: 7}", Some("rule .spec")),
        ("{ports: [{host: HIDDEN, number: 0}]}", Some("rule .spec")),
        (
            "{source: {git: HIDDEN, oci: a}}",
            Some("one-of .spec.source"),
        ),
        (
            "{names: [HIDDEN, HIDDEN]}",
            Some("duplicate .spec.names[1]"),
        ),
    ] {
        for (stand_in, rest) in [("'${A}'", ""), ("'ENC[a]'", "sops: {version: 3.9.0}")] {
            let object = format!("{HEAD}spec: {}\n{rest}", spec.replace("HIDDEN", stand_in));
            let sandbox = with_rules().file("a.yaml", &object);
            let run = validate(&sandbox, &["a.yaml", "--ignore-variables", "-o=json"]);
            assert_eq!(findings(&run), Vec::from_iter(expected), "{object}");
        }
    }
}

#[test]
fn a_rule_fails_if_it_is_false_whatever_the_encrypted_value_is() {
    let text = json!({"type": "string"});
    let fields = json!({"key": text, "mode": text, "keys": {"type": "array", "items": text}});
    for (rule, holds) in [
        ("self.mode == 'b' && size(self.key) > 3", false),
        ("size(self.key) > 99 && self.mode == 'b'", false),
        ("size(self.key) > 99 && self.mode == 'a'", true),
        ("size(self.key) > 99 || self.mode == 'b'", true),
        (
            "self.mode == 'a' ? size(self.keys) == 1 : self.key == 'x'",
            false,
        ),
        ("!has(self.key)", false),
        ("self.keys.all(k, k.startsWith('x'))", false),
        ("self.keys.all(k, k.startsWith('p'))", true),
        ("self.keys.exists(k, k == 'x')", true),
        ("'x' in self.keys", true),
        ("!('plain' in self.keys)", false),
        ("self.keys.indexOf('x') == 0", true),
        ("self.keys == ['x', 'plain']", true),
        ("self.keys == ['x', 'other']", false),
        ("self.?key.orValue('') == 'x'", true),
    ] {
        let rules = json!([{"rule": rule}]);
        let crd = widgets(
            json!({"type": "object", "properties": fields, "x-kubernetes-validations": rules}),
        );
        let spec = "{mode: a, key: 'ENC[a]', keys: ['ENC[b]', plain]}";
        let sandbox = Sandbox::new()
            .file("widget-crd.yaml", crd.to_string())
            .file("a.yaml", format!("{HEAD}spec: {spec}\nsops: {{mac: x}}"));
        let expected: &[&str] = if holds { &[] } else { &["rule .spec"] };
        let run = validate(&sandbox, &["a.yaml", "-o=json"]);
        assert_eq!(findings(&run), expected, "{rule}");
    }
}

#[test]
fn a_variable_is_blamed_only_for_the_errors_that_it_may_cause() {
    let sandbox = with_rules().file("a.yaml", format!("{HEAD}spec: {{host: '${{A}}', size: 7}}"));
    assert_has(
        &validate(&sandbox, &["a.yaml"]).exits(1).stdout,
        &[
            "self.size != 7\n",
            "endsWith('.com'); `${A}` must be substituted first\n",
        ],
    );
}

#[test]
fn an_object_whose_version_is_a_variable_is_said_to_be_unchecked() {
    let sandbox = inputs().file("a.yaml", HEAD.replace("v1", "${VERSION}"));
    let run = validate(&sandbox, &["a.yaml", "--ignore-variables", "-o=json"]).exits(0);
    assert_eq!(findings(&run), ["not-evaluated .apiVersion"]);
}
