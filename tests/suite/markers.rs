//! Each row of `docs/markers.md` that is about a type or a field. `registry.rs` has the others.

use crate::{assert_has, only_finding};
use std::collections::{BTreeMap, BTreeSet};

use crdgen::marker::{self, Reason};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::types::{only_crd, registry};
use crate::common::{validated, widget};
use crate::{findings, spec_of};

#[derive(Serialize, Deserialize, JsonSchema)]
struct Port {
    name: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Names(Vec<Name>);

#[derive(Serialize, Deserialize, JsonSchema)]
struct Name(String);

/// One test for each `name: attributes Type => keywords that the field must have`.
macro_rules! rows {
    ($($name:ident: $(#[$attribute:meta])* $ty:ty => $keywords:tt;)*) => {$(
        #[test]
        fn $name() {
            #[derive(Serialize, Deserialize, JsonSchema)]
            struct Spec { $(#[$attribute])* v: $ty }
            assert_includes(&spec_of::<Spec>()["properties"]["v"], &json!($keywords));
        }
    )*};
}

#[track_caller]
fn assert_includes(schema: &Value, keywords: &Value) {
    match keywords.as_object() {
        Some(keywords) => keywords
            .iter()
            .for_each(|(name, value)| assert_includes(&schema[name], value)),
        None => assert_eq!(schema, keywords),
    }
}

fn five() -> i32 {
    5
}

rows! {
    nullable_keeps_null: #[schemars(transform = marker::Nullable)] Vec<String> => {"nullable": true};
    a_default_function_gives_the_default: #[serde(default = "five")] i32 => {"default": 5};
    an_example_is_kept: #[schemars(example = 3)] i32 => {"example": 3};
    a_title_is_kept: #[schemars(title = "Size")] i32 => {"title": "Size"};
    external_docs_link_out: #[schemars(transform = marker::ExternalDocs::new("https://example.com").description("More"))] i32
        => {"externalDocs": {"url": "https://example.com", "description": "More"}};
    schemaless_hides_the_type: #[schemars(transform = marker::Schemaless)] Port
        => {"x-kubernetes-preserve-unknown-fields": true, "type": null, "properties": null};
    embedded_resource_makes_free_json_an_object: #[schemars(transform = marker::EmbeddedResource)] Value
        => {"type": "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true};
    preserve_unknown_fields_keeps_the_known: #[schemars(transform = marker::PreserveUnknownFields)] Port
        => {"x-kubernetes-preserve-unknown-fields": true, "required": ["name"]};
    int_or_string_drops_the_type: #[schemars(transform = marker::IntOrString, transform = marker::Pattern("%$"))] String
        => {"x-kubernetes-int-or-string": true, "type": null, "pattern": "%$"};
    with_replaces_the_type: #[schemars(with = "String")] i32 => {"type": "string"};
    list_type_is_set: #[schemars(transform = marker::ListType::Set)] Vec<String> => {"x-kubernetes-list-type": "set"};
    list_type_overrides_a_set: #[schemars(transform = marker::ListType::Atomic)] BTreeSet<String> => {"x-kubernetes-list-type": "atomic"};
    a_rust_set_is_a_set: BTreeSet<String> => {"x-kubernetes-list-type": "set", "uniqueItems": null};
    list_map_keys_make_a_list_map: #[schemars(transform = marker::ListMapKeys(&["name"]))] Vec<Port>
        => {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]};
    map_type_goes_on_a_map: #[schemars(transform = marker::MapType::Granular)] BTreeMap<String, i64> => {"x-kubernetes-map-type": "granular"};
    map_type_goes_on_an_optional_struct: #[schemars(transform = marker::MapType::Atomic)] Option<Port> => {"x-kubernetes-map-type": "atomic"};
    range_bounds_a_number: #[schemars(range(min = 1, max = 9))] i32 => {"minimum": 1, "maximum": 9};
    bounds_never_widen_the_rust_type: #[schemars(transform = marker::Minimum(-5), transform = marker::Maximum(300))] u8 => {"minimum": 0, "maximum": 255};
    exclusive_bounds_are_flags: #[schemars(transform = marker::ExclusiveMinimum(0), transform = marker::ExclusiveMaximum(1.5))] f64
        => {"minimum": 0, "exclusiveMinimum": true, "maximum": 1.5, "exclusiveMaximum": true};
    multiple_of_is_kept: #[schemars(transform = marker::MultipleOf(5))] i64 => {"multipleOf": 5};
    property_counts_bound_a_map: #[schemars(transform = marker::MinProperties(1), transform = marker::MaxProperties(2))] BTreeMap<String, i64>
        => {"minProperties": 1, "maxProperties": 2};
    length_bounds_a_string: #[schemars(length(min = 1, max = 9), regex(pattern = "^a"))] String => {"minLength": 1, "maxLength": 9, "pattern": "^a"};
    length_bounds_a_list: #[schemars(length(min = 1, max = 9))] Vec<bool> => {"minItems": 1, "maxItems": 9};
    length_reaches_through_a_newtype: #[schemars(length(max = 9))] Option<Name> => {"maxLength": 9};
    inner_reaches_through_a_newtype: #[schemars(inner(length(max = 9)))] Vec<Name> => {"items": {"maxLength": 9}};
    count_markers_go_on_any_list: #[schemars(transform = marker::MinItems(1), transform = marker::MaxItems(2))] Names => {"minItems": 1, "maxItems": 2};
    enum_lists_values: #[schemars(transform = marker::Enum(&[80, 443]))] u16 => {"enum": [80, 443]};
    format_is_kept: #[schemars(transform = marker::Format("hostname"))] String => {"format": "hostname"};
    items_takes_any_marker: #[schemars(transform = marker::Items(marker::MinLength(1)), transform = marker::Items(marker::Format("cidr")))] Vec<String>
        => {"items": {"minLength": 1, "format": "cidr"}};
    items_reaches_through_a_newtype: #[schemars(transform = marker::Items(marker::MaxLength(9)))] Names => {"items": {"maxLength": 9}};
    items_nests: #[schemars(transform = marker::Items(marker::Items(marker::MultipleOf(2))))] Vec<Vec<i64>> => {"items": {"items": {"multipleOf": 2}}};
    values_marks_a_maps_values: #[schemars(transform = marker::Values(marker::MaxLength(9)))] BTreeMap<String, String> => {"additionalProperties": {"maxLength": 9}};
    a_rule_keeps_all_its_parts:
        #[schemars(transform = marker::Rule::new("!oldSelf.hasValue()").message("m").message_expression("'e'")
            .reason(Reason::Forbidden).field_path(".name").optional_old_self())] Port
        => {"x-kubernetes-validations": [{"rule": "!oldSelf.hasValue()", "message": "m", "messageExpression": "'e'",
            "reason": "FieldValueForbidden", "fieldPath": ".name", "optionalOldSelf": true}]};
}

#[test]
fn a_field_is_required_when_serde_needs_it_or_a_marker_says_so() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        needed: i32,
        optional: Option<i32>,
        #[serde(default)]
        defaulted: i32,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[schemars(transform = marker::Required)]
        marked: Vec<i32>,
    }
    assert_eq!(spec_of::<Spec>()["required"], json!(["marked", "needed"]));
}

#[test]
fn an_optional_immutable_field_cannot_be_removed_either() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[schemars(transform = marker::Immutable)]
        class: String,
        #[schemars(transform = marker::Immutable)]
        namespace: Option<String>,
    }
    let spec = spec_of::<Spec>();
    assert_eq!(
        spec["properties"]["class"]["x-kubernetes-validations"],
        json!([{"rule": "self == oldSelf", "message": "field is immutable"}])
    );
    let rule = "!has(oldSelf.__namespace__) || has(self.__namespace__)";
    assert_eq!(
        spec["x-kubernetes-validations"],
        json!([{"rule": rule, "message": "field namespace is immutable once set"}])
    );
}

fn accepted<T: JsonSchema + Serialize + DeserializeOwned>(specs: &[Value]) -> Vec<bool> {
    let objects: Vec<_> = specs.iter().cloned().map(widget).collect();
    validated(&only_crd(&registry::<T>()), &objects)
        .iter()
        .map(Option::is_some)
        .collect()
}

#[test]
fn groups_count_the_fields_that_are_set() {
    macro_rules! verdicts {
        ($marker:ident) => {{
            #[derive(Serialize, Deserialize, JsonSchema)]
            #[schemars(transform = marker::$marker(&["a", "b-c"]))]
            struct Spec {
                a: Option<i32>,
                #[serde(rename = "b-c")]
                b: Option<i32>,
            }
            accepted::<Spec>(&[json!({"a": null}), json!({"a": 1, "b-c": null}), json!({"a": 1, "b-c": 1})])
        }};
    }
    assert_eq!(verdicts!(AtMostOneOf), [true, true, false]);
    assert_eq!(verdicts!(ExactlyOneOf), [false, true, false]);
    assert_eq!(verdicts!(AtLeastOneOf), [false, true, true]);
}

#[test]
fn a_rule_on_a_variant_holds_for_that_variant_alone() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(tag = "type")]
    enum Spec {
        #[schemars(transform = marker::Rule::new("self.min <= self.max"))]
        Range {
            min: i32,
            max: i32,
        },
        Floor {
            min: i32,
        },
    }
    let specs = [
        json!({"type": "Range", "min": 1, "max": 2}),
        json!({"type": "Range", "min": 3, "max": 2}),
        json!({"type": "Floor", "min": 3}),
    ];
    assert_eq!(accepted::<Spec>(&specs), [true, false, true]);
}

#[test]
fn the_rules_of_flattened_structs_all_survive() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[schemars(transform = marker::Rule::new("self.a > 0"))]
    struct A {
        a: i32,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[schemars(transform = marker::Rule::new("self.b > 0"))]
    struct B {
        b: i32,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[serde(flatten)]
        a: A,
        #[serde(flatten)]
        b: B,
    }
    assert_eq!(
        accepted::<Spec>(&[
            json!({"a": 1, "b": 1}),
            json!({"a": 0, "b": 1}),
            json!({"a": 1, "b": 0})
        ]),
        [true, false, false]
    );
}

#[test]
fn a_marker_on_the_wrong_type_is_an_error_that_names_the_field() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[schemars(transform = marker::ListType::Set)]
        a: String,
        #[schemars(transform = marker::MaxLength(1))]
        b: Vec<String>,
        #[schemars(transform = marker::Items(marker::Minimum(1)))]
        c: Port,
        #[schemars(transform = marker::Enum(&["x"]))]
        d: i32,
        #[schemars(transform = marker::IntOrString)]
        e: Port,
        #[schemars(transform = marker::ExactlyOneOf(&["name"]))]
        f: Port,
    }
    assert_eq!(
        findings(&registry::<Spec>()),
        ["a", "b", "c", "d", "e", "f"].map(|field| format!("misplaced-marker .spec.{field}"))
    );
    let error = registry::<Spec>().build().unwrap_err();
    crate::assert_has(
        &error.findings()[1].to_string(),
        &[
            "(Spec.b)",
            "goes on a string, and this is a list",
            "put `max_length` inside `#[crd(items(..))]`",
        ],
    );
}

#[test]
fn a_marker_that_names_no_field_gets_the_nearest() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[schemars(transform = marker::AtMostOneOf(&["port"]))]
    struct Spec {
        #[schemars(transform = marker::ListMapKeys(&["nmae"]))]
        ports: Vec<Port>,
    }
    assert_eq!(
        findings(&registry::<Spec>()),
        [
            "unknown-marker-field .spec",
            "unknown-marker-field .spec.ports"
        ]
    );
    crate::assert_has(
        &registry::<Spec>().build().unwrap_err().to_string(),
        &["did you mean `ports`", "did you mean `name`"],
    );
}

#[test]
fn a_warning_can_be_allowed_for_one_field_or_everywhere() {
    fn bare(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "object"})
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[schemars(schema_with = "bare", transform = marker::Allow("pruned-object"))]
        a: Value,
        #[schemars(schema_with = "bare")]
        b: Value,
    }
    assert_eq!(findings(&registry::<Spec>()), ["pruned-object .spec.b"]);
    assert_eq!(
        findings(&registry::<Spec>().allow("pruned-object")),
        [""; 0]
    );
    assert_eq!(
        findings(&registry::<Spec>().allow("pruned-objects"))[0],
        "unknown-rule ."
    );
}

#[test]
fn keywords_replace_and_remove_what_the_type_gives() {
    let registry = spec! {
        #[schemars(transform = marker::Keywords(r#"{"format": null, "not": {"enum": [7]}}"#))]
        count: i64,
    };
    let count = &crate::spec(&registry)["properties"]["count"];
    assert_eq!(*count, json!({"type": "integer", "not": {"enum": [7]}}));
}

#[test]
fn keywords_that_are_no_json_or_no_keywords_are_reported() {
    let broken = spec! { #[schemars(transform = marker::Keywords("{"))] count: i64 };
    assert_has(&only_finding(&broken), &["does not hold a JSON object"]);
    let wrong =
        spec! { #[schemars(transform = marker::Keywords(r#"{"minimum": "a"}"#))] count: i64 };
    assert_has(&only_finding(&wrong), &["wrong-field-type", ".spec.count"]);
}
