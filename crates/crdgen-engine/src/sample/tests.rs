use serde_json::{Value, json};

use super::language::StringSearch;
use super::{Allowance, Hints, Sampler, shortest};
use crate::Target;
use crate::model::{Crd, Path, Step};
use crate::validate::Validator;

fn crd(spec: Value) -> Crd {
    let decoded = Crd::decode(&json!({
        "apiVersion": Crd::API_VERSION,
        "kind": Crd::KIND,
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {
                "openAPIV3Schema": {"type": "object", "properties": {"spec": spec}},
            }}],
        },
    }));
    assert!(decoded.problems.is_empty());
    decoded.value
}

fn with_field(x: Value) -> Crd {
    crd(json!({"type": "object", "required": ["x"], "properties": {"x": x}}))
}

fn sampler(crd: &Crd) -> Sampler<'_> {
    Sampler::new(crd, &crd.versions[0], Target::default())
}

fn is_accepted(crd: &Crd, object: &Value) -> bool {
    let verdict = Validator::new(crd, &crd.versions[0], Target::default()).create(object);
    verdict.is_accepted() && verdict.pruned.is_empty()
}

fn demanding_fields() -> Vec<Value> {
    let text = json!({"type": "string"});
    let rule = |rule: &str| json!([{"rule": rule}]);
    vec![
        json!({"type": "string", "pattern": "^[A-Z]{2}-\\d+$", "minLength": 12}),
        json!({"type": "string", "format": "uuid"}),
        json!({"type": "string", "maxLength": 0}),
        json!({"type": "integer", "minimum": 10, "exclusiveMinimum": true, "multipleOf": 7}),
        json!({"type": "number", "minimum": 0.1, "maximum": 0.2, "exclusiveMaximum": true}),
        json!({"x-kubernetes-int-or-string": true, "minimum": 5, "pattern": "%$"}),
        json!({"type": "object", "minProperties": 3, "additionalProperties": text}),
        json!({"type": "object", "x-kubernetes-embedded-resource": true,
            "x-kubernetes-preserve-unknown-fields": true}),
        json!({"type": "array", "minItems": 20, "x-kubernetes-list-type": "set",
            "items": {"type": "string", "pattern": "^[a-f]{3}$"}}),
        json!({"type": "array", "minItems": 4, "x-kubernetes-list-type": "map",
            "x-kubernetes-list-map-keys": ["a", "b"],
            "items": {"type": "object", "required": ["a", "b"], "properties": {
                "a": {"type": "boolean"}, "b": {"type": "string", "enum": ["x", "y"]}}}}),
        json!({"type": "object", "properties": {"a": text, "b": text, "c": text},
            "oneOf": [{"required": ["a"]}, {"required": ["b", "c"]}], "not": {"required": ["a"]}}),
        json!({"type": "string", "x-kubernetes-validations": rule("self.startsWith('s3://')")}),
        json!({"type": "object", "properties": {
                "low": {"type": "integer"}, "high": {"type": "integer"}, "mode": text},
            "x-kubernetes-validations":
                rule("self.mode == 'range' && self.low > 5 && self.low < self.high")}),
    ]
}

#[test]
fn a_sample_has_only_what_is_required_and_reads_plausibly() {
    let crd = crd(
        json!({"type": "object", "required": ["url", "port", "mode"], "properties": {
            "url": {"type": "string"},
            "port": {"type": "integer"},
            "mode": {"type": "string", "enum": ["a", "b"], "default": "b"},
            "extra": {"type": "string"},
        }}),
    );
    let expected = json!({
        "apiVersion": "example.com/v1",
        "kind": "Widget",
        "metadata": {"name": "example"},
        "spec": {"mode": "b", "port": 8080, "url": "https://example.com"},
    });
    assert_eq!(sampler(&crd).sample(), Ok(expected));
}

#[test]
fn samples_meet_keywords_junctors_and_rules() {
    for field in demanding_fields() {
        let crd = with_field(field.clone());
        let sample = sampler(&crd).sample();
        let is_good = |object| is_accepted(&crd, object) && !object["spec"]["x"].is_null();
        assert!(sample.as_ref().is_ok_and(is_good), "{field}: {sample:?}");
    }
}

#[test]
fn random_objects_are_accepted_vary_and_repeat_by_seed() {
    let fields = demanding_fields().into_iter().enumerate();
    let fields: Value = fields.map(|(n, field)| (format!("f{n}"), field)).collect();
    let crd = crd(json!({"type": "object", "properties": fields}));
    let objects = || (0..30).filter_map(|seed| sampler(&crd).random(seed));
    let mut all: Vec<_> = objects().collect();
    assert!(all.iter().all(|object| is_accepted(&crd, object)));
    assert!(objects().eq(all.iter().cloned()));
    all.sort_by_key(Value::to_string);
    all.dedup();
    assert!(all.len() >= 25, "{all:?}");
}

#[test]
fn an_impossible_or_enormous_schema_ends_without_a_valid_spec() {
    let huge = |items| json!({"type": "array", "minItems": 1_000_000_000, "items": items});
    for field in [
        json!({"type": "integer", "minimum": 2, "maximum": 1}),
        json!({"type": "string", "minLength": i64::MAX}),
        huge(huge(json!({"type": "boolean"}))),
    ] {
        let crd = with_field(field);
        let sample = sampler(&crd).sample();
        assert!(sample.is_err() || sample.is_ok_and(|object| object["spec"].is_null()));
    }
}

#[test]
fn a_wished_value_gets_the_surroundings_that_it_needs() {
    let crd = with_field(json!({
        "type": "array", "minItems": 2,
        "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"],
        "items": {"type": "object", "required": ["id"], "properties": {
            "id": {"type": "string", "pattern": "^[a-z]{3}-[0-9]{2}$"},
            "n": {"type": "integer", "maximum": 10},
        }},
    }));
    let path = Path::of(["spec", "x"]).with(Step::Items).field("n");
    let object = sampler(&crd).holding(&path, Some(json!(7))).unwrap();
    assert!(is_accepted(&crd, &object));
    assert_eq!(object["spec"]["x"][0]["n"], 7);
    assert_eq!(sampler(&crd).holding(&path, Some(json!(11))), None);

    let is_large = |n: &Value| n.as_i64() > Some(9);
    let object = sampler(&crd).satisfying(&path, &Hints::default(), &is_large);
    assert_eq!(object.unwrap()["spec"]["x"][0]["n"], 10);
}

#[test]
fn patterns_are_compared_by_the_strings_that_they_match() {
    let text = |text: &str| StringSearch::Text(text.to_owned());
    let only_in = |old, new| shortest(&[old], Some(new), 0..=1000, &Allowance::unlimited());
    assert_eq!(only_in("^[a-z0-9]+$", "^[a-z]+$"), text("1"));
    assert_eq!(only_in("^[a-z]+$", "^[a-z0-9]+$"), StringSearch::Nothing);
    assert_eq!(only_in("[a-z]", "^[a-z]+$"), text("a1"));
    assert_eq!(only_in("", "^.*$"), text("\n"));
    assert_eq!(only_in("^\\pL$", "^[a-zA-Z]$"), text("é"));
    assert_eq!(only_in("^a(-*a)*$", "^a([-a]*a)?$"), StringSearch::Nothing);
    assert_eq!(only_in("(", "a"), StringSearch::Unknown);
    assert_eq!(
        shortest(&["^(ab)+$"], None, 3..=9, &Allowance::unlimited()),
        text("abab")
    );
    assert_eq!(
        shortest(&["^(ab)+$"], None, 3..=3, &Allowance::unlimited()),
        StringSearch::Nothing
    );
}

#[test]
fn a_search_for_a_string_is_paid_for_and_stops_with_its_allowance() {
    let search = |pattern, allowance: &Allowance| shortest(&[pattern], None, 0..=999, allowance);
    let (small, large) = (Allowance::of(500), Allowance::of(50_000));
    assert_eq!(search("^a{200}$", &small), StringSearch::Unknown);
    assert!(small.has_run_out());
    assert_eq!(search("^a{200}$", &large).text(), Some("a".repeat(200)));

    // The second search is remembered, and costs the same.
    let spent = [Allowance::unlimited(), Allowance::unlimited()].map(|allowance| {
        search("^a{200}$", &allowance);
        allowance.spent()
    });
    assert_eq!(spent, [large.spent(); 2]);
}
