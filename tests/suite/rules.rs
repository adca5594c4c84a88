//! Each rule has a case that raises it: a recorded one, or one here.

use std::collections::HashSet;

use crdgen::{Crds, Finding, Registry, Resource, Role, Target, Verb, marker};
use crdgen_engine::model::{Consequence, Keyword, LintRule, ObjectRule};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::common::types::registry;
use crate::common::{Sandbox, cases, recorded, webhooks, widget, widgets};

const VERSION: &str = "/spec/versions/0";

fn sized() -> Value {
    widgets(json!({"type": "object", "properties": {"size": {"type": "integer"}}}))
}

fn with(pointer: &str, members: Value) -> Value {
    let mut crd = sized();
    crd.pointer_mut(pointer)
        .unwrap()
        .as_object_mut()
        .unwrap()
        .extend(members.as_object().unwrap().clone());
    crd
}

fn with_rule(mut schema: Value, rule: Value) -> Value {
    schema["x-kubernetes-validations"] = json!([rule]);
    widgets(schema)
}

fn crds(crd: &Value) -> Crds {
    Crds::parse("crd", &crd.to_string()).unwrap()
}

fn ids(findings: &[Finding]) -> Vec<String> {
    let ids = findings.iter().map(|finding| finding.rule().to_owned());
    ids.collect()
}

/// A CRD on which `lint` reports this rule and no other.
fn crd_raising(rule: LintRule) -> Option<Value> {
    let text = || json!({"type": "string"});
    let column = |ty, path| {
        let columns = json!([{"name": "A", "type": ty, "jsonPath": path}]);
        with(VERSION, json!({"additionalPrinterColumns": columns}))
    };
    let status = |subresources: Value, required: Value, status: Value| {
        let properties = json!({"spec": {"type": "integer"}, "status": status});
        let root = json!({"type": "object", "required": required, "properties": properties});
        let version = json!({"subresources": subresources, "schema": {"openAPIV3Schema": root}});
        with(VERSION, version)
    };
    let described = |bytes| widgets(json!({"type": "string", "description": "a".repeat(bytes)}));
    let scale = json!({"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.size"});
    Some(match rule {
        LintRule::BuiltInShortName => with("/spec/names", json!({"shortNames": ["svc"]})),
        LintRule::DeprecatedPreferredVersion => {
            let mut crd = with(VERSION, json!({"deprecated": true}));
            let next = with(VERSION, json!({"name": "v2beta1", "storage": false}));
            (crd["spec"]["versions"].as_array_mut()?).push(next.pointer(VERSION)?.clone());
            crd
        }
        LintRule::NameClash => {
            let mut other = with(
                "/spec/names",
                json!({"kind": "Gadget", "plural": "gadgets", "shortNames": ["widget"]}),
            );
            other["metadata"]["name"] = json!("gadgets.example.com");
            json!({"apiVersion": "v1", "kind": "List", "items": [sized(), other]})
        }
        LintRule::CelNearLimit => with_rule(
            json!({"type": "array", "maxItems": 1300, "items": {"type": "integer"}}),
            json!({"rule": "self.all(a, self.exists_one(b, a == b))"}),
        ),
        LintRule::CelUnchecked => with_rule(
            text(),
            json!({"rule": "google.protobuf.BoolValue{value: true}"}),
        ),
        LintRule::CelUnequalToItself => with_rule(
            json!({"type": "array", "maxItems": 9, "x-kubernetes-list-type": "set", "items": {"type": "number"}}),
            json!({"rule": "self == oldSelf"}),
        ),
        LintRule::CelUnguardedField => with_rule(
            json!({"type": "object", "properties": {"size": {"type": "integer"}}}),
            json!({"rule": "self.size > 0"}),
        ),
        LintRule::MissingCa => {
            let client = json!({"service": {"namespace": "a", "name": "b"}});
            let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": client});
            with(
                "/spec",
                json!({"conversion": {"strategy": "Webhook", "webhook": webhook}}),
            )
        }
        LintRule::ColumnPath => column("integer", ".spec.szie"),
        LintRule::ColumnType => column("boolean", ".spec.size"),
        LintRule::ConditionsListType => {
            let items = json!({"type": "object", "properties": {"type": text()}});
            let fields = json!({"conditions": {"type": "array", "items": items}});
            let object = json!({"type": "object", "properties": fields});
            status(json!({"status": {}}), json!(["spec"]), object)
        }
        LintRule::DroppedKey => with(VERSION, json!({"deprecated": false})),
        LintRule::PlaceholderCaBundle => {
            let client = json!({"url": "https://example.com", "caBundle": "Cg=="});
            let webhook = json!({"clientConfig": client, "conversionReviewVersions": ["v1"]});
            with(
                "/spec",
                json!({"conversion": {"strategy": "Webhook", "webhook": webhook}}),
            )
        }
        LintRule::IgnoredFormat => widgets(json!({"type": "string", "format": "semver"})),
        LintRule::IgnoredKeyword => widgets(json!({"type": "string", "const": "a"})),
        LintRule::LossyVersions => {
            let fields = json!({"size": {"type": "integer"}, "more": text()});
            let wider = widgets(json!({"type": "object", "properties": fields}));
            let mut other = wider.pointer(VERSION)?.clone();
            (other["name"], other["storage"]) = (json!("v2"), json!(false));
            let mut crd = sized();
            crd["spec"]["versions"].as_array_mut()?.push(other);
            crd
        }
        LintRule::MishandledBound => widgets(json!({"type": "integer", "maximum": i64::MAX})),
        LintRule::NullableEnum => {
            widgets(json!({"type": "string", "nullable": true, "enum": ["a"]}))
        }
        LintRule::PrunedObject => widgets(json!({"type": "object"})),
        LintRule::RequiredStatus => status(json!({"status": {}}), json!(["status"]), text()),
        LintRule::ScalePath => with(VERSION, json!({"subresources": {"scale": scale}})),
        LintRule::ScaleType => {
            let mut crd = status(
                json!({"status": {}, "scale": scale}),
                json!(["spec"]),
                json!({"type": "object", "properties": {"size": text()}}),
            );
            let spec = format!("{VERSION}/schema/openAPIV3Schema/properties/spec");
            *crd.pointer_mut(&spec)? = sized().pointer(&spec)?.clone();
            crd
        }
        LintRule::StatusWithoutSubresource => status(json!({}), json!(["spec"]), text()),
        LintRule::SuspiciousPlural => {
            let names = json!({"kind": "Settings", "plural": "settingses"});
            let mut crd = with("/spec/names", names);
            crd["metadata"]["name"] = json!("settingses.example.com");
            crd
        }
        LintRule::TooLargeForApply => described(300 << 10),
        LintRule::TooLargeForEtcd => described(2 << 20),
        LintRule::TooLargeForRequest => described(4 << 20),
        LintRule::Unsatisfiable => widgets(json!({"type": "integer", "minimum": 2, "maximum": 1})),
        _ => return None,
    })
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Four<T> {
    a: T,
    b: T,
    c: T,
    d: T,
}

type Sixteen<T> = Four<Four<T>>;
type Wide<T> = Sixteen<Sixteen<Sixteen<T>>>;

fn first_letter<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(String::deserialize(deserializer)?[..1].to_owned())
}

fn dangling(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"$ref": "#/$defs/Nowhere"})
}

fn unfinished(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    panic!("no schema yet")
}

fn today() -> String {
    k8s_openapi::jiff::Timestamp::now()
        .strftime("%F")
        .to_string()
}

#[derive(kube::CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug)]
#[kube(group = "example.com", version = "v1", kind = "Counter")]
struct CounterSpec {
    count: i32,
}

/// A registry that reports this rule.
fn registry_raising(rule: LintRule) -> Option<Registry> {
    let granting =
        |resource, verb| Registry::new().role(Role::new("a", "b").grants(resource, &[verb]));
    let ready = |crd| Registry::new().register_crd(crd);
    Some(match rule {
        LintRule::BoundOutsideFormat => {
            let wide = json!({"type": "integer", "format": "int32", "maximum": u32::MAX});
            ready(widgets(wide)).kubernetes(Target::V1_36..)
        }
        LintRule::AcceptsNothing => spec!(#[schemars(length(min = 2, max = 1))] a: String),
        LintRule::ClockDefault => spec!(#[serde(default = "today")] a: String),
        LintRule::GoMarker => spec!(#[doc = "+kubebuilder:default=true"] a: bool),
        LintRule::IntegerOverflow => crdgen::registry![Counter].like_kube(),
        LintRule::NoAcceptedObject => {
            spec!(#[schemars(length(max = 1), regex(pattern = "ab"))] a: String)
        }
        LintRule::DuplicateKind => ready(sized()).register_crd(sized()),
        LintRule::EmptyKubernetesRange => ready(sized()).kubernetes(Target::V1_34..Target::V1_30),
        LintRule::InconsistentVersions => {
            let mut other = with(VERSION, json!({"name": "v2", "storage": false}));
            other["spec"]["scope"] = json!("Cluster");
            ready(sized()).register_crd(other)
        }
        LintRule::IncompatibleChannel => {
            spec!(#[schemars(transform = marker::WithGate("A", marker::MaxLength(1)))] a: String)
                .channel("b", &["A"])
        }
        LintRule::InvalidChannel => ready(sized()).default_channel("stable"),
        LintRule::InvalidRole => ready(sized()).role(Role::new("a", "b")),
        LintRule::InvalidWebhook => ready(sized()).webhook(webhooks::plain().timeout_seconds(0)),
        LintRule::MatchConditionField => {
            ready(sized()).webhook(webhooks::plain().match_condition("a", "has(object.a)"))
        }
        LintRule::NeededField => {
            spec!(#[schemars(transform = marker::DropFields(&["a"]))] a: Four<bool>)
        }
        LintRule::MatchConditionNull => ready(sized())
            .webhook(webhooks::plain().match_condition("a", "namespaceObject == null")),
        LintRule::WebhookOperation => {
            let operations = [crdgen::Operation::Create, crdgen::Operation::Connect];
            ready(sized()).webhook(webhooks::plain().on(Resource::new("", "secrets"), &operations))
        }
        LintRule::WebhookOwnPod => {
            ready(sized()).webhook(webhooks::plain().namespace_selector(crdgen::Selector::new()))
        }
        LintRule::RbacClusterWide => ready(sized()).role(
            Role::new("a", "b")
                .namespaced()
                .reads(Resource::new("", "nodes")),
        ),
        LintRule::RbacEscalation => granting(Resource::new("", "users"), Verb::Impersonate),
        LintRule::RbacWildcard => granting(Resource::new("", "pods"), Verb::All),
        LintRule::UnknownGate => spec!(#[schemars(transform = marker::Gate("A"))] a: Option<bool>),
        LintRule::KubePanic => spec!(#[schemars(schema_with = "unfinished")] a: bool),
        LintRule::LooseSchema => spec!(a: std::net::SocketAddr),
        LintRule::LostValue => spec!(#[serde(default)] #[schemars(skip)] a: bool, b: bool),
        LintRule::MisplacedMarker => spec!(#[schemars(transform = marker::MaxLength(1))] a: bool),
        LintRule::NeedsNewerServer => {
            let selectable = json!({"selectableFields": [{"jsonPath": ".spec.size"}]});
            ready(with(VERSION, selectable)).kubernetes(Target::V1_29..)
        }
        LintRule::ProbeIncomplete => registry::<Wide<String>>(),
        LintRule::SchemaTooLarge => registry::<Wide<Box<Wide<bool>>>>(),
        LintRule::SerdePanic => spec!(#[serde(deserialize_with = "first_letter")] a: String),
        LintRule::UnknownMarkerField => {
            spec!(#[schemars(transform = marker::AtMostOneOf(&["a", "e"]))] a: Four<bool>)
        }
        LintRule::UnknownRule => ready(sized()).allow("pruned-objects"),
        LintRule::UnreadableOutput => {
            spec!(#[serde(skip_serializing_if = "Vec::is_empty")] a: Vec<bool>)
        }
        LintRule::UnresolvedReference => spec!(#[schemars(schema_with = "dangling")] a: bool),
        _ => return None,
    })
}

/// Whoever lints a manifest may have no Rust at all.
#[track_caller]
fn assert_suggests_no_rust(findings: &[Finding]) {
    for help in findings.iter().filter_map(Finding::help) {
        let rust = ["#[", "Registry", "marker::", "Options::", "serde", "Rust"];
        assert!(!rust.iter().any(|word| help.contains(word)), "{help}");
    }
}

#[test]
fn every_lint_rule_has_a_case_that_raises_it() {
    assert_eq!(crds(&sized()).lint(), []);
    let lint = |case: &Value| {
        let findings = cases::lint(case, Target::V1_34);
        assert_suggests_no_rust(&findings);
        ids(&findings)
    };
    let in_recorded: HashSet<_> = recorded("admission").iter().flat_map(lint).collect();
    // The examples of `explain` raise these.
    let is_convention = |rule: &LintRule| rule.manual().consequence == Consequence::Convention;
    for &rule in LintRule::ALL.iter().filter(|rule| !is_convention(rule)) {
        let id = rule.to_string();
        if let Some(crd) = crd_raising(rule) {
            // From 1.36 on, a mishandled bound is also outside its format.
            let targets = match rule {
                LintRule::MishandledBound => Target::V1_34.into(),
                _ => crdgen::Targets::default(),
            };
            let findings = crds(&crd).with_target(targets).lint();
            assert_eq!(ids(&findings), [id]);
            assert_suggests_no_rust(&findings);
        } else if let Some(registry) =
            registry_raising(rule).or_else(|| crate::conversion::registry_raising(&id))
        {
            assert!(
                ids(&registry.findings()).contains(&id),
                "{rule} is not raised"
            );
        } else {
            assert!(in_recorded.contains(&id), "no case raises {rule}");
        }
    }
}

/// A CRD, an object and the flags with which `validate` reports this rule and no other.
fn write_raising(rule: ObjectRule) -> Option<(Value, Value, &'static [&'static str])> {
    let plain = widget(json!({}));
    let typed = |api_version, kind| json!({"apiVersion": api_version, "kind": kind});
    Some(match rule {
        ObjectRule::DeprecatedVersion => (with(VERSION, json!({"deprecated": true})), plain, &[]),
        ObjectRule::EmbeddedResource => (
            widgets(
                json!({"type": "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true}),
            ),
            widget(typed("a/b/c", "Pod")),
            &[],
        ),
        ObjectRule::NoOldObject => (sized(), plain, &["--old=other.json"]),
        ObjectRule::NoStatusToWrite => (
            sized(),
            plain,
            &["--old=object.json", "--subresource=status"],
        ),
        ObjectRule::NotEvaluated => (
            with_rule(
                json!({"type": "object"}),
                json!({"rule": "self.unheardOf()"}),
            ),
            plain,
            &[],
        ),
        ObjectRule::NullField => (sized(), widget(json!({"size": null})), &[]),
        ObjectRule::TooLarge => (
            widgets(json!({"type": "string"})),
            widget(json!("a".repeat(1600 << 10))),
            &[],
        ),
        ObjectRule::NumberFormat => (
            widgets(json!({"type": "integer", "format": "int32"})),
            widget(json!(u32::MAX)),
            &["--kubernetes=1.36"],
        ),
        ObjectRule::UnknownKind => (sized(), typed("example.com/v1", "Gadget"), &[]),
        ObjectRule::UnknownVersion => (sized(), typed("example.com/v2", "Widget"), &[]),
        _ => return None,
    })
}

#[test]
fn every_object_rule_has_a_case_that_raises_it() {
    let validate = |case: &Value| ids(cases::validate(case, Target::V1_34).findings());
    let in_recorded: HashSet<_> = recorded("objects").iter().flat_map(validate).collect();
    let mut other = widget(json!({}));
    other["metadata"]["name"] = json!("other");
    // These are about stored objects, and the tests of upgrades and of conversions name them.
    let of_upgrades = [
        ObjectRule::ConversionFailed,
        ObjectRule::InvalidPatch,
        ObjectRule::NextWrite,
        ObjectRule::ServerSideApply,
        ObjectRule::ValueChanged,
        ObjectRule::ValueDropped,
    ];
    for &rule in ObjectRule::ALL
        .iter()
        .filter(|rule| !of_upgrades.contains(rule))
    {
        let Some((crd, object, flags)) = write_raising(rule) else {
            assert!(in_recorded.contains(rule.as_str()), "no case raises {rule}");
            continue;
        };
        let sandbox = Sandbox::new()
            .file("crd.json", crd.to_string())
            .file("object.json", object.to_string())
            .file("other.json", other.to_string());
        let command = ["validate", "object.json", "--crds=crd.json", "-o=json"];
        let report = sandbox.run(&[&command, flags].concat()).json();
        let findings = report["objects"][0]["findings"].as_array().unwrap();
        let raised: Vec<_> = findings.iter().map(|finding| &finding["rule"]).collect();
        assert_eq!(raised, [rule.as_str()]);
    }
}
