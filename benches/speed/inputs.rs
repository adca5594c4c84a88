//! The files that the benchmark reads, written to a temporary folder.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::role::{App, registry};

pub(crate) struct Inputs(TempDir);

impl Inputs {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn write(&self, documents: impl IntoIterator<Item = Value>) -> String {
        let number = fs::read_dir(self.0.path()).unwrap().count();
        let path = self.0.path().join(format!("{number}.yaml"));
        let texts: Vec<_> = documents
            .into_iter()
            .map(|document| serde_yaml::to_string(&document).unwrap())
            .collect();
        fs::write(&path, texts.join("---\n")).unwrap();
        path.display().to_string()
    }

    /// Two PodSpecs and three rules; then with a field added, one removed and a bound tightened.
    pub(crate) fn large_crds(&self) -> [String; 2] {
        let mut old = registry::<App>().crds_as::<Value>().unwrap().remove(0);
        let pointer = "/spec/versions/0/schema/openAPIV3Schema/properties/spec";
        let spec = old.pointer_mut(pointer).unwrap();
        spec["properties"]["canary"] = spec["properties"]["pod"].clone();
        spec["properties"]["replicas"] = json!({"type": "integer", "maximum": 5000});
        spec["properties"]["pod"]["properties"]["containers"]["maxItems"] = json!(16);
        let rules = [
            "self.replicas >= 0",
            "self.pod.containers.all(c, has(c.image))",
            "self.pod.containers.exists(c, c.name.startsWith('app'))",
        ];
        spec["x-kubernetes-validations"] = rules.iter().map(|rule| json!({"rule": rule})).collect();
        spec["required"] = json!(["pod", "replicas"]);
        let mut new = old.clone();
        let fields = &mut new.pointer_mut(pointer).unwrap()["properties"];
        fields["paused"] = json!({"type": "boolean"});
        fields["replicas"]["maximum"] = json!(100);
        fields["canary"]["properties"]
            .as_object_mut()
            .unwrap()
            .remove("hostname");
        [self.write([old]), self.write([new])]
    }

    pub(crate) fn objects(&self, count: usize) -> String {
        let container = |name: &str| {
            json!({
                "name": name,
                "image": "example.com/app:1.2.3",
                "env": [{"name": "A", "value": "1"}, {"name": "B", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}}],
                "ports": [{"containerPort": 8080, "name": "http"}],
                "resources": {"limits": {"cpu": "500m", "memory": "1Gi"}},
                "readinessProbe": {"httpGet": {"path": "/ready", "port": "http"}},
            })
        };
        let object = |index| {
            let spec = json!({"replicas": index % 100, "pod": {"containers": [container("app"), container("sidecar")]}});
            json!({"apiVersion": "example.com/v1", "kind": "App", "metadata": {"name": format!("app-{index}"), "labels": {"app": "a"}}, "spec": spec})
        };
        self.write((0..count).map(object))
    }

    /// So many CRDs, each with so many fields that are at most `maximum`.
    pub(crate) fn wide(&self, kinds: usize, fields: usize, maximum: usize) -> String {
        let field = |index| {
            (
                format!("field{index}"),
                json!({"type": "integer", "maximum": maximum, "description": "A number."}),
            )
        };
        let spec =
            json!({"type": "object", "properties": (0..fields).map(field).collect::<Value>()});
        self.write((0..kinds).map(|index| crd(index, &spec)))
    }
}

/// The CRD of the kind `K<index>`.
pub(crate) fn crd(index: usize, spec: &Value) -> Value {
    let root = json!({"type": "object", "properties": {"spec": spec}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("k{index}s.example.com")},
        "spec": {
            "group": "example.com",
            "names": {"kind": format!("K{index}"), "plural": format!("k{index}s")},
            "scope": "Namespaced",
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}}],
        },
    })
}
