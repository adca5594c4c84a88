//! An operator's kube, Rust and serde_json features make no difference to crdgen.

use std::process::Command;

use serde_json::json;

use crate::operator::Stack;

const MAIN: &str = r##"
use crdgen::{AdmissionWebhook, Format, Operation, Options, Role, Webhook, marker, resource};
use k8s_openapi::api::core::v1::{Node, Pod};

/// A cache.
#[crdgen::api]
#[derive(kube::CustomResource, serde::Serialize, serde::Deserialize, Clone, Debug, schemars::JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Cache", namespaced)]
#[crd(at_most_one_of(store, zone))]
struct CacheSpec {
    #[crd(minimum = 0.25, maximum = 2.5, example = 1.5)]
    load: f64,
    #[crd(default = 3, immutable)]
    copies: u8,
    #[schemars(transform = marker::Enum(&[80, 443]))]
    port: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(gate = "Sharding")]
    shards: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    store: Option<Store>,
    #[serde(skip_serializing_if = "Option::is_none")]
    zone: Option<Zone>,
}

/// kube's own `crd()` panics on a tagged enum.
#[derive(serde::Serialize, serde::Deserialize, Clone, Debug, schemars::JsonSchema)]
#[serde(tag = "type")]
enum Store {
    Memory,
    Disk { class: String },
}

#[crdgen::api]
#[derive(serde::Serialize, serde::Deserialize, Clone, Debug, kube::KubeSchema)]
struct Zone {
    #[x_kube(validation = "self != 'none'")]
    #[crd(default = "a", max_length = 63)]
    name: String,
}

fn main() -> std::process::ExitCode {
    let ready_made = serde_json::json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "dials.example.com"},
        "spec": {"group": "example.com", "names": {"kind": "Dial", "plural": "dials"}, "scope": "Cluster",
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema":
                {"type": "object", "properties": {"spec": {"type": "number", "default": 0.5}}}}}]},
    });
    let registry = crdgen::registry![Cache => Options::new().name(marker::MaxLength(20))];
    let role = Role::new("caches", "system").namespaced().reconciles(resource!(Cache)).reads(resource!(Node)).allow("rbac-cluster-wide");
    let webhook = AdmissionWebhook::mutating("pods.example.com", Webhook::service("system", "caches"))
        .on(resource!(Pod), &[Operation::Create]);
    let registry = registry.role(role).webhook(webhook).allow("webhook-own-pod").channel("experimental", &["Sharding"]);
    crdgen::run(registry.register_crd(ready_made).formats(Format::ALL).path(Format::Markdown, "{channel}/api.md"))
}
"##;

#[test]
fn the_oldest_and_the_newest_stack_write_the_same_files_and_read_json_alike() {
    let [oldest, newest] = [Stack::Oldest, Stack::Newest].map(|stack| {
        let operator = stack.build("caches", MAIN);
        operator.run(&["generate"]).exits(0);
        let cache = |load: &str| {
            let text = format!(
                r#"{{"apiVersion": "example.com/v1", "kind": "Cache", "metadata": {{"name": "a"}}, "spec": {{"port": 80, "load": {load}}}}}"#
            );
            operator.pipe(&["validate", "-", "-o=json"], text).json()["objects"][0].take()
        };
        assert_eq!(cache("1.50")["stored"]["spec"], json!({"copies": 3, "load": 1.5, "port": 80}));
        assert_eq!(cache("26e-1")["findings"][0]["message"], "2.6 must be at most 2.5");
        let object = cache(r#"{"$serde_json::private::Number": "1"}"#);
        let mut findings = object["findings"].as_array().unwrap().iter();
        assert!(findings.any(|finding| finding["rule"] == "type"), "{object}");
        operator
    });
    let index = newest.read("generated/.crdgen-index");
    assert!(index.contains("crds/example.com_caches.yaml\ncrds/example.com_dials.yaml\n"));
    for name in index.lines().filter(|line| !line.starts_with('#')) {
        let path = format!("generated/{name}");
        assert_eq!(oldest.read(&path), newest.read(&path), "{name}");
    }
}

/// Each crate that crdgen-core brings with these features, and the features that it gets.
fn dependencies(features: &str) -> Vec<String> {
    let mut tree = Command::new(env!("CARGO"));
    tree.args([
        "tree",
        "--locked",
        "-p=crdgen-core",
        "-e=normal",
        "--prefix=none",
        "--format={p} {f}",
    ]);
    let tree = tree.args(["--features", features]).output().unwrap();
    assert!(
        tree.status.success(),
        "{}",
        String::from_utf8_lossy(&tree.stderr)
    );
    let text = String::from_utf8(tree.stdout).unwrap();
    let crates = text
        .lines()
        .map(|line| line.trim_end_matches("(*)").trim_end().to_owned());
    Vec::from_iter(crates.collect::<std::collections::BTreeSet<_>>())
}

#[test]
fn crdgen_core_brings_few_crates_and_no_kube() {
    let crates = dependencies("cli");
    assert!((50..=95).contains(&crates.len()), "{crates:#?}");
    assert!(
        !crates
            .iter()
            .any(|name| name.starts_with("kube") || name.starts_with("k8s"))
    );
}

#[test]
fn markers_alone_turn_on_nothing_in_serde_json() {
    let crates = dependencies("");
    let json = crates.iter().find(|name| name.starts_with("serde_json "));
    assert!(json.unwrap().ends_with(" alloc,default,std"), "{json:?}");
}
