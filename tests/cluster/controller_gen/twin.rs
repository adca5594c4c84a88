//! The Rust twin of `tests/go/markers`, written as `docs/markers.md` says.

use std::collections::BTreeMap;

use crdgen::{Options, Registry, marker};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::apimachinery::pkg::runtime::RawExtension;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) fn registry() -> Registry {
    let reserved = marker::Rule::new("self.metadata.name != 'all'").message("the name is reserved");
    let options = Options::new()
        .storage()
        .label("tier", "core")
        .annotation("owner", "tools")
        .root(reserved);
    crdgen::registry![Widget => options, old::Widget]
}

mod old {
    use super::*;

    /// A widget.
    #[derive(CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug)]
    #[kube(
        group = "markers.example.com",
        version = "v1beta1",
        kind = "Widget",
        namespaced
    )]
    #[kube(
        plural = "widgets",
        singular = "widget",
        shortname = "wd",
        category = "tools"
    )]
    #[kube(served = false, deprecated = "use v1")]
    pub(super) struct WidgetSpec {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    }
}

/// A widget.
#[derive(CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug)]
#[kube(
    group = "markers.example.com",
    version = "v1",
    kind = "Widget",
    namespaced
)]
#[kube(
    plural = "widgets",
    singular = "widget",
    shortname = "wd",
    category = "tools"
)]
#[kube(status = "WidgetStatus", selectable = ".spec.color")]
#[kube(scale(
    spec_replicas_path = ".spec.replicas",
    status_replicas_path = ".status.replicas",
    label_selector_path = ".status.selector"
))]
#[kube(printcolumn(
    name = "Replicas",
    type_ = "integer",
    json_path = ".spec.replicas",
    description = "How many",
    format = "int64",
    priority = 1
))]
struct WidgetSpec {
    replicas: i64,
    color: Color,
    presence: Presence,
    choices: Choices,
    values: Values,
    items: Items,
    merging: Merging,
    docs: Docs,
    types: Types,
}

#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug)]
struct WidgetStatus {
    replicas: i64,
    selector: String,
}

#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug)]
enum Color {
    Blue,
    Red,
}

#[crdgen::api]
#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug)]
#[serde(rename_all = "camelCase")]
struct Presence {
    #[crd(required)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    required: Option<String>,
    required_k8s: String,
    required_old: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    optional: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    optional_k8s: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    optional_old: Option<String>,
    nullable: Option<String>,
    #[crd(default = "stable")]
    track: String,
    #[crd(default = 3)]
    retries: i64,
    #[crd(immutable)]
    class: String,
    #[crd(immutable)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    zone: Option<String>,
}

#[crdgen::api]
#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug)]
#[crd(at_most_one_of(a, b), exactly_one_of(c, d), at_least_one_of(e, f))]
struct Choices {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    a: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    b: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    c: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    d: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    e: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    f: Option<String>,
}

#[crdgen::api]
#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug)]
#[crd(rule(
    "self.low <= self.high",
    message = "low is above high",
    message_expression = "'low is above ' + 'high'",
    reason = "forbidden",
    field_path = ".low"
))]
struct Values {
    #[crd(minimum = 1, maximum = 9)]
    low: i64,
    #[crd(minimum = 1, maximum = 9)]
    high: i64,
    #[crd(exclusive_minimum = 0, exclusive_maximum = 100, multiple_of = 5)]
    percent: i64,
    #[crd(min_length = 1, max_length = 9, pattern = "^[a-z]+$")]
    word: String,
    #[crd(min_items = 1, max_items = 9)]
    words: Vec<String>,
    #[crd(max_items = 3)]
    few: Vec<String>,
    #[crd(min_properties = 1, max_properties = 9)]
    labels: BTreeMap<String, String>,
    #[crd(enum(80, 443))]
    port: i64,
    #[crd(format = "hostname")]
    host: String,
    #[schemars(with = "String")]
    text: Text,
    #[crd(int_or_string)]
    target: IntOrString,
    #[crd(rule("self >= oldSelf.orValue(0)", optional_old_self))]
    revision: i64,
}

#[derive(Serialize, Deserialize, Clone, Debug)]
struct Text(String);

#[crdgen::api]
#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug)]
struct Items {
    #[crd(items(exclusive_minimum = 0, exclusive_maximum = 100, multiple_of = 5))]
    percents: Vec<i64>,
    #[crd(items(min_length = 1, max_length = 9, pattern = "^[a-z]+$"))]
    #[crd(items(format = "hostname", rule("self != 'localhost'")))]
    hosts: Vec<String>,
    #[crd(items(min_items = 1, max_items = 9))]
    rows: Vec<Vec<String>>,
    #[crd(items(min_properties = 1, max_properties = 9))]
    labels: Vec<BTreeMap<String, String>>,
    #[crd(items(enum(80, 443)))]
    ports: Vec<i64>,
    #[crd(items(int_or_string))]
    targets: Vec<IntOrString>,
    #[crd(items(embedded_resource, preserve_unknown_fields))]
    resources: Vec<RawExtension>,
}

#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug)]
struct Named {
    name: String,
}

#[crdgen::api]
#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug)]
#[serde(rename_all = "camelCase")]
struct Merging {
    #[crd(preserve_unknown_fields)]
    open: Named,
    #[crd(preserve_unknown_fields)]
    open_old: Named,
    #[crd(embedded_resource)]
    resource: RawExtension,
    #[crd(embedded_resource)]
    resource_old: RawExtension,
    #[crd(schemaless, preserve_unknown_fields)]
    anything: Named,
    #[crd(list_type = "atomic")]
    whole: Vec<String>,
    #[crd(list_type = "set")]
    set: Vec<String>,
    #[crd(list_map_keys("name"))]
    keyed: Vec<Named>,
    #[crd(list_map_keys("name"))]
    keyed_k8s: Vec<Named>,
    #[crd(map_type = "granular")]
    shared: BTreeMap<String, String>,
    #[crd(map_type = "atomic")]
    reference: Named,
}

#[crdgen::api]
#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug)]
struct Docs {
    /// Where the widget runs.
    #[crd(title = "Region", example = "north")]
    #[crd(external_docs("https://example.com/regions", description = "The regions"))]
    region: String,
}

/// Types that need no marker.
#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug)]
struct Types {
    flag: bool,
    signed: i32,
    unsigned: u32,
    ratio: f64,
    since: Time,
    either: IntOrString,
}
