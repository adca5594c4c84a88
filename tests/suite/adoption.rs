//! kube's own schemas, and crdgen's without what it adds.

use std::collections::{BTreeMap, BTreeSet};

use crdgen::marker::{self, Addition, Descriptions};
use crdgen::{Crds, Options, Registry, Webhook};
use k8s_openapi::api::core::v1::Container;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::root_schema;
use crate::common::types::{only_crd, registry};
use crate::{assert_has, findings, spec, spec_of};

/// A plain cache, like [`Marked`].
#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Plain")]
struct PlainSpec {
    count: u32,
    memory: Option<Quantity>,
    sidecar: Container,
}

fn changes_from_kube<K: CustomResourceExt>(registry: &Registry) -> BTreeSet<String> {
    let shipped = Crds::parse("shipped", &json!(K::crd()).to_string()).unwrap();
    let changes = shipped.diff(&registry.build().unwrap());
    changes
        .iter()
        .map(|change| format!("{} {}", change.impact(), change.rule()))
        .collect()
}

#[test]
fn like_kube_changes_nothing_unless_descriptions_are_shortened() {
    for registry in [
        crdgen::registry![Plain].like_kube(),
        crdgen::registry![Plain => Options::new().like_kube()],
    ] {
        assert_eq!(changes_from_kube::<Plain>(&registry), [].into());
        let brief = registry.descriptions(Descriptions::Brief);
        assert_eq!(
            changes_from_kube::<Plain>(&brief),
            ["compatible description-changed".to_owned()].into()
        );
    }
}

#[test]
fn like_kube_leaves_a_hand_written_bound_on_the_name_as_it_is_until_a_marker_adds_a_rule() {
    #[derive(CustomResource, Serialize, Deserialize, Clone, Debug)]
    #[kube(
        group = "example.com",
        version = "v1",
        kind = "Named",
        schema = "manual"
    )]
    struct NamedSpec {}
    impl JsonSchema for Named {
        fn schema_name() -> std::borrow::Cow<'static, str> {
            "Named".into()
        }
        fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
            let name = json!({"name": {"type": "string", "maxLength": 20}});
            schemars::json_schema!({"type": "object", "properties": {
                "metadata": {"type": "object", "properties": name},
                "spec": {"type": "object"},
            }})
        }
    }
    let root = |options| root_schema(&only_crd(&crdgen::registry![Named => options])).clone();
    assert_eq!(
        root(Options::new().like_kube()),
        *root_schema(&json!(Named::crd()))
    );
    let rule = marker::Rule::new("self.metadata.name != 'all'");
    let with_rule = root(Options::new().like_kube().root(rule));
    assert_eq!(with_rule["properties"]["kind"]["type"], "string");
}

#[test]
fn only_keeps_kubes_defaults_and_descriptions_and_adds_the_checks_that_it_names() {
    #[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
    #[serde(untagged)]
    enum Fitting {
        Screw {
            size: i64,
            #[serde(default)]
            turns: i64,
        },
        Pins {
            count: i64,
        },
    }
    /// A lamp, like [`Plain`].
    #[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
    #[kube(group = "example.com", version = "v1", kind = "Lamp")]
    struct LampSpec {
        #[serde(default)]
        on: bool,
        watts: i32,
        fitting: Fitting,
        sidecar: Option<Container>,
    }
    let changes = |named| changes_from_kube::<Lamp>(&crdgen::registry![Lamp].only(named));
    assert_eq!(changes(&[]), [].into());
    assert_eq!(
        changes(&[Addition::IntegerBounds]),
        ["breaking bound-changed".to_owned()].into()
    );
    assert!(changes(&[Addition::VariantFields]).contains("breaking junctor-changed"));
    let with_all = changes_from_kube::<Lamp>(&crdgen::registry![Lamp]);
    assert!(with_all.contains("breaking list-type-changed"));
}

#[test]
fn an_edit_of_the_json_is_written_probed_and_linted() {
    let with_count = |keyword: &'static str, value: Value| {
        let options = Options::new().edit_crd(move |crd| {
            let root = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
            root["properties"]["spec"]["properties"]["count"][keyword] = value.clone();
        });
        crdgen::registry![Plain => options]
    };
    assert_eq!(
        spec(&with_count("maximum", json!(9)))["properties"]["count"]["maximum"],
        9
    );
    let told = |registry: Registry| {
        let findings = registry.findings();
        Vec::from_iter(findings.iter().map(ToString::to_string)).join("\n")
    };
    assert_has(
        &told(with_count("default", json!("many"))),
        &["default", "PlainSpec.count"],
    );
    assert_has(&told(with_count("maximun", json!(9))), &["maximun"]);
    let lenient = Options::new().edit_crd(|crd| {
        let root = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
        root["properties"]["spec"]["required"] = json!(["sidecar"]);
    });
    assert!(!told(crdgen::registry![Plain]).contains("count"));
    assert_has(&told(crdgen::registry![Plain => lenient]), &["count"]);
    let panics = Options::new().edit_crd(|_| panic!("no such field"));
    assert_has(
        &told(crdgen::registry![Plain => panics]),
        &["`edit_crd` panics: no such field"],
    );
}

#[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[schemars(transform = marker::Rule::new("self.a != 'no'"))]
struct First {
    a: String,
}

#[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[schemars(transform = marker::Rule::new("self.b != 'no'"))]
struct Second {
    b: String,
}

#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Marked")]
#[schemars(transform = marker::AtMostOneOf(&["host", "owner"]))]
struct MarkedSpec {
    #[schemars(transform = marker::Immutable)]
    class: String,
    #[schemars(transform = marker::Format("hostname"))]
    host: Option<String>,
    #[schemars(transform = marker::Required)]
    owner: Option<String>,
    #[schemars(transform = marker::ListType::Set, transform = marker::Items(marker::MaxLength(3)))]
    tags: Vec<String>,
    #[serde(flatten)]
    first: First,
    #[serde(flatten)]
    second: Second,
}

#[test]
fn markers_take_effect_in_kubes_schema() {
    let options = Options::new()
        .name(marker::MaxLength(9))
        .root(marker::Rule::new("has(self.spec)"));
    let crd = only_crd(&crdgen::registry![Marked => options].like_kube());
    let root = root_schema(&crd);
    let rules = |schema: &Value| {
        let rules = schema["x-kubernetes-validations"]
            .as_array()
            .unwrap()
            .iter();
        BTreeSet::from_iter(rules.map(|rule| rule["rule"].as_str().unwrap().to_owned()))
    };
    let (spec, fields) = (
        &root["properties"]["spec"],
        &root["properties"]["spec"]["properties"],
    );
    assert_eq!(rules(root), ["has(self.spec)".to_owned()].into());
    assert_eq!(
        root["properties"]["metadata"]["properties"]["name"]["maxLength"],
        9
    );
    assert_eq!(
        rules(&fields["class"]),
        ["self == oldSelf".to_owned()].into()
    );
    let on_spec = [
        "(has(self.host)?1:0)+(has(self.owner)?1:0) <= 1",
        "self.a != 'no'",
        "self.b != 'no'",
    ];
    assert_eq!(rules(spec), on_spec.map(str::to_owned).into());
    assert_eq!(
        fields["host"],
        json!({"type": "string", "nullable": true, "format": "hostname"})
    );
    assert!(
        spec["required"]
            .as_array()
            .unwrap()
            .contains(&json!("owner"))
    );
    assert_eq!(
        (
            &fields["tags"]["x-kubernetes-list-type"],
            &fields["tags"]["items"]["maxLength"]
        ),
        (&json!("set"), &json!(3))
    );
}

#[test]
fn a_marker_that_kubes_schema_has_no_place_for_is_an_error() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Hidden {
        #[schemars(transform = marker::MaxLength(1))]
        name: String,
    }
    let error = registry::<Hidden>()
        .like_kube()
        .build()
        .unwrap_err()
        .to_string();
    assert_has(
        &error,
        &[
            "misplaced-marker",
            "Hidden.name",
            "kube's schema has no such field",
        ],
    );
}

#[test]
fn like_kube_says_so_when_kube_writes_no_schema() {
    let error = crdgen::registry![crdgen::apis::compose::Stack]
        .like_kube()
        .build()
        .unwrap_err();
    assert_has(
        &error.to_string(),
        &["missing-schema", r#"remove `#[kube(schema = "disabled")]`"#],
    );
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Tightened {
    count: i32,
    id: uuid::Uuid,
    memory: Quantity,
    sidecar: Container,
    zones: BTreeSet<String>,
    #[serde(default)]
    paused: bool,
    #[schemars(transform = marker::MaxProperties(9))]
    ports: BTreeMap<u16, bool>,
}

#[test]
fn each_addition_can_be_left_out_alone() {
    let keywords = [
        (Addition::IntegerBounds, "/count/maximum"),
        (Addition::Patterns, "/id/pattern"),
        (Addition::Patterns, "/memory/pattern"),
        (
            Addition::KubernetesListTypes,
            "/sidecar/properties/env/x-kubernetes-list-type",
        ),
        (Addition::Sets, "/zones/x-kubernetes-list-type"),
        (Addition::Defaults, "/paused/default"),
        (Addition::ImpliedRules, "/ports/x-kubernetes-validations"),
    ];
    for &left_out in Addition::ALL {
        let fields = &spec(&registry::<Tightened>().without(&[left_out]))["properties"];
        for (addition, keyword) in keywords {
            assert_eq!(
                fields.pointer(keyword).is_none(),
                addition == left_out,
                "{left_out:?} {keyword}"
            );
        }
    }
}

#[test]
fn an_addition_can_be_left_out_below_one_field() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Two {
        #[schemars(transform = marker::Without(&[Addition::KubernetesListTypes]))]
        loose: Vec<Container>,
        tight: Container,
    }
    let fields = &spec_of::<Two>()["properties"];
    let list_type =
        |container: &Value| container["properties"]["env"]["x-kubernetes-list-type"].clone();
    assert_eq!(
        [
            list_type(&fields["loose"]["items"]),
            list_type(&fields["tight"])
        ],
        [Value::Null, json!("map")]
    );
}

#[test]
fn a_nullable_enum_names_its_values_in_its_description() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    enum Level {
        Low,
        High,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Logged {
        /// How much to log.
        level: Option<Level>,
    }
    let description = &spec_of::<Logged>()["properties"]["level"]["description"];
    assert_eq!(description, "How much to log.\n\nOne of `Low`, `High`.");
}

#[test]
fn a_webhook_takes_a_url_and_a_ca_bundle() {
    let with = |webhook| crdgen::registry![Plain => Options::new().conversion(webhook)];
    let webhook =
        Webhook::url("https://hook.example.com/convert").ca_bundle("-----BEGIN CERTIFICATE-----");
    assert_eq!(
        only_crd(&with(webhook.clone()))["spec"]["conversion"]["webhook"]["clientConfig"],
        json!({"url": "https://hook.example.com/convert", "caBundle": "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0t"})
    );
    for faulty in [webhook.clone().port(8443), webhook.cert_manager("tls")] {
        assert_eq!(
            findings(&with(faulty)),
            ["invalid-conversion .spec.conversion"]
        );
    }
}
