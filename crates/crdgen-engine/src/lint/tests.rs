use serde_json::{Value, json};

use crate::fixtures::{assert_has, crds, widgets};

/// The messages for a file whose spec has these rules.
fn unguarded(rules: &[&str]) -> Vec<String> {
    let number = json!({"type": "integer"});
    let port = json!({"type": "object", "properties": {"number": number}});
    let crd = widgets(json!({
        "type": "object",
        "required": ["most", "mode", "ports"],
        "properties": {
            "least": number, "other": number, "most": number, "step": {"type": "integer", "default": 1},
            "mode": {"type": "string", "enum": ["Fixed", "Range"]},
            "port": port, "ports": {"type": "array", "maxItems": 9, "items": port},
        },
        "x-kubernetes-validations": Value::from_iter(rules.iter().map(|rule| json!({"rule": rule}))),
    }));
    let findings = crds(&crd).lint();
    Vec::from_iter(findings.iter().map(ToString::to_string))
}

#[test]
fn a_rule_that_reads_an_optional_field_without_has_is_a_warning() {
    for (rule, field) in [
        ("self.least <= self.most", "self.least"),
        ("has(self.least) || self.least > 0", "self.least"),
        (
            "!has(self.port) || self.port.number > 0",
            "self.port.number",
        ),
        (
            "!has(self.port.number) || self.port.number > 0",
            "self.port",
        ),
        ("self.ports.all(p, p.number > 0)", "p.number"),
        ("self.mode == 'Fixed' || self.least < 9", "self.least"),
        ("!has(self.least) || self.least < self.other", "self.other"),
        ("self.least == oldSelf.least", "self.least"),
        (
            "!has(self.least) || self.least == oldSelf.least",
            "oldSelf.least",
        ),
    ] {
        let found = unguarded(&[rule, rule]);
        assert_eq!(found.len(), 1, "{rule}: {found:?}");
        assert_has(
            &found[0],
            &[
                "warning[cel-unguarded-field]",
                &format!("reads `{field}`, which is optional"),
                &format!("!has({field})"),
            ],
        );
    }
}

#[test]
fn a_field_that_is_guarded_or_demanded_gets_no_warning() {
    let guarded: [&[&str]; 11] = [
        &["self.mode == 'Fixed' || self.least > 0"],
        &["self.step <= self.most"],
        &["!has(self.least) || self.least > 0"],
        &["self.least > 0 || !has(self.least)"],
        &["has(self.least) ? self.least > 0 : true"],
        &["self.?least.orValue(1) > 0"],
        &["self.ports.all(p, !has(p.number) || p.number > 0)"],
        &["self.ports.filter(p, has(p.number)).all(p, p.number > 0)"],
        &["has(self.least) == has(self.other) && (!has(self.least) || self.least < self.other)"],
        &[
            "self.mode == 'Fixed' || has(self.least)",
            "self.mode == 'Fixed' || self.least < 9",
        ],
        &[
            "has(self.least) == has(oldSelf.least)",
            "!has(self.least) || self.least == oldSelf.least",
        ],
    ];
    for rules in guarded {
        assert_eq!(unguarded(rules), [""; 0], "{rules:?}");
    }
}

fn rules(crd: &Value) -> Vec<String> {
    let findings = crds(crd).lint();
    Vec::from_iter(findings.iter().map(|finding| finding.rule().to_owned()))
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
fn a_cost_that_only_an_unreal_size_reaches_is_no_warning() {
    let rules = json!([{"rule": "self.all(x, x > 0)"}]);
    let crd = widgets(
        json!({"type": "array", "items": {"type": "integer"}, "x-kubernetes-validations": rules}),
    );
    assert_eq!(crds(&crd).lint(), []);
}
