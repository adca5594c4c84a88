//! Kinds, versions, and what kube's attributes and `Options` say of them.

use crdgen::{Options, Webhook, marker};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::common::types::only_crd;
use crate::common::{root_schema, validated};
use crate::{assert_has, findings};

/// A module with a `Cache` in this version, and these further attributes.
macro_rules! caches {
    ($($module:ident $version:literal ($($attribute:tt)*))*) => {$(
        mod $module {
            use super::*;

            /// A cache.
            #[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema)]
            #[kube(group = "example.com", version = $version, kind = "Cache", $($attribute)*)]
            pub(super) struct Spec {
                size: i32,
            }
        }
    )*};
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
struct Status {
    size: i32,
}

caches! {
    v1 "v1" ()
    v2beta1 "v2beta1" (storage = false, deprecated = "use v1")
    v10 "v10" (storage = false, served = false)
    v2 "v2" ()
    namespaced "v3" (namespaced, storage = false)
    full "v1" (
        namespaced, plural = "stores", singular = "store", shortname = "st", category = "all", status = "Status",
        label("team", "a"), annotation("note", "b"), selectable = ".spec.size",
        scale(spec_replicas_path = ".spec.size", status_replicas_path = ".status.size"),
        printcolumn(name = "Size", type_ = "integer", json_path = ".spec.size"),
        validation = "self.spec.size > 0"
    )
}

#[test]
fn kubes_attributes_reach_the_crd() {
    let crd = only_crd(&crdgen::registry![full::Cache]);
    assert_eq!(
        crd["metadata"],
        json!({"name": "stores.example.com", "labels": {"team": "a"}, "annotations": {"note": "b"}})
    );
    assert_eq!(crd["spec"]["scope"], "Namespaced");
    let names = json!({"kind": "Cache", "listKind": "CacheList", "plural": "stores", "singular": "store", "shortNames": ["st"], "categories": ["all"]});
    assert_eq!(crd["spec"]["names"], names);
    let version = &crd["spec"]["versions"][0];
    assert_eq!(
        version["subresources"],
        json!({"status": {}, "scale": {"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.size"}})
    );
    assert_eq!(
        version["selectableFields"],
        json!([{"jsonPath": ".spec.size"}])
    );
    assert_eq!(
        version["additionalPrinterColumns"],
        json!([{"name": "Size", "type": "integer", "jsonPath": ".spec.size"}])
    );
    assert_eq!(
        root_schema(&crd)["x-kubernetes-validations"],
        json!([{"rule": "self.spec.size > 0"}])
    );
    assert_eq!(root_schema(&crd)["description"], "A cache.");
}

#[test]
fn versions_become_one_crd_in_kubernetes_order() {
    let crd = only_crd(&crdgen::registry![v2beta1::Cache, v1::Cache, v10::Cache]);
    let versions = crd["spec"]["versions"].as_array().unwrap().iter();
    let versions: Vec<_> = versions
        .map(|v| {
            json!([
                v["name"],
                v["served"],
                v["storage"],
                v["deprecationWarning"]
            ])
        })
        .collect();
    assert_eq!(
        json!(versions),
        json!([
            ["v10", false, false, null],
            ["v1", true, true, null],
            ["v2beta1", true, false, "use v1"]
        ])
    );
    assert_eq!(crd["spec"]["scope"], "Cluster");
}

#[test]
fn exactly_one_version_is_stored() {
    let both = |options| crdgen::registry![v1::Cache => options, v2::Cache];
    assert_eq!(
        findings(&both(Options::new())),
        ["storage-version .spec.versions"]
    );
    assert_eq!(
        only_crd(&both(Options::new().storage()))["spec"]["versions"][1]["storage"],
        true
    );
    assert_eq!(
        only_crd(&crdgen::registry![v2beta1::Cache])["spec"]["versions"][0]["storage"],
        true
    );
}

#[test]
fn duplicates_and_disagreements_are_errors() {
    assert_eq!(
        findings(&crdgen::registry![v1::Cache, v1::Cache]),
        ["duplicate-kind .spec.versions"]
    );
    let error = crdgen::registry![v1::Cache, namespaced::Cache]
        .build()
        .unwrap_err();
    assert_has(
        &error.to_string(),
        &[
            "inconsistent-versions",
            "its scope is `Cluster` in v1, and `Namespaced` in v3",
        ],
    );
}

#[test]
fn two_kinds_of_a_group_cannot_share_a_name() {
    #[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema)]
    #[kube(
        group = "example.com",
        version = "v1",
        kind = "Store",
        shortname = "cache"
    )]
    struct StoreSpec {
        size: i32,
    }
    assert_eq!(
        findings(&crdgen::registry![v1::Cache, Store]),
        ["duplicate-kind .spec.names"]
    );
}

#[test]
fn a_conversion_webhook_comes_with_cert_managers_annotation() {
    let webhook = Webhook::service("ops", "hook")
        .path("/c")
        .port(8443)
        .cert_manager("tls");
    let crd = only_crd(
        &crdgen::registry![v1::Cache, v2beta1::Cache => Options::new().conversion(webhook)],
    );
    let service = json!({"namespace": "ops", "name": "hook", "path": "/c", "port": 8443});
    let webhook = json!({"clientConfig": {"service": service}, "conversionReviewVersions": ["v1"]});
    assert_eq!(
        crd["spec"]["conversion"],
        json!({"strategy": "Webhook", "webhook": webhook})
    );
    assert_eq!(
        crd["metadata"]["annotations"],
        json!({"cert-manager.io/inject-ca-from": "ops/tls"})
    );
}

#[test]
fn options_reach_the_root_the_name_and_the_crds_metadata() {
    let options = Options::new()
        .name(marker::MaxLength(3))
        .root(marker::Rule::new("self.metadata.name != 'no'"))
        .scale(".spec.size", ".status.size", None)
        .label("tier", "own")
        .annotation("a", "b");
    let crd = only_crd(
        &crdgen::registry![v1::Cache => options]
            .label("tier", "common")
            .label("app", "x")
            .annotation("c", "d"),
    );
    assert_eq!(
        crd["metadata"]["labels"],
        json!({"app": "x", "tier": "own"})
    );
    assert_eq!(crd["metadata"]["annotations"], json!({"a": "b", "c": "d"}));
    assert_eq!(
        crd["spec"]["versions"][0]["subresources"]["scale"]["specReplicasPath"],
        ".spec.size"
    );
    let objects = ["yes", "no", "long"].map(|name| json!({"apiVersion": "example.com/v1", "kind": "Cache", "metadata": {"name": name}, "spec": {"size": 1}}));
    assert_eq!(
        validated(&crd, &objects)
            .iter()
            .map(Option::is_some)
            .collect::<Vec<_>>(),
        [true, false, false]
    );
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type")]
enum Tagged {
    A { a: i32 },
    B { b: i32 },
}

#[test]
fn a_panic_in_kube_becomes_the_attribute_to_add() {
    #[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema)]
    #[kube(group = "example.com", version = "v1", kind = "Job")]
    struct JobSpec {
        step: Tagged,
    }
    let error = crdgen::registry![Job].build().unwrap_err();
    assert_has(
        &error.to_string(),
        &[
            "kube-panic",
            "Job",
            "put `#[crdgen::api]` on the kind's spec",
        ],
    );
}

#[test]
fn an_enum_at_a_root_with_a_status_installs_with_a_warning() {
    #[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema)]
    #[kube(
        group = "example.com",
        version = "v1",
        kind = "Job",
        no_spec,
        status = "Status"
    )]
    #[kube(schema = "disabled", derive = "JsonSchema")]
    struct JobBody {
        #[serde(flatten)]
        step: Tagged,
    }
    let registry = crdgen::registry![Job];
    assert_eq!(findings(&registry), ["loose-schema ."]);
    assert_eq!(
        root_schema(&only_crd(&registry))["required"],
        json!(["type"])
    );
}

#[test]
fn a_custom_resource_inside_another_keeps_its_metadata() {
    let crd = only_crd(&crate::common::types::registry::<v1::Cache>());
    let inner = json!({"apiVersion": "example.com/v1", "kind": "Cache", "metadata": {"name": "a"}, "spec": {"size": 1}});
    assert_eq!(
        validated(&crd, &[crate::common::widget(inner.clone())])[0]
            .as_ref()
            .unwrap()["spec"],
        inner
    );
}

#[test]
fn a_rule_over_budget_gets_the_attribute_that_would_fit() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Unbounded {
        #[schemars(transform = marker::Rule::new("self.all(a, self.exists_one(b, a == b))"))]
        ids: Vec<i64>,
    }
    let error = crate::common::types::registry::<Unbounded>()
        .build()
        .unwrap_err()
        .to_string();
    assert_has(
        &error,
        &[
            "cel-cost",
            "the list `.spec.ids` is unbounded",
            "#[crd(max_items = ",
            "on `Unbounded.ids`",
        ],
    );
}
