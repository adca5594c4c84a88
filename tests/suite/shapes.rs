//! Rust types to schemas.

use std::collections::{BTreeMap, HashSet};

use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::{Container, ContainerPort, PodTemplateSpec};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::apimachinery::pkg::runtime::RawExtension;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::types::{only_crd, registry};
use crate::common::{shapes, validated, widget};
use crate::{findings, spec, spec_of};

fn accepts<T: JsonSchema + Serialize + DeserializeOwned>(specs: Value) -> Vec<bool> {
    let objects: Vec<_> = specs
        .as_array()
        .unwrap()
        .iter()
        .cloned()
        .map(widget)
        .collect();
    let stored = validated(&only_crd(&registry::<T>()), &objects);
    stored
        .iter()
        .zip(&objects)
        .map(|(stored, sent)| {
            stored
                .as_ref()
                .is_some_and(|stored| stored["spec"] == sent["spec"])
        })
        .collect()
}

#[test]
fn what_serde_writes_is_kept_and_what_it_cannot_read_is_refused() {
    for shape in shapes::all() {
        shape.keeps_the_promise(60, |specs| {
            let objects: Vec<_> = specs.iter().cloned().map(widget).collect();
            validated(&shape.crd, &objects)
                .into_iter()
                .map(|stored| Some(stored?["spec"].take()))
                .collect()
        });
    }
}

#[test]
fn an_ordinary_struct_gives_the_schema_that_a_person_would_write() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        level: Option<Level>,
        note: Option<String>,
        #[serde(default)]
        size: i64,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    enum Level {
        Low,
        High,
    }
    let properties = json!({
        "name": {"type": "string"},
        "level": {"type": "string", "enum": ["Low", "High"]},
        "note": {"type": "string", "nullable": true},
        "size": {"type": "integer", "format": "int64", "default": 0},
    });
    assert_eq!(
        spec_of::<Spec>(),
        json!({"type": "object", "required": ["name"], "properties": properties})
    );

    let as_kube_has_it = spec(&registry::<Spec>().nullable_options(true));
    assert_eq!(
        as_kube_has_it["properties"]["level"],
        json!({"type": "string", "nullable": true, "anyOf": [{"enum": ["Low", "High"]}], "description": "One of `Low`, `High`."})
    );
}

#[test]
fn an_externally_tagged_enum_is_a_choice_of_fields() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    enum Source {
        Git(String),
        Image(String),
    }
    assert_eq!(
        spec_of::<Source>()["oneOf"],
        json!([{"required": ["Git"]}, {"required": ["Image"]}])
    );
}

#[test]
fn free_form_json_is_kept_whole() {
    let content = json!([{"a": {"b": [1, null, {"c": true}]}}]);
    assert_eq!(accepts::<Value>(content.clone()), [true]);
    assert_eq!(accepts::<RawExtension>(content.clone()), [true]);
    assert_eq!(accepts::<BTreeMap<String, Value>>(content), [true]);
}

#[test]
fn a_recursive_type_is_checked_near_the_top_and_kept_below() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Node {
        name: String,
        children: Vec<Node>,
    }
    let tree = (0..8).fold(
        json!({"name": "leaf", "children": []}),
        |child, _| json!({"name": "n", "children": [child]}),
    );
    assert_eq!(
        accepts::<Node>(json!([tree, {"name": "n", "children": [{}]}])),
        [true, false]
    );
    assert_eq!(
        findings(&registry::<Node>()),
        ["loose-schema .spec.children[].children[].children[]"]
    );
}

#[test]
fn a_recursive_enum_installs() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    enum Expr {
        True,
        Not(Box<Expr>),
        And(Box<Expr>, Box<Expr>),
        Any { of: BTreeMap<String, Expr> },
    }
    let deep = (0..6).fold(
        json!("True"),
        |inner, _| json!({"And": [{"Not": inner}, "True"]}),
    );
    assert_eq!(
        accepts::<Expr>(json!([deep, "False", {"Not": 1}])),
        [true, false, false]
    );
}

#[test]
fn a_schema_that_explodes_when_written_out_is_refused() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Four<T> {
        a: Box<T>,
        b: Box<T>,
        c: Box<T>,
        d: Box<T>,
    }
    type Sixteen<T> = Four<Four<T>>;
    type Huge = Sixteen<Sixteen<Sixteen<Sixteen<Sixteen<Sixteen<Sixteen<Sixteen<bool>>>>>>>>;
    assert_eq!(findings(&registry::<Huge>())[0], "schema-too-large .");
}

#[test]
fn integer_keys_are_checked_where_the_server_can_afford_it() {
    type Ports = BTreeMap<u16, String>;
    assert_eq!(
        accepts::<Ports>(json!([{"80": "a"}, {"http": "a"}, {"-1": "a"}, {"080": "a"}])),
        [true, false, false, false]
    );
    let in_a_list = registry::<Vec<Ports>>();
    assert!(
        spec(&in_a_list)["items"]
            .get("x-kubernetes-validations")
            .is_none()
    );
    assert!(
        in_a_list
            .findings()
            .iter()
            .any(|finding| finding.message().contains("keys are not checked"))
    );
}

#[test]
fn a_map_beside_fields_of_another_type_is_kept_with_a_warning() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        enabled: bool,
        #[serde(flatten)]
        rest: BTreeMap<String, String>,
    }
    assert_eq!(
        accepts::<Spec>(json!([{"enabled": true, "x": "y"}, {"x": "y"}])),
        [true, false]
    );
    assert_eq!(findings(&registry::<Spec>()), ["loose-schema .spec"]);
}

#[test]
fn addresses_and_times_take_only_what_rust_parses() {
    assert_eq!(
        accepts::<url::Url>(json!([
            "https://example.com/",
            "mailto:a@example.com",
            "/path",
            "http://"
        ])),
        [true, true, false, false]
    );
    assert_eq!(
        accepts::<std::net::Ipv4Addr>(json!(["192.0.2.1", "192.0.2.01", "::ffff:192.0.2.1"])),
        [true, false, false]
    );
    assert_eq!(
        accepts::<uuid::Uuid>(json!([
            uuid::Uuid::max(),
            "ffffffff-ffffffffffffffffffffffff"
        ])),
        [true, false]
    );
    assert_eq!(
        accepts::<chrono::NaiveDateTime>(json!(["2024-01-02T03:04:05.5", "2024-01-02"])),
        [true, false]
    );
    assert_eq!(
        accepts::<Quantity>(json!(["1Gi", 2, "much"])),
        [true, true, false]
    );
}

#[test]
fn a_default_that_would_differ_between_runs_is_left_to_serde() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[serde(default = "random")]
        seed: u32,
        #[serde(default = "now")]
        since: Time,
        #[serde(default = "letters")]
        set: HashSet<char>,
    }
    fn random() -> u32 {
        fastrand::u32(..)
    }
    fn now() -> Time {
        serde_json::from_value(json!(crdgen::conditions::SystemClock)).unwrap()
    }
    fn letters() -> HashSet<char> {
        ('a'..='e').collect()
    }
    let defaults = ["seed", "since", "set"]
        .map(|name| spec_of::<Spec>()["properties"][name]["default"].take());
    assert_eq!(
        defaults,
        [Value::Null, Value::Null, json!(["a", "b", "c", "d", "e"])]
    );
}

#[test]
fn a_field_that_serde_skips_but_needs_is_a_warning() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tags: Vec<String>,
    }
    assert_eq!(
        findings(&registry::<Spec>()),
        ["unreadable-output .spec.tags"]
    );
}

#[test]
fn a_hand_written_choice_of_required_fields_is_kept() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[schemars(extend("oneOf" = [{"required": ["a"]}, {"required": ["b"], "properties": {"b": {"const": "x"}}}]))]
    struct Spec {
        a: Option<String>,
        b: Option<String>,
    }
    assert_eq!(
        accepts::<Spec>(json!([{"a": "y"}, {"b": "x"}, {"b": "y"}, {}])),
        [true, true, false, false]
    );
}

#[test]
fn kubernetes_types_carry_their_list_and_map_types() {
    let pod = spec_of::<PodTemplateSpec>()["properties"]["spec"]["properties"].take();
    assert_eq!(
        pod["containers"]["x-kubernetes-list-map-keys"],
        json!(["name"])
    );
    assert_eq!(pod["nodeSelector"]["x-kubernetes-map-type"], "atomic");
    assert_eq!(
        spec_of::<Vec<Condition>>()["x-kubernetes-list-map-keys"],
        json!(["type"])
    );
    assert_eq!(
        spec_of::<Deployment>()["properties"]["kind"]["enum"],
        json!(["Deployment"])
    );
    assert_eq!(
        accepts::<PodTemplateSpec>(json!([{"metadata": {"labels": {"app": "a"}}}])),
        [true]
    );
}

#[test]
fn a_list_key_gets_its_default_only_when_asked_for() {
    let ports = |registry| spec(&registry)["properties"]["ports"].take();
    assert_eq!(
        ports(registry::<Container>())["x-kubernetes-list-type"],
        "atomic"
    );
    let keyed = ports(registry::<Container>().list_key_defaults(true));
    assert_eq!(
        keyed["x-kubernetes-list-map-keys"],
        json!(["containerPort", "protocol"])
    );
    assert_eq!(keyed["items"]["properties"]["protocol"]["default"], "TCP");

    #[derive(Serialize, Deserialize, JsonSchema)]
    #[schemars(transform = crdgen::marker::ListMapKeys(&["containerPort", "protocol"]))]
    struct Ports(Vec<ContainerPort>);
    assert_eq!(
        spec_of::<Ports>()["items"]["properties"]["protocol"]["default"],
        "TCP"
    );
}
