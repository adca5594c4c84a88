//! Searches and proofs are bounded, and what they cannot decide is left for review.

use serde_json::{Value, json};

use crate::assert_has;
use crate::common::{Sandbox, widget, widgets};

fn changes(old: Value, new: Value) -> Vec<Value> {
    let sandbox = Sandbox::new()
        .file("old", widgets(old).to_string())
        .file("new", widgets(new).to_string());
    let report = sandbox
        .run(&["diff", "old", "new", "-o=json"])
        .exits(1)
        .json();
    report["changes"].as_array().unwrap().clone()
}

fn count(changes: &[Value], severity: &str) -> usize {
    changes
        .iter()
        .filter(|change| change["severity"] == severity)
        .count()
}

fn wide(size: usize, field: Value) -> Value {
    let names: Vec<_> = (0..size).map(|index| format!("field{index}")).collect();
    let fields: Value = names.iter().map(|name| (name, field.clone())).collect();
    json!({"type": "object", "properties": fields, "required": names})
}

/// The rule on the parent might keep the old values out, so only a witness can decide these changes.
fn wide_with_rule(size: usize, maximum: i32) -> Value {
    let mut schema = wide(size, json!({"type": "integer", "maximum": maximum}));
    schema["x-kubernetes-validations"] = json!([{"rule": "self.field0 > -9"}]);
    schema
}

#[test]
fn changes_past_the_budget_are_for_review_and_say_why() {
    let changes = changes(wide_with_rule(500, 9), wide_with_rule(500, 8));
    assert_eq!(
        (count(&changes, "breaking"), count(&changes, "review")),
        (100, 400)
    );
    assert_has(
        changes[499]["message"].as_str().unwrap(),
        &["the search for a witness reached its limit"],
    );
}

#[test]
fn a_plain_bound_is_decided_by_arithmetic_however_many_change() {
    let list = json!({"type": "array", "items": {"type": "boolean"}});
    let map = json!({"type": "object", "additionalProperties": {"type": "boolean"}});
    for (field, keyword, [old, new], refused) in [
        (json!({"type": "integer"}), "maximum", [9, 8], "`9` is"),
        (json!({"type": "number"}), "minimum", [1, 4], "`3` is"),
        (
            json!({"type": "string"}),
            "maxLength",
            [9, 4],
            "a string of length 5",
        ),
        (list, "minItems", [0, 1], "a list of length 0"),
        (map, "maxProperties", [2, 1], "a map of size 2"),
    ] {
        let [old, new] = [old, new].map(|bound| {
            let mut field = field.clone();
            field[keyword] = json!(bound);
            wide(500, field)
        });
        let changes = changes(old, new);
        assert_eq!(count(&changes, "breaking"), 500, "{keyword}");
        assert_has(changes[499]["message"].as_str().unwrap(), &[refused]);
    }
}

#[test]
fn arithmetic_calls_no_bound_breaking_that_another_keyword_makes_harmless() {
    let schema = |most: i32| {
        wide(
            500,
            json!({"type": "integer", "multipleOf": 5, "maximum": most}),
        )
    };
    assert_eq!(count(&changes(schema(9), schema(8)), "breaking"), 0);
}

#[test]
fn what_the_new_crd_finds_missing_counts_against_the_budget() {
    let required = wide(1500, json!({"type": "integer"}));
    let mut optional = required.clone();
    optional["required"] = json!([]);
    let changes = changes(optional, required);
    assert_eq!(changes[0]["witness"]["spec"], json!({}));
    assert_has(
        changes[1499]["message"].as_str().unwrap(),
        &["the search for a witness reached its limit"],
    );
}

#[test]
fn branches_within_branches_are_proved_or_refuted() {
    let schema = |maximum: i32| {
        let wrap = |inner, at: i32| json!({"anyOf": [inner, {"minimum": at, "maximum": at}]});
        let mut schema = (1000..1030).fold(json!({"maximum": maximum}), wrap);
        schema["type"] = json!("integer");
        schema
    };
    assert_eq!(changes(schema(8), schema(9))[0]["severity"], "compatible");
    assert_eq!(changes(schema(9), schema(8))[0]["witness"]["spec"], 9);
}

#[test]
fn a_witness_that_no_server_could_store_is_not_built() {
    let schema = |depth: usize, maximum: i32| {
        let wrap = |inner, _| json!({"type": "array", "items": inner, "minItems": 2});
        (0..depth).fold(json!({"type": "integer", "maximum": maximum}), wrap)
    };
    assert_eq!(
        changes(schema(4, 9), schema(4, 8))[0]["severity"],
        "breaking"
    );
    assert_eq!(
        changes(schema(40, 9), schema(40, 8))[0]["severity"],
        "review"
    );
}

#[test]
fn patterns_with_a_million_states_are_never_called_compatible() {
    let schema =
        |tail: usize| json!({"type": "string", "pattern": format!("^(a|b)*a(a|b){{{tail}}}$")});
    assert_eq!(changes(schema(3), schema(4))[0]["witness"]["spec"], "aaaa");
    let change = &changes(schema(20), schema(21))[0];
    assert_eq!(change["rule"], "pattern-changed");
    assert_ne!(change["severity"], "compatible");
}

#[test]
fn a_rule_that_loops_twice_over_one_list_is_proved_or_refuted() {
    let schema = |rule: &str| {
        let item = json!({"type": "integer", "minimum": 0, "maximum": 9});
        json!({"type": "array", "maxItems": 4, "items": item, "x-kubernetes-validations": [{"rule": rule}]})
    };
    let unique = schema("self.all(a, self.exists_one(b, a == b))");
    let same = schema("self.all(a, self.all(b, a == b))");
    let same_or_zero = schema("self.all(a, self.all(b, a == b || b == 0))");
    let severity =
        |old: &Value, new: &Value| changes(old.clone(), new.clone())[0]["severity"].clone();
    assert_eq!(severity(&same, &same_or_zero), "compatible");
    assert_eq!(severity(&same, &unique), "breaking");
    assert_eq!(severity(&unique, &same), "breaking");
}

#[test]
fn each_of_many_changed_rules_is_paired_with_the_one_it_replaces() {
    let schema = |margin: usize| {
        let rule = |index| json!({"rule": format!("self.field{index} > 0 || self.field{index} < -{margin}")});
        let mut schema = wide(60, json!({"type": "integer"}));
        schema["x-kubernetes-validations"] = (0..60).map(rule).collect();
        schema
    };
    let changes = changes(schema(5), schema(6));
    assert_eq!(changes.len(), 60);
    for change in changes {
        assert_eq!(
            change["old"].as_str().unwrap().replace("-5", "-6"),
            change["new"]
        );
    }
}

#[test]
fn a_long_enum_and_a_wide_object_are_checked_like_small_ones() {
    let cases: Vec<_> = (0..100).map(|index| format!("zone-{index}")).collect();
    let crd = widgets(wide(300, json!({"type": "string", "enum": cases})));
    let sandbox = Sandbox::new().file("crd", crd.to_string());
    let object = widget(json!({"field1": "zone-99", "field2": "zone-100", "field299x": "zone-1"}));
    let report = sandbox
        .pipe(&["validate", "-", "--crds=crd"], object.to_string())
        .exits(1)
        .stdout;
    assert_has(&report, &["did you mean `field299`?", "is not one of"]);
    assert_eq!(report.matches("error[enum]").count(), 1);
}
