//! Gates and channels.

use crdgen::marker::{AtMostOneOf, Enum, Gate, MaxLength, Rule, WithGate, WithoutGate};
use crdgen::{Options, Registry};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::{Sandbox, root_schema};
use crate::{assert_has, findings, only_finding};

#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Cache")]
#[schemars(transform = AtMostOneOf(&["size", "shards"]))]
struct CacheSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(transform = Gate("New"))]
    shards: Option<u8>,
    engine: Engine,
    #[schemars(transform = Enum(&[80]), transform = WithGate("New", Enum(&[80, 443])))]
    port: u16,
    #[schemars(transform = MaxLength(9), transform = WithoutGate("New", Rule::new("self != 'a'")))]
    name: String,
}

#[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
enum Engine {
    Redis,
    #[schemars(transform = Gate("New"))]
    Valkey,
}

#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Shard")]
struct ShardSpec {
    size: u8,
}

fn gated(registry: Registry) -> Registry {
    registry.channel("experimental", &["New"])
}

/// The spec's schema in the default channel, and in the other.
fn both(registry: impl Fn() -> Registry) -> [Value; 2] {
    ["standard", "experimental"]
        .map(|channel| crate::spec(&gated(registry()).default_channel(channel)))
}

#[test]
fn a_gate_hides_a_field_a_variant_or_a_marker_in_any_kind_of_schema() {
    for options in [Options::new, || Options::new().like_kube()] {
        let registry = || crdgen::registry![Cache => options()];
        let facts = both(registry).map(|spec| {
            let fields = &spec["properties"];
            let has_rule = fields["name"].get("x-kubernetes-validations").is_some();
            json!([
                fields.get("shards").is_some(),
                fields["engine"]["enum"],
                fields["port"]["enum"],
                has_rule
            ])
        });
        assert_eq!(facts[0], json!([false, ["Redis"], [80], true]));
        assert_eq!(
            facts[1],
            json!([true, ["Redis", "Valkey"], [80, 443], false])
        );
        assert!(!findings(&gated(registry())).concat().contains("channel"));
    }
    assert_eq!(findings(&gated(crdgen::registry![Cache])), [""; 0]);
}

#[test]
fn a_gate_hides_a_variant_with_data_however_it_is_tagged() {
    macro_rules! check {
        ($($attribute:meta)?) => {{
            #[derive(Serialize, Deserialize, JsonSchema)]
            $(#[$attribute])?
            enum Store {
                Disk { path: String },
                Memory { size: u8 },
                #[schemars(transform = Gate("New"))]
                Bucket { region: String },
            }
            let registry = || spec!(store: Option<Store>);
            assert_eq!(both(registry).map(|spec| spec.to_string().contains("region")), [false, true]);
            let found = findings(&gated(registry()));
            assert!(found.iter().all(|finding| finding.starts_with("loose-schema")), "{found:?}");
        }};
    }
    check!();
    check!(serde(tag = "type"));
    check!(serde(tag = "type", content = "with"));
    check!(serde(untagged));
}

#[test]
fn a_gate_hides_a_kind() {
    let names = |channel| {
        let registry = gated(crdgen::registry![Cache, Shard => Options::new().gate("New")]);
        Vec::from_iter(
            registry
                .default_channel(channel)
                .build()
                .unwrap()
                .names()
                .map(str::to_owned),
        )
    };
    assert_eq!(names("standard"), ["caches.example.com"]);
    assert_eq!(
        names("experimental"),
        ["caches.example.com", "shards.example.com"]
    );
}

#[test]
fn a_default_loses_the_fields_that_its_channel_hides() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    struct Tuning {
        old: u8,
        #[schemars(transform = Gate("New"))]
        new: u8,
    }
    impl Default for Tuning {
        fn default() -> Self {
            Self { old: 1, new: 2 }
        }
    }
    let registry = || spec!(#[serde(default)] tuning: Tuning);
    let defaults = both(registry).map(|spec| spec["properties"]["tuning"]["default"].clone());
    assert_eq!(defaults, [json!({"old": 1}), json!({"old": 1, "new": 2})]);
    assert_has(
        &gated(registry()).findings()[0].to_string(),
        &["lost-value", "always writes `new`"],
    );
}

#[test]
fn a_gate_that_cannot_work_is_an_error() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[schemars(transform = Gate("New"))]
    struct Whole {
        a: bool,
    }
    for (registry, parts) in [
        (
            spec!(#[schemars(transform = Gate("Nwe"))] a: Option<bool>),
            ["unknown-gate", "did you mean `New`"],
        ),
        (
            spec!(#[schemars(transform = WithGate("Other", MaxLength(1)))] a: String),
            ["unknown-gate", "(Spec.a)"],
        ),
        (
            crdgen::registry![Shard => Options::new().gate("Other")],
            ["unknown-gate", "`Other`"],
        ),
        (
            spec!(#[schemars(transform = Gate("New"))] a: bool, b: bool),
            ["needed-field", "without `a`"],
        ),
        (
            spec!(a: Option<Whole>),
            ["misplaced-marker", "not on a type"],
        ),
        (
            gated(crdgen::registry![Shard]),
            ["invalid-channel", "declared twice"],
        ),
    ] {
        assert_has(&only_finding(&gated(registry)), &parts);
    }
}

#[test]
fn every_channel_is_linted_probed_and_compared_with_the_default() {
    for (registry, parts) in [
        (
            spec!(#[schemars(transform = WithGate("New", Rule::new("self >")))] a: u8),
            ["error[cel", "self >"],
        ),
        (
            spec!(#[serde(skip_serializing_if = "Option::is_none")] #[schemars(transform = Gate("New"))] a: Option<std::net::SocketAddr>),
            ["loose-schema", "SocketAddr"],
        ),
        (
            spec!(#[schemars(transform = WithGate("New", MaxLength(1)))] a: String),
            ["incompatible-channel", "this one refuses it"],
        ),
    ] {
        let told =
            Vec::from_iter(gated(registry).findings().iter().map(ToString::to_string)).concat();
        assert_has(
            &told,
            &[parts[0], parts[1], "in the channel `experimental`"],
        );
    }
}

#[test]
fn the_commands_and_the_files_select_a_channel() {
    let example = Sandbox::of_example();
    let has_field = |crd: Value| {
        root_schema(&crd)["properties"]["spec"]["properties"]
            .get("encryptionSecret")
            .is_some()
    };
    assert!(!has_field(example.run(&["emit", "-o=json"]).json()));
    assert!(has_field(
        example
            .run(&["emit", "-o=json", "--channel=experimental"])
            .json()
    ));
    assert_has(
        &example
            .run(&["emit", "--channel=experimntal"])
            .exits(2)
            .stderr,
        &["did you mean `experimental`"],
    );

    example.run(&["generate"]).exits(0);
    example.run(&["diff", "generated/crds"]).exits(0);
    example
        .run(&[
            "diff",
            "generated/experimental/crds",
            "--channel=experimental",
        ])
        .exits(0);
    let moved = example.run(&[
        "diff",
        "generated/crds",
        "--channel=experimental",
        "--fail-on=review",
    ]);
    assert_has(
        &moved.exits(0).stdout,
        &[".spec.encryptionSecret: the field is new"],
    );
    let reference = example.read("generated/docs/example.com.md");
    assert_has(
        &reference,
        &[
            "Needs the gate `Encryption`",
            "With only `containers`, `nodeSelector`",
        ],
    );
}
