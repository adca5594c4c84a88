//! What serde itself says of a type, where schemars is wrong or silent.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use crdgen::{Options, marker};
use k8s_openapi::api::core::v1::{Container, Secret};
use kube::CustomResource;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::common::types::{Widget, registry};
use crate::common::widget;
use crate::{assert_has, findings, only_finding, spec};

/// Holds a type to the round-trip guarantee, with no warning: the server stores each of `valid` so
/// that it reads the same, and none of `invalid` so that it cannot be read.
#[track_caller]
pub(crate) fn assert_exact<T: JsonSchema + Serialize + DeserializeOwned + PartialEq>(
    valid: Value,
    invalid: Value,
) {
    let registry = registry::<T>();
    assert_eq!(registry.findings(), []);
    let crds = registry.build().unwrap();
    let read = |spec: &Value| serde_json::from_value::<T>(spec.clone()).ok();
    for spec in valid.as_array().unwrap() {
        let verdict = crds.validate(&widget(spec.clone()));
        let stored = &verdict
            .stored()
            .unwrap_or_else(|| panic!("{spec}: {verdict:?}"))["spec"];
        assert!(
            read(spec).is_some() && read(stored) == read(spec),
            "{spec} is stored as {stored}"
        );
    }
    for spec in invalid.as_array().unwrap() {
        let verdict = crds.validate(&widget(spec.clone()));
        assert!(read(spec).is_none(), "{spec} can be read");
        assert!(
            verdict
                .stored()
                .is_none_or(|stored| read(&stored["spec"]).is_some()),
            "{spec} is stored"
        );
    }
}

fn as_it_is<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    T::deserialize(deserializer)
}

fn some<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

fn free_form(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
}

#[test]
fn presence_and_null_follow_serde() {
    types! {
        struct Tls { cert: String, ca: Option<String> }
        struct Spec {
            #[serde(deserialize_with = "as_it_is")]
            needed: Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            #[schemars(schema_with = "free_form")]
            skipped: Option<Value>,
            #[schemars(schema_with = "free_form")]
            written: Option<Value>,
            #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "some")]
            twice: Option<Option<u8>>,
            #[serde(default)]
            #[schemars(with = "Option<u8>")]
            never_null: u8,
        }
        struct Flat { #[serde(flatten)] tls: Option<Tls> }
        #[serde(tag = "type")]
        enum Tagged {
            A { #[serde(deserialize_with = "as_it_is")] needed: Option<u8> },
            B { #[schemars(schema_with = "free_form")] written: Option<Value> },
        }
    }
    assert_exact::<Spec>(
        json!([{"needed": null}, {"needed": "a", "skipped": {"a": 1}, "written": null, "twice": null}]),
        json!([{}, {"needed": "a", "never_null": null}]),
    );
    assert_exact::<Flat>(json!([{}, {"cert": "c", "ca": null}]), json!([]));
    assert_eq!(
        spec(&registry::<Flat>())["properties"]["ca"]["nullable"],
        true
    );
    assert_exact::<Tagged>(
        json!([{"type": "A", "needed": null}, {"type": "B"}, {"type": "B", "written": null}]),
        json!([{"type": "A"}]),
    );
}

#[test]
fn aliases_of_fields_and_variants_are_stored() {
    types! {
        enum Level { Low, #[serde(alias = "high")] High }
        enum Source { #[serde(alias = "repository")] Git { url: String }, #[serde(alias = "none")] Empty }
        #[serde(tag = "type", rename_all_fields = "camelCase")]
        enum Store { #[serde(alias = "disk")] Disk { #[serde(alias = "mount_path")] mount_path: String }, Memory }
        struct Spec {
            #[serde(default, alias = "image_name", alias = "img")]
            image: String,
            #[serde(alias = "count")]
            replicas: u8,
            level: Option<Level>,
            source: Option<Source>,
            store: Option<Store>,
        }
    }
    assert_exact::<Spec>(
        json!([
            {"replicas": 1, "image": "a", "level": "high", "source": "none"},
            {"count": 1, "image_name": "a", "source": {"repository": {"url": "u"}}},
            {"count": 1, "img": "a", "store": {"type": "disk", "mount_path": "/"}},
        ]),
        json!([
            {}, {"count": 1, "replicas": 1}, {"count": 1, "img": "a", "image_name": "a"},
            {"count": 1, "store": {"type": "disk"}}, {"count": 1, "source": {"Git": {"url": "u"}, "repository": {"url": "u"}}},
        ]),
    );
}

#[test]
fn variants_that_serde_only_writes_are_refused() {
    types! {
        enum Level { Low, #[serde(skip_deserializing)] Internal }
        enum Source { Git(String), #[serde(skip_deserializing)] Cache(String) }
        #[serde(tag = "type")]
        enum Store { Disk, #[serde(skip_deserializing)] Tape { length: u8 } }
        struct Spec { level: Level, source: Source, store: Option<Store> }
    }
    let with = |name: &str, value| {
        let mut spec = json!({"level": "Low", "source": {"Git": "u"}, "store": {"type": "Disk"}});
        spec[name] = value;
        spec
    };
    assert_exact::<Spec>(
        json!([with("level", json!("Low"))]),
        json!([
            with("level", json!("Internal")),
            with("source", json!({"Cache": "c"})),
            with("store", json!({"type": "Tape", "length": 1}))
        ]),
    );
}

#[test]
fn a_map_takes_only_the_keys_of_its_enum() {
    #[derive(Serialize, Deserialize, JsonSchema, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    enum Zone {
        /// Documented, so that schemars lists no keys.
        East,
        West,
    }
    types! { struct Spec { zones: BTreeMap<Zone, u8>, flags: BTreeMap<bool, u8> } }
    assert_exact::<Spec>(
        json!([{"zones": {"East": 1, "West": 2}, "flags": {"true": 1}}]),
        json!([{"zones": {"North": 1}, "flags": {}}, {"zones": {}, "flags": {"yes": 1}}]),
    );
}

#[test]
fn known_types_get_the_schema_that_they_can_read() {
    #[derive(CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug, PartialEq)]
    #[kube(
        group = "example.com",
        version = "v1",
        kind = "Inner",
        doc = "An inner thing.",
        derive = "PartialEq"
    )]
    struct InnerSpec {
        a: i32,
    }
    types! {
        #[serde(tag = "type")]
        enum Wait { For { time: kube::core::Duration } }
        struct Spec {
            every: Option<kube::core::Duration>,
            wait: Option<Wait>,
            secret: Option<Secret>,
            bound: Option<std::ops::Bound<u8>>,
            inner: Option<Inner>,
        }
    }
    let secret = |data| json!({"secret": {"apiVersion": "v1", "kind": "Secret", "metadata": {}, "data": {"a": data}}});
    let inner = json!({"apiVersion": "example.com/v1", "kind": "Inner", "metadata": {"name": "a"}, "spec": {"a": 1}});
    assert_exact::<Spec>(
        json!([{"every": "1h30m", "wait": {"type": "For", "time": "1.5s"}}, secret(""), secret("aGk="), {"inner": inner}]),
        json!([
            {"every": "soon"}, {"wait": {"type": "For", "time": "1d"}}, secret("!"), {"bound": {"Included": 1, "x": 2}},
            {"inner": {"apiVersion": "example.com/v1", "kind": "Inner", "spec": {"a": 1}}},
        ]),
    );
}

#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug, PartialEq)]
#[serde(try_from = "String")]
struct Name(String);

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Some(Self(text))
            .filter(|name| !name.0.is_empty())
            .ok_or("a name cannot be empty")
    }
}

#[test]
fn what_no_schema_says_is_a_warning_with_the_value_and_the_marker() {
    types! {
        struct Named { name: Name }
        struct Bounded { #[schemars(transform = marker::MinLength(1))] name: Name }
        struct Keyed { hosts: BTreeMap<std::net::Ipv4Addr, u8> }
        struct Allowed { #[schemars(transform = marker::Allow("loose-schema"))] name: Name }
    }
    assert_has(
        &only_finding(&registry::<Named>()),
        &[
            "loose-schema",
            "(Named.name)",
            r#"would store `""` here, and `Name` cannot read it: a name cannot be empty"#,
            "`#[crd(min_length = 1)]`",
        ],
    );
    assert_has(
        &only_finding(&registry::<Keyed>()),
        &[
            "(Keyed.hosts)",
            r#"`{"key":1}`"#,
            "invalid IPv4 address",
            "self.all(k",
        ],
    );
    assert_eq!(registry::<Bounded>().findings(), []);
    assert_eq!(registry::<Allowed>().findings(), []);
}

#[test]
fn a_schema_that_is_not_the_wire_format_is_a_warning() {
    types! {
        struct Wrong { #[schemars(with = "u8")] port: String }
        struct Hidden { #[schemars(skip)] secret: String }
        struct Skipping { #[serde(skip_serializing_if = "String::is_empty")] note: String }
    }
    assert_has(
        &registry::<Wrong>().findings()[0].to_string(),
        &["(Wrong.port)", "expected a string"],
    );
    let hidden = registry::<Hidden>().findings();
    assert_has(&format!("{hidden:?}"), &["missing field `secret`"]);
    assert_has(
        &only_finding(&registry::<Skipping>()),
        &["unreadable-output", "(Skipping.note)", "#[serde(default)]"],
    );
}

#[test]
fn a_panic_is_a_finding_and_a_field_can_be_left_alone() {
    static READS: AtomicUsize = AtomicUsize::new(0);
    fn counted<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
        READS.fetch_add(1, Ordering::Relaxed);
        String::deserialize(deserializer)
    }
    fn first_letter<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
        Ok(String::deserialize(deserializer)?
            .chars()
            .next()
            .expect("no letter")
            .into())
    }
    types! {
        struct Spec {
            #[serde(deserialize_with = "counted")]
            #[schemars(transform = marker::NoProbe)]
            effect: String,
            #[serde(deserialize_with = "first_letter")]
            letter: String,
        }
    }
    assert_has(
        &only_finding(&registry::<Spec>()),
        &["serde-panic", "(Spec.letter)", r#"`""`"#, "no letter"],
    );
    assert_eq!(READS.load(Ordering::Relaxed), 0);
    assert_eq!(
        crdgen::registry![Widget<Spec> => Options::new().no_probe()].findings(),
        []
    );
}

#[test]
fn plain_fields_empty_structs_and_kubernetes_types_are_quiet() {
    types! {
        struct Nothing {}
        enum Tls { Off {}, On(Nothing) }
        #[serde(untagged)]
        enum Port { Number(u16), Name(String) }
        #[schemars(transform = marker::ExactlyOneOf(&["a", "b"]))]
        struct Either { a: Option<u8>, b: Option<f32> }
        struct Spec { tls: Tls, port: Port, either: Either, pair: (String, u8), any: Value, id: uuid::Uuid, sidecars: Vec<Container> }
        struct Pruned { #[schemars(with = "Nothing")] any: Value }
    }
    assert_eq!(registry::<Spec>().findings(), []);
    assert_eq!(findings(&registry::<Pruned>()), ["pruned-object .spec.any"]);
}

#[test]
fn under_like_kube_the_probe_only_warns() {
    #[derive(CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug)]
    #[kube(group = "example.com", version = "v1", kind = "Job")]
    struct JobSpec {
        every: kube::core::Duration,
        count: i64,
    }
    let registry = crdgen::registry![Job].like_kube();
    assert_has(
        &only_finding(&registry),
        &[
            "(JobSpec.every)",
            "`Duration` cannot read it",
            "#[crd(pattern = r\"^[-+]?",
        ],
    );
    assert_eq!(
        spec(&registry)["properties"]["every"],
        json!({"type": "string"})
    );
}

#[test]
fn a_tuple_keeps_what_any_of_its_positions_reads() {
    types! {
        enum Side { Left, Right }
        enum Level { Low, High }
        struct Spec {
            flag: (String, bool),
            names: (Side, Level),
            maybe: (Option<String>, String),
            wait: (kube::core::Duration, String),
        }
    }
    let crds = registry::<Spec>().build().unwrap();
    let verdict = crds.validate(&widget(json!({
        "flag": ["a", true],
        "names": ["Right", "Low"],
        "maybe": [null, "a"],
        "wait": ["1s", "later"],
    })));
    assert!(verdict.is_accepted(), "{verdict:?}");
}

#[test]
fn immutable_works_on_a_mixed_enum() {
    types! {
        enum Retry { Never, Limited { times: u8 } }
        struct Spec { #[schemars(transform = marker::Immutable)] retry: Retry }
    }
    let crds = registry::<Spec>().build().unwrap();
    let retrying = |retry| widget(json!({"retry": retry}));
    let twice = retrying(json!({"Limited": {"times": 2}}));
    assert!(crds.validate_update(&twice, &twice).is_accepted());
    let verdict = crds.validate_update(&retrying(json!("Never")), &twice);
    assert_eq!(verdict.findings()[0].message(), "field retry is immutable");
}
