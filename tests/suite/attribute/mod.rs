//! `#[crd(..)]` gives what the markers give.

mod compile_errors;
mod places;

use std::collections::BTreeMap;

use crdgen::Options;
use crdgen::marker;
use k8s_openapi::api::core::v1::{PodSpec, PodTemplateSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::{CustomResource, CustomResourceExt, KubeSchema};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::types::{only_crd, registry};
use crate::common::widget;

trait Api: JsonSchema + Serialize + DeserializeOwned {}

impl<T: JsonSchema + Serialize + DeserializeOwned> Api for T {}

#[track_caller]
fn spec_in(crd: &Value) -> Value {
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"].clone()
}

#[track_caller]
fn spec<T: Api>() -> Value {
    spec_in(&only_crd(&registry::<T>()))
}

/// Why the server refuses to create this spec. Empty if it accepts it.
fn refusals<T: Api>(spec: Value) -> Vec<String> {
    let verdict = registry::<T>().build().unwrap().validate(&widget(spec));
    let errors = verdict.findings().iter().filter(|one| one.is_error());
    errors
        .map(|one| format!("{}: {}", one.path(), one.message()))
        .collect()
}

/// Why the server refuses this update.
fn update_refusals<T: Api>(old: Value, new: Value) -> Vec<String> {
    let crds = registry::<T>().build().unwrap();
    let verdict = crds.validate_update(&widget(new), &widget(old));
    let errors = verdict.findings().iter().filter(|one| one.is_error());
    errors.map(|one| one.message().to_owned()).collect()
}

#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug, PartialEq)]
struct Port {
    name: String,
    number: Option<u16>,
}

const LONGEST: usize = 63;

/// schemars' output holds everything that a marker leaves, so equal output gives an equal CRD.
macro_rules! assert_same {
    ($(($($key:tt)+) => $($marker:expr),+;)+) => {$({
        #[crdgen::api]
        #[derive(JsonSchema)]
        struct WithKeys { #[crd($($key)+)] field: Vec<String> }
        #[derive(JsonSchema)]
        struct WithMarkers { $(#[schemars(transform = $marker)])+ field: Vec<String> }
        let [keys, markers] = [schemars::schema_for!(WithKeys), schemars::schema_for!(WithMarkers)];
        assert_eq!(keys.get("properties"), markers.get("properties"), "{}", stringify!($($key)+));
    })+};
}

#[test]
fn each_key_expands_to_its_marker() {
    use marker::*;
    assert_same! {
        (nullable, required, no_probe) => Nullable, Required, NoProbe;
        (preserve_unknown_fields, embedded_resource, int_or_string) => PreserveUnknownFields, EmbeddedResource, IntOrString;
        (schemaless, pod_override, condition_limits) => Schemaless, PodOverride, ConditionLimits;
        (minimum = -1, maximum = 4_294_967_295, multiple_of = 0.5) => Minimum(-1), Maximum(u32::MAX), MultipleOf(0.5);
        (exclusive_minimum = 0, exclusive_maximum = u8::MAX) => ExclusiveMinimum(0), ExclusiveMaximum(255);
        (min_length = 1, max_length = LONGEST, min_items = 2, max_items(3)) => MinLength(1), MaxLength(63), MinItems(2), MaxItems(3);
        (min_properties = 1, max_properties = 2) => MinProperties(1), MaxProperties(2);
        (format = "cidr", pattern = r"^\d+$", keywords = "{}") => Format("cidr"), Pattern(r"^\d+$"), Keywords("{}");
        (enum(80, 443)) => Enum(&[80, 443]);
        (enum = ["a", "b"]) => Enum(&["a", "b"]);
        (list_type = "set", map_type = "granular") => ListType::Set, MapType::Granular;
        (list_map_keys("name", "port")) => ListMapKeys(&["name", "port"]);
        (allow("a", "b"), allow = "c") => Allow("a"), Allow("b"), Allow("c");
        (descriptions = "none") => Descriptions::None;
        (descriptions(max_length = 80)) => Descriptions::MaxLength(80);
        (without(sets, "integer_bounds")) => Without(&[Addition::Sets, Addition::IntegerBounds]);
        (external_docs("https://example.com", description = "More")) => ExternalDocs::new("https://example.com").description("More");
        (immutable) => Immutable;
        (immutable(strict, message = "no")) => Immutable.strict().message("no");
        (rule = "a", rule("b", message = "m", message_expression = "e", reason = "forbidden", field_path = ".f", optional_old_self))
            => Rule::new("a"), Rule::new("b").message("m").message_expression("e").reason(Reason::Forbidden).field_path(".f").optional_old_self();
        (at_most_one_of("a"), exactly_one_of("b"), at_least_one_of("c")) => AtMostOneOf(&["a"]), ExactlyOneOf(&["b"]), AtLeastOneOf(&["c"]);
        (keep_fields("a"), drop_fields("b"), optional_fields("c")) => KeepFields(&["a"]), DropFields(&["b"]), OptionalFields(&["c"]);
        (items(min_length = 1, items(nullable)), values(required)) => Items(MinLength(1)), Items(Items(Nullable)), Values(Required);
        (at("a[].b", max_length = 9, required)) => At("a[].b", MaxLength(9)), At("a[].b", Required);
        (gate = "A", with_gate("B", max_items = 9), without_gate("C", max_items = 1)) => Gate("A"), WithGate("B", MaxItems(9)), WithoutGate("C", MaxItems(1));
    }
}

#[test]
fn both_forms_mix_and_apply_in_the_order_written() {
    #[crdgen::api]
    #[crd(rule("self.a != 'x'"))]
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[crd(max_length = 1, title = "A", example = "a")]
        #[schemars(transform = marker::MaxLength(2), transform = marker::MinLength(2))]
        #[crd(min_length = 1)]
        a: String,
    }
    assert_eq!(
        spec::<Spec>(),
        json!({"type": "object", "required": ["a"], "x-kubernetes-validations": [{"rule": "self.a != 'x'"}],
            "properties": {"a": {"type": "string", "minLength": 1, "maxLength": 2, "title": "A", "example": "a"}}})
    );
}

#[test]
fn a_default_is_both_serdes_and_the_servers() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[crd(default = -3)]
        number: i8,
        #[crd(default = "standard")]
        text: String,
        #[crd(default = "fast")]
        optional: Option<String>,
        #[crd(default = Self::PORTS.to_vec())]
        list: Vec<u16>,
        #[crd(default = BTreeMap::<String, u8>::from([("a".into(), 1)]))]
        map: BTreeMap<String, u8>,
        #[crd(default = Port { name: "http".into(), number: Some(80) })]
        port: Port,
        #[crd(default)]
        flag: bool,
    }
    impl Spec {
        const PORTS: [u16; 1] = [80];
    }
    let defaults = json!({"number": -3, "text": "standard", "optional": "fast", "list": [80], "map": {"a": 1},
        "port": {"name": "http", "number": 80}, "flag": false});
    assert_eq!(json!(serde_json::from_str::<Spec>("{}").unwrap()), defaults);
    let schema = spec::<Spec>();
    for (name, default) in defaults.as_object().unwrap() {
        assert_eq!(schema["properties"][name]["default"], *default, "{name}");
    }
}

#[test]
fn a_field_named_by_identifier_gets_the_name_that_serde_gives_it() {
    macro_rules! check {
        ($($rule:literal)+) => {$({
            #[crdgen::api]
            #[derive(Serialize, Deserialize, JsonSchema)]
            #[serde(rename_all = $rule)]
            #[crd(at_least_one_of(ipv4_cidr_2, r#type, renamed, sided, conditional))]
            struct Spec {
                ipv4_cidr_2: Option<u8>,
                r#type: Option<u8>,
                #[serde(rename = "other")]
                renamed: Option<u8>,
                #[serde(rename(serialize = "side", deserialize = "side"))]
                sided: Option<u8>,
                #[cfg_attr(not(test), serde(rename = "never"))]
                #[cfg_attr(test, serde(rename = "in_tests"))]
                conditional: Option<u8>,
            }
            // A group that named a missing field would be an error.
            for name in spec::<Spec>()["properties"].as_object().unwrap().keys() {
                assert_eq!(refusals::<Spec>(json!({name: 1})), [""; 0], "{name}");
            }
            assert!(refusals::<Spec>(json!({}))[0].contains("at least one of"));
        })+};
    }
    check!("lowercase" "UPPERCASE" "PascalCase" "camelCase" "snake_case" "SCREAMING_SNAKE_CASE" "kebab-case" "SCREAMING-KEBAB-CASE");
}

#[test]
fn a_rule_blames_a_field_by_its_identifier() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(rename_all = "camelCase")]
    #[crd(rule("self.maxSize > 0", field_path = max_size, message = "too small"))]
    struct Spec {
        max_size: u8,
    }
    assert_eq!(
        refusals::<Spec>(json!({"maxSize": 0})),
        [".spec.maxSize: too small"]
    );
}

#[test]
fn a_group_on_a_variant_names_its_fields_however_the_enum_is_tagged() {
    macro_rules! check {
        ($(($($tagging:tt)*) $wrap:expr;)+) => {$({
            #[crdgen::api]
            #[derive(Serialize, Deserialize, JsonSchema)]
            #[serde(rename_all = "kebab-case", rename_all_fields = "camelCase", $($tagging)*)]
            enum Source {
                #[crd(at_most_one_of(tag_name, branch))]
                GitRepo { url: String, tag_name: Option<String>, branch: Option<String> },
                Image { #[crd(default = 3)] tries: u8, image: String },
            }
            let wrap: fn(Value) -> Value = $wrap;
            assert_eq!(refusals::<Source>(wrap(json!({"url": "u", "tagName": "v1"}))), [""; 0]);
            let refused = refusals::<Source>(wrap(json!({"url": "u", "tagName": "v1", "branch": "main"})));
            assert!(refused[0].ends_with("at most one of the fields in [tagName branch] may be set"), "{refused:?}");
        })+};
    }
    check! {
        () |fields| json!({"git-repo": fields});
        (tag = "type") |mut fields| { fields["type"] = "git-repo".into(); fields };
        (untagged) |fields| fields;
    }

    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(tag = "type", content = "with")]
    enum Adjacent {
        #[crd(at_most_one_of(tag, branch))]
        Git {
            tag: Option<String>,
            branch: Option<String>,
        },
        Nothing,
    }
    let refused =
        refusals::<Adjacent>(json!({"type": "Git", "with": {"tag": "v1", "branch": "main"}}));
    assert_eq!(
        refused,
        [".spec.with: at most one of the fields in [tag branch] may be set"]
    );
}

#[test]
fn keys_go_on_generic_types_tuple_variants_and_newtypes() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec<T: Default, const N: usize>
    where
        T: Clone,
    {
        #[crd(default = vec![T::default(); N], max_items = N)]
        slots: Vec<T>,
        limit: Limit,
    }
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    enum Limit {
        Count(#[crd(maximum = 9)] u8),
        Range(#[crd(minimum = 1)] u8, #[crd(minimum = 1)] u8),
        Named(Name),
    }
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[crd(max_length = 5)]
    struct Name(#[crd(min_length = 2)] String);

    let fields = &spec::<Spec<bool, 2>>()["properties"];
    assert_eq!(fields["slots"]["default"], json!([false, false]));
    assert_eq!(fields["slots"]["maxItems"], 2);
    let variants = &fields["limit"]["properties"];
    assert_eq!(variants["Count"]["maximum"], 9);
    assert_eq!(variants["Range"]["items"]["minimum"], 1);
    assert_eq!(
        variants["Named"],
        json!({"type": "string", "minLength": 2, "maxLength": 5})
    );
}

#[test]
fn keys_follow_cfg_and_cfg_attr() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(test, derive(JsonSchema), crd(min_properties = 1))]
    struct Spec {
        #[cfg_attr(
            test,
            serde(rename = "b"),
            cfg_attr(test, crd(maximum = 9, default = 2))
        )]
        #[cfg_attr(not(test), crd(minimum = 5, default = no_such_function()))]
        a: u8,
        #[cfg(not(test))]
        #[crd(default = NoSuchType)]
        absent: NoSuchType,
    }
    assert_eq!(
        spec::<Spec>(),
        json!({"type": "object", "minProperties": 1, "properties":
            {"b": {"type": "integer", "format": "int32", "minimum": 0, "maximum": 9, "default": 2}}})
    );

    #[crdgen::api]
    #[derive(Deserialize)]
    #[cfg_attr(not(test), derive(JsonSchema))]
    struct WithoutSchema {
        #[crd(maximum = 9, default = 2)]
        a: u8,
    }
    assert_eq!(serde_json::from_str::<WithoutSchema>("{}").unwrap().a, 2);
}

#[test]
fn keys_inside_and_on_a_flattened_field_take_effect() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[crd(at_most_one_of(own, "image"))]
    struct Spec {
        own: Option<String>,
        #[serde(flatten)]
        #[crd(at("chart", max_length = 3))]
        source: Source,
    }
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[crd(at_least_one_of(image, chart))]
    struct Source {
        #[crd(min_length = 2)]
        image: Option<String>,
        chart: Option<String>,
    }
    for (spec, cause) in [
        (json!({"own": "a", "image": "ab"}), "at most one of"),
        (json!({}), "at least one of"),
        (json!({"image": "a"}), ".spec.image"),
        (json!({"chart": "long"}), ".spec.chart"),
    ] {
        let refused = refusals::<Spec>(spec);
        assert!(refused.concat().contains(cause), "{cause}: {refused:?}");
    }
    assert_eq!(refusals::<Spec>(json!({"own": "a", "chart": "b"})), [""; 0]);
}

#[test]
fn keys_work_beside_kube_schema() {
    #[crdgen::api]
    #[derive(CustomResource, Serialize, Deserialize, Clone, Debug, KubeSchema)]
    #[kube(
        group = "example.com",
        version = "v1",
        kind = "Cache",
        validation = "self.spec.size != 7"
    )]
    #[x_kube(validation = "self.size != 6")]
    #[crd(rule("self.size != 5"))]
    struct CacheSpec {
        #[x_kube(validation = "self != 4")]
        #[crd(minimum = 1, default = 3)]
        size: u8,
    }
    let crds = crdgen::registry![Cache].build().unwrap();
    let accepted = (0..9).filter(|&size| {
        crds.validate(&Cache::new("a", CacheSpec { size }))
            .is_accepted()
    });
    assert_eq!(Vec::from_iter(accepted), [1, 2, 3, 8]);
    let spec = spec_in(&only_crd(&crdgen::registry![Cache]));
    assert_eq!(spec["properties"]["size"]["default"], 3);
}

#[test]
fn a_kind_with_tagged_enums_needs_no_word_to_kube() {
    #[crdgen::api]
    #[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
    #[kube(
        group = "example.com",
        version = "v1",
        kind = "Backup",
        status = "BackupStatus"
    )]
    #[kube(shortname = "bk", crates(serde_json = "::serde_json"))]
    struct BackupSpec {
        target: Target,
    }
    #[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
    struct BackupStatus {
        last: Target,
    }
    #[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
    #[serde(tag = "type")]
    enum Target {
        S3 { bucket: String },
        Volume { claim: String },
    }
    let crd = only_crd(&crdgen::registry![Backup]);
    assert_eq!(crd["spec"]["names"]["shortNames"], json!(["bk"]));
    assert_eq!(
        crd["spec"]["versions"][0]["subresources"],
        json!({"status": {}})
    );
    let tag = &spec_in(&crd)["properties"]["target"]["properties"]["type"];
    assert_eq!(tag["enum"], json!(["S3", "Volume"]));
}

#[test]
fn the_attribute_alone_changes_neither_kubes_crd_nor_crdgens() {
    macro_rules! crds {
        ($(#[$api:meta])?) => {{
            $(#[$api])?
            #[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
            #[kube(group = "example.com", version = "v1", kind = "Cache")]
            struct CacheSpec { port: Option<Port>, either: Either, name: Name }
            $(#[$api])?
            #[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
            #[serde(untagged)]
            enum Either { A { shared: bool, a: bool }, B { shared: bool, b: bool } }
            $(#[$api])?
            #[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
            #[serde(transparent)]
            struct Name { text: String }
            let like_kube = only_crd(&crdgen::registry![Cache => Options::new().like_kube()]);
            [only_crd(&crdgen::registry![Cache]), like_kube, json!(Cache::crd()), json!(schemars::schema_for!(Cache))]
        }};
    }
    assert_eq!(crds!(#[crdgen::api]), crds!());
}

#[test]
fn a_constraint_on_the_wrong_type_is_an_error_that_names_its_key() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[crd(max_length = 9)]
        a: Vec<String>,
        #[crd(exclusive_minimum = 1)]
        b: Option<String>,
        #[crd(pod_override)]
        c: Port,
        #[crd(condition_limits)]
        d: Vec<Port>,
        #[crd(max_items = 1)]
        e: Either,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Either {
        Flag(bool),
        Port(Port),
    }
    let error = registry::<Spec>().build().err().unwrap();
    assert_eq!(
        Vec::from_iter(error.findings().iter().map(|finding| finding.message())),
        [
            "`max_length` goes on a string, and this is a list",
            "`exclusive_minimum` goes on a number, and this is a string",
            "`pod_override` goes on a `PodSpec` or a type that holds one, and this is a struct",
            "`condition_limits` goes on a condition or a list of conditions, and this is a list",
            "`max_items` goes on a list, and this is a value of no single type",
        ]
    );
    let help = error.findings()[0].help().unwrap();
    assert_eq!(
        help,
        "for the items, put `max_length` inside `#[crd(items(..))]`; or remove it"
    );
}

#[test]
fn immutable_takes_a_message_and_strict_forbids_setting_a_field_later() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[crd(immutable(message = "keep the class"))]
        class: Option<String>,
        #[crd(immutable(strict))]
        zone: Option<String>,
        #[crd(immutable(strict, message = "keep the seed"))]
        seed: Option<Value>,
    }
    let zone = "field zone cannot be set or removed after creation";
    for (name, [set, changed, removed]) in [
        (
            "class",
            [None, Some("keep the class"), Some("keep the class")],
        ),
        ("zone", [Some(zone), Some("field is immutable"), Some(zone)]),
        ("seed", [Some("keep the seed"); 3]),
    ] {
        let (absent, a, b) = (json!({}), json!({name: "a"}), json!({name: "b"}));
        for (old, new, message) in [
            (&absent, &absent, None),
            (&a, &a, None),
            (&absent, &a, set),
            (&a, &b, changed),
            (&a, &absent, removed),
        ] {
            let refused = update_refusals::<Spec>(old.clone(), new.clone());
            assert_eq!(refused, Vec::from_iter(message), "{old} to {new}");
        }
    }
}

#[test]
fn condition_limits_are_kubebuilders_and_a_choice() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[crd(condition_limits)]
        limited: Option<Vec<Condition>>,
        free: Option<Vec<Condition>>,
    }
    let ready = json!({"type": "example.com/Ready", "status": "Unknown", "reason": "Not_Yet:1", "message": "",
        "lastTransitionTime": "2026-01-01T00:00:00Z", "observedGeneration": 0});
    assert_eq!(refusals::<Spec>(json!({"limited": [ready]})), [""; 0]);
    for (field, value) in [
        ("type", json!("Not ready")),
        ("type", json!("a".repeat(317))),
        ("status", json!("Maybe")),
        ("reason", json!("")),
        ("reason", json!("two words")),
        ("reason", json!("a".repeat(1025))),
        ("message", json!("a".repeat(32769))),
        ("observedGeneration", json!(-1)),
    ] {
        let mut condition = ready.clone();
        condition[field] = value;
        let refused = refusals::<Spec>(json!({"limited": [condition], "free": [condition]}));
        let is_blamed =
            |refusal: &String| refusal.starts_with(&format!(".spec.limited[0].{field}"));
        assert!(
            !refused.is_empty() && refused.iter().all(is_blamed),
            "{field}: {refused:?}"
        );
    }
}

#[test]
fn a_pod_override_accepts_a_lone_node_selector() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[crd(
            pod_override,
            no_probe,
            at("spec", keep_fields("containers", "nodeSelector"))
        )]
        template: Option<PodTemplateSpec>,
        #[crd(pod_override, keep_fields("containers", "nodeSelector"))]
        pod: Option<PodSpec>,
        #[crd(no_probe, keep_fields("containers", "nodeSelector"))]
        whole: Option<PodSpec>,
    }
    let lone = json!({"nodeSelector": {"disk": "ssd"}});
    let spec = json!({"template": {"spec": lone}, "pod": lone, "whole": lone});
    serde_json::from_value::<Spec>(spec.clone()).unwrap();
    let refused = refusals::<Spec>(spec);
    assert!(
        matches!(&refused[..], [one] if one.starts_with(".spec.whole.containers")),
        "{refused:?}"
    );
}
