//! Which of serde's defaults become the schema's.

use std::collections::HashSet;
use std::sync::LazyLock;

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::common::types::registry;
use crate::{findings, spec};

#[test]
fn defaults_are_short_acceptable_and_the_same_on_every_run() {
    fn load() -> f32 {
        0.7
    }
    fn seconds() -> u64 {
        std::time::UNIX_EPOCH.elapsed().unwrap().as_secs()
    }
    fn tomorrow() -> u64 {
        seconds() + 86_400
    }
    fn verbs() -> Verbs {
        Verbs {
            set: ["watch", "get", "list"].map(String::from).into(),
            list: vec![2, 1],
        }
    }
    #[derive(Serialize, Deserialize, JsonSchema, Default)]
    struct Disk {
        size: Quantity,
    }
    types! { struct Verbs { set: HashSet<String>, list: Vec<u8> } }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[serde(default = "load")]
        load: f32,
        #[serde(default)]
        disk: Disk,
        #[serde(default = "seconds")]
        since: u64,
        #[serde(default = "tomorrow")]
        until: u64,
        #[serde(default = "verbs")]
        verbs: Verbs,
    }
    let fields = spec(&registry::<Spec>())["properties"].take();
    let defaults = ["load", "disk", "since", "until", "verbs"].map(|name| &fields[name]["default"]);
    assert_eq!(
        json!(defaults),
        json!([0.7, null, null, null, {"set": ["get", "list", "watch"], "list": [2, 1]}])
    );
}

#[test]
fn a_default_outside_its_own_fields_bounds_is_the_authors_error() {
    types! {
        struct Spec {
            #[serde(default)] #[schemars(range(min = 1))] workers: i64,
            #[serde(default)] #[schemars(length(min = 1))] zones: Vec<String>,
            #[serde(default)] size: Quantity,
        }
    }
    let found = findings(&registry::<Spec>());
    assert_eq!(
        found,
        [
            "invalid-default .spec.workers",
            "invalid-default .spec.zones"
        ]
    );
}

#[test]
fn a_constant_default_stays_however_near_it_is_to_today() {
    static TODAY: LazyLock<String> = LazyLock::new(|| Timestamp::now().strftime("%F").to_string());
    static NOW: LazyLock<i64> = LazyLock::new(|| Timestamp::now().as_second());
    fn day() -> String {
        TODAY.clone()
    }
    fn second() -> i64 {
        *NOW
    }
    types! { struct Spec { #[serde(default = "day")] day: String, #[serde(default = "second")] second: i64 } }
    let registry = registry::<Spec>();
    let fields = spec(&registry)["properties"].take();
    assert_eq!(
        json!([fields["day"]["default"], fields["second"]["default"]]),
        json!([day(), second()])
    );
    assert_eq!(findings(&registry), ["clock-default .spec.day"]);
}
