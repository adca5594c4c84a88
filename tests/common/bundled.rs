//! The five bundled kinds, with their Rust types behind a function.

use crdgen::apis::{self, compose, giantswarm, kubedb, liberty, rainbond};
use fastrand::Rng;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{objects, root_schema};

pub(crate) struct Bundled {
    pub crd: Value,
    /// Reads an object into the Rust type, and writes it again.
    pub rewrite: fn(&Value) -> serde_json::Result<Value>,
    /// An object as the Go program writes it: with nulls and empty structs.
    pub from_go: Value,
}

fn rewrite<K: Serialize + DeserializeOwned>(object: &Value) -> serde_json::Result<Value> {
    serde_json::to_value(K::deserialize(object)?)
}

pub(crate) fn all() -> Vec<Bundled> {
    let crds = apis::registry()
        .crds_as::<CustomResourceDefinition>()
        .unwrap();
    let kind = |kind: &str, rewrite, from_go| {
        let crd = crds.iter().find(|crd| crd.spec.names.kind == kind).unwrap();
        let bundled = Bundled {
            crd: json!(crd),
            rewrite,
            from_go: Value::Null,
        };
        Bundled {
            from_go: bundled.identify(from_go),
            ..bundled
        }
    };
    let constraints = json!({"OperatingSystem": null, "Architecture": null, "Hostname": {"Value": "a", "Operator": "=="}, "MatchLabels": null});
    let service = json!({
        "name": "web",
        "environment": {"UNSET": null},
        "stop_grace_period": 10_000_000_000_u64,
        "deploy": {"resources": {}, "placement": {"constraints": constraints}},
    });
    let step = json!({"type": "Init", "status": "Running", "lastHeartbeatTime": null, "lastTransitionTime": null});
    let pod = json!({"metadata": {}, "controller": {}, "spec": {"resources": {}}});
    let mut kvm = kind("KVMConfig", rewrite::<giantswarm::KVMConfig>, json!({}));
    kvm.from_go = kvm.object(0.0, &mut Rng::with_seed(0));
    kvm.from_go["status"] = json!({"cluster": {"conditions": null, "network": {}, "nodes": null}, "kvm": {"nodeIndexes": null}});
    vec![
        kvm,
        kind(
            "LibertyApp",
            rewrite::<liberty::LibertyApp>,
            json!({"spec": {"image": {"tag": null}}, "status": {"conditions": null}}),
        ),
        kind(
            "Memcached",
            rewrite::<kubedb::Memcached>,
            json!({"spec": {"version": "1.6", "podTemplate": pod}, "status": {}}),
        ),
        kind(
            "RainbondPackage",
            rewrite::<rainbond::RainbondPackage>,
            json!({"status": {"imagesNumber": 0, "conditions": [step]}}),
        ),
        kind(
            "Stack",
            rewrite::<compose::Stack>,
            json!({"spec": {"services": [service]}}),
        ),
    ]
}

impl Bundled {
    pub(crate) fn kind(&self) -> &str {
        self.crd["spec"]["names"]["kind"].as_str().unwrap()
    }

    pub(crate) fn object(&self, density: f64, rng: &mut Rng) -> Value {
        self.identify(objects::fill(root_schema(&self.crd), density, rng))
    }

    pub(crate) fn identify(&self, mut object: Value) -> Value {
        let spec = &self.crd["spec"];
        let (group, version) = (
            spec["group"].as_str().unwrap(),
            spec["versions"][0]["name"].as_str().unwrap(),
        );
        if !object.is_object() {
            object = json!({});
        }
        object["apiVersion"] = format!("{group}/{version}").into();
        object["kind"] = self.kind().into();
        object["metadata"] = json!({"name": "a"});
        object
    }
}
