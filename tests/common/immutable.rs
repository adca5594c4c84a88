//! Updates of fields on which a plain `self == oldSelf` is refused, or is false with no change.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use crdgen::{Target, marker};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{in_group, types, widget};

#[derive(Serialize, Deserialize, JsonSchema)]
struct Times {
    #[schemars(transform = marker::Immutable, length(max = 8))]
    value: BTreeSet<DateTime<Utc>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Reference {
    #[schemars(length(max = 8))]
    namespace: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Holder {
    #[schemars(transform = marker::ListMapKeys(&["namespace"]), length(max = 8))]
    references: Vec<Reference>,
    size: Option<i32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Nested {
    #[schemars(transform = marker::Immutable, transform = marker::MaxProperties(4))]
    value: BTreeMap<String, Holder>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Port {
    name: String,
    #[schemars(transform = marker::Immutable, transform = marker::MaxLength(15))]
    port: IntOrString,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Ports {
    #[schemars(transform = marker::ListMapKeys(&["name"]), length(max = 64))]
    value: Vec<Port>,
}

/// Cases for every Kubernetes version, in which an update is accepted if it changes nothing.
pub(crate) fn cases() -> Vec<Value> {
    let holder = |last| json!({"a": {"references": [{"namespace": "a"}, {"namespace": last}]}});
    let fields = [
        (
            types::registry::<Times>(),
            json!(["2025-01-01T00:00:00Z"]),
            json!(["2026-01-01T00:00:00Z"]),
        ),
        (types::registry::<Nested>(), holder("b"), holder("c")),
        (
            types::registry::<Ports>(),
            json!([{"name": "a", "port": "http"}]),
            json!([{"name": "a", "port": 80}]),
        ),
    ];
    let mut cases = Vec::new();
    for (registry, old, changed) in fields {
        let registry = registry.kubernetes(Target::V1_29..);
        assert_eq!(registry.findings(), []);
        for new in [&old, &changed] {
            let group = format!("immutable{}.example.com", cases.len());
            let object = |value| {
                let mut object = widget(json!({"value": value}));
                object["apiVersion"] = json!(format!("{group}/v1"));
                object
            };
            cases.push(json!({
                "id": group,
                "crd": in_group(types::only_crd(&registry), &group),
                "old": object(&old),
                "object": object(new),
                "accepted": *new == old,
            }));
        }
    }
    cases
}
