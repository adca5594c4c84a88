//! The probe's repairs do no harm, whatever schema an author has written by hand over serde's derive.

use std::net::SocketAddr;

use crdgen::{Crds, Options, Registry};
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::types::Widget;
use crate::common::widget;
use crate::{assert_has, findings, only_finding, spec};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(bound = "")]
struct ByHand<T>(#[schemars(with = "Value")] T);

/// A registry whose spec is a `T` with this schema.
fn by_hand<T: Serialize + DeserializeOwned>(schema: &Value, options: Options) -> Registry {
    let schema = schema.clone();
    let describe =
        move |root: &mut Schema| root.get_mut("properties").unwrap()["spec"] = schema.clone();
    crdgen::registry![Widget<ByHand<T>> => options.root(describe)]
}

/// An object with the fields `type`, `a` and `b`, and these keywords besides.
fn flat(keywords: Value) -> Value {
    let text = json!({"type": "string"});
    let tag = json!({"type": "string", "enum": ["A", "B", "C"]});
    let mut schema = json!({"type": "object", "properties": {"type": tag, "a": text, "b": text}});
    (schema.as_object_mut().unwrap()).extend(keywords.as_object().unwrap().clone());
    schema
}

fn schemas() -> Vec<Value> {
    let text = json!({"type": "string"});
    let either = json!([{"required": ["a"]}, {"required": ["b"]}]);
    let typed =
        json!([{"type": "object", "required": ["a"]}, {"type": "object", "required": ["b"]}]);
    let tagged = |tag, field| json!({"properties": {"type": {"enum": [tag]}}, "required": [field]});
    let rule = |rule| json!({"x-kubernetes-validations": [{"rule": rule}]});
    let keywords = [
        json!({}),
        json!({"required": ["type"]}),
        json!({"required": ["type"], "properties": {"type": text, "a": text, "b": text}}),
        json!({"oneOf": either}),
        json!({"anyOf": either}),
        json!({"oneOf": typed}),
        json!({"anyOf": typed}),
        json!({"allOf": [{"anyOf": either}]}),
        json!({"not": {"required": ["a", "b"]}}),
        json!({"minProperties": 1, "maxProperties": 2}),
        json!({"required": ["type"], "oneOf": [tagged("A", "a"), tagged("B", "b"), tagged("C", "type")]}),
        rule("has(self.a) != has(self.b)"),
        rule("!has(self.a) || self.a != 'x'"),
        rule("!has(self.type) || self.type != 'A' || has(self.b)"),
    ];
    keywords.map(flat).into()
}

/// Every combination of a few values. `old` and `alpha` are aliases in some of the types.
fn objects() -> Vec<Value> {
    let choices = [
        ("type", json!(["A", "B", "C", "alpha"])),
        ("a", json!([null, "x", "1s"])),
        ("b", json!([null, "x"])),
    ];
    let mut objects = vec![json!({}), json!({"old": "x"})];
    for (name, values) in choices {
        for mut object in objects.clone() {
            for value in values.as_array().unwrap() {
                object[name] = value.clone();
                objects.push(object.clone());
            }
        }
    }
    objects
}

fn is_refused_by_author(crds: &Crds, spec: &Value) -> bool {
    let authors = [
        "one-of",
        "any-of",
        "not",
        "rule",
        "min-properties",
        "max-properties",
    ];
    let verdict = crds.validate(&widget(spec.clone()));
    verdict
        .errors()
        .any(|error| authors.contains(&error.rule()))
}

/// Holds each schema over `T` to both rules. Gives the number of schemas that were repaired.
fn assert_harmless<T: Serialize + DeserializeOwned>() -> usize {
    let write = |spec: &Value| {
        serde_json::from_value::<T>(spec.clone())
            .ok()
            .map(|read| json!(read))
    };
    let store = |crds: &Crds, spec: &Value| {
        Some(crds.validate(&widget(spec.clone())).stored()?["spec"].clone())
    };
    let is_repaired = |schema: &Value| {
        let before = by_hand::<T>(schema, Options::new().no_probe())
            .build()
            .unwrap();
        let after = by_hand::<T>(schema, Options::new()).build().unwrap();
        if before.diff(&after).is_empty() {
            return false;
        }
        for sent in objects() {
            let about =
                |spec: &Value| format!("{spec}, for {} under {schema}", std::any::type_name::<T>());
            if let Some(written) = write(&sent) {
                let is_written_back =
                    (sent.as_object().unwrap().iter()).all(|(name, value)| written[name] == *value);
                for spec in [Some(&written), is_written_back.then_some(&sent)]
                    .into_iter()
                    .flatten()
                {
                    assert!(
                        store(&before, spec).is_none() || store(&after, spec).is_some(),
                        "now refused: {}",
                        about(spec)
                    );
                }
            }
            let Some(stored) = store(&after, &sent) else {
                continue;
            };
            // What the operator reads under an alias counts as the field itself.
            let has_alias = stored.get("old").is_some() || stored["type"] == "alpha";
            let meant = if has_alias {
                write(&stored).unwrap_or(sent)
            } else {
                sent
            };
            assert!(
                !is_refused_by_author(&before, &meant),
                "now let in: {}",
                about(&stored)
            );
        }
        true
    };
    schemas()
        .iter()
        .filter(|schema| is_repaired(schema))
        .count()
}

macro_rules! serde_types {
    ($($item:item)+) => { $(#[derive(Serialize, Deserialize)] $item)+ };
}

serde_types! {
    struct Nulls { r#type: Option<String>, a: Option<String>, b: Option<String> }
    #[serde(tag = "type")]
    enum Tagged { A { a: String }, B { b: String }, C }
}

#[test]
fn repairs_of_hand_written_schemas_over_structs_do_no_harm() {
    serde_types! {
        enum Tag { #[serde(alias = "alpha")] A, B, #[serde(skip_deserializing)] C }
        struct Aliased {
            #[serde(skip_serializing_if = "Option::is_none")] r#type: Option<Tag>,
            #[serde(skip_serializing_if = "Option::is_none", alias = "old")] a: Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")] b: Option<String>,
        }
        struct Needing { r#type: Option<String>, a: String, b: Option<SocketAddr> }
        struct Flattened { #[serde(flatten)] all: Nulls }
        struct Waiting { r#type: Option<String>, a: Option<kube::core::Duration>, b: Option<String> }
    }
    let repaired = [
        assert_harmless::<Nulls>(),
        assert_harmless::<Aliased>(),
        assert_harmless::<Flattened>(),
        assert_harmless::<Waiting>(),
    ];
    assert!(repaired.iter().all(|&count| count > 0), "{repaired:?}");
    let required = by_hand::<Needing>(&flat(json!({})), Options::new());
    assert_eq!(spec(&required)["required"], json!(["a"]));
}

#[test]
fn repairs_of_hand_written_schemas_over_enums_do_no_harm() {
    serde_types! {
        #[serde(tag = "type")]
        enum UnitFirst { A, B { a: String }, C { a: String, b: Option<String> } }
        #[serde(tag = "type")]
        enum SharedField { A { a: kube::core::Duration }, B { a: String }, C { b: Option<String> } }
        #[serde(tag = "type", content = "a")]
        enum Adjacent { A(String), B(Option<String>), C }
        #[serde(untagged)]
        enum Untagged { A { a: String, b: Option<String> }, B { b: String } }
        #[serde(rename_all = "lowercase")]
        enum External { A(String), B(Option<String>) }
    }
    let repaired = assert_harmless::<Tagged>()
        + assert_harmless::<UnitFirst>()
        + assert_harmless::<SharedField>()
        + assert_harmless::<Adjacent>()
        + assert_harmless::<Untagged>()
        + assert_harmless::<External>();
    assert!(repaired > 0);
}

#[test]
fn one_variants_field_is_not_required_of_all_and_the_help_says_which() {
    let schema = flat(json!({"required": ["type"]}));
    let registry = by_hand::<Tagged>(&schema, Options::new());
    assert_eq!(spec(&registry)["required"], json!(["type"]));
    let help = "`#[crd(rule(\"self.type != 'A' || has(self.a)\"))]`";
    assert_has(&only_finding(&registry), &["missing field `a`", help]);

    let rules = json!([{"rule": "self.type != 'A' || has(self.a)"}, {"rule": "self.type != 'B' || has(self.b)"}]);
    let half = flat(json!({"required": ["type"], "x-kubernetes-validations": [rules[0]]}));
    assert_has(
        &only_finding(&by_hand::<Tagged>(&half, Options::new())),
        &["self.type != 'B' || has(self.b)"],
    );
    let followed = flat(json!({"required": ["type"], "x-kubernetes-validations": rules}));
    assert_eq!(
        findings(&by_hand::<Tagged>(&followed, Options::new())),
        [""; 0]
    );
}

#[test]
fn under_like_kube_the_help_does_no_harm_either() {
    fn step(_: &mut schemars::SchemaGenerator) -> Schema {
        flat(json!({"required": ["type"]})).try_into().unwrap()
    }
    #[derive(Serialize, Deserialize, Clone, Debug)]
    #[serde(tag = "type")]
    enum Step {
        A { a: String },
        B,
        C,
    }
    #[derive(kube::CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug)]
    #[kube(group = "example.com", version = "v1", kind = "Job")]
    struct JobSpec {
        #[schemars(schema_with = "step")]
        step: Step,
    }
    let finding = only_finding(&crdgen::registry![Job].like_kube());
    assert_has(
        &finding,
        &["loose-schema", "self.type != 'A' || has(self.a)"],
    );
    assert!(!finding.contains("crd(required)"), "{finding}");
}

#[test]
fn null_is_not_let_into_a_one_of_and_the_help_is_to_skip_it() {
    let one_of = json!([{"required": ["a"]}, {"required": ["b"]}]);
    let registry = by_hand::<Nulls>(&flat(json!({"oneOf": one_of})), Options::new());
    assert_eq!(spec(&registry)["oneOf"], one_of);
    assert_eq!(
        findings(&registry),
        ["lost-value .spec.b", "lost-value .spec.a"]
    );
    assert_has(
        &registry.findings()[0].to_string(),
        &["writes `null`", "skip_serializing_if"],
    );
}

#[test]
fn a_schema_that_provably_accepts_no_object_is_an_error() {
    let only =
        |field: Value| json!({"type": "object", "required": ["a"], "properties": {"a": field}});
    let rules = |rules: &[&str]| Value::from_iter(rules.iter().map(|rule| json!({"rule": rule})));
    let empty = [
        (
            flat(json!({"oneOf": [{}, {}, {"required": ["a"]}]})),
            ".spec",
            "oneOf",
        ),
        (
            flat(
                json!({"required": ["a", "b"], "oneOf": [{"required": ["a"]}, {"required": ["b"]}]}),
            ),
            ".spec",
            "oneOf",
        ),
        (flat(json!({"required": ["c"]})), ".spec", "`c` is missing"),
        (
            flat(json!({"required": ["a"], "x-kubernetes-validations": rules(&["!has(self.a)"])})),
            ".spec",
            "!has(self.a)",
        ),
        (
            flat(
                json!({"required": ["type"], "x-kubernetes-validations": rules(&["self.type == 'D'"])}),
            ),
            ".spec",
            "'D'",
        ),
        (
            only(json!({"type": "string", "minLength": 3, "maxLength": 2})),
            ".spec.a",
            "maxLength",
        ),
        (
            only(json!({"type": "string", "enum": ["x"], "pattern": "^y$"})),
            ".spec.a",
            "^y$",
        ),
        (
            only(json!({"type": "integer", "minimum": 1, "maximum": 4, "multipleOf": 5})),
            ".spec.a",
            "multiple",
        ),
    ];
    for (schema, path, reason) in empty {
        let registry = by_hand::<Value>(&schema, Options::new());
        assert_has(
            &registry.build().unwrap_err().to_string(),
            &["error[accepts-nothing]", reason],
        );
        assert_eq!(findings(&registry), [format!("accepts-nothing {path}")]);
    }
    let unproven = only(json!({"type": "string", "maxLength": 2, "pattern": "^abc$"}));
    assert_eq!(
        findings(&by_hand::<Value>(&unproven, Options::new())),
        ["no-accepted-object .spec.a"]
    );
}
