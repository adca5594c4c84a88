//! The files that the benchmark reads, written to a temporary folder.

use std::cell::Cell;
use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::role::{App, registry};

const SPEC: &str = "/spec/versions/0/schema/openAPIV3Schema/properties/spec";

pub(crate) struct Inputs {
    folder: TempDir,
    paths: Cell<usize>,
}

impl Inputs {
    pub(crate) fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            paths: Cell::new(0),
        }
    }

    /// A path at which there is nothing yet.
    pub(crate) fn new_path(&self) -> String {
        let number = self.paths.replace(self.paths.get() + 1);
        format!("{}/{number}", self.folder.path().display())
    }

    pub(crate) fn write_text(&self, text: &str) -> String {
        let path = self.new_path() + ".yaml";
        fs::write(&path, text).unwrap();
        path
    }

    pub(crate) fn write(&self, documents: impl IntoIterator<Item = Value>) -> String {
        let texts = Vec::from_iter(documents.into_iter().map(|document| yaml(&document)));
        self.write_text(&texts.join("---\n"))
    }

    /// Two PodSpecs and three rules; then with a field added, one removed and a bound tightened.
    pub(crate) fn large_crds(&self) -> [String; 2] {
        let mut old = registry::<App>().crds_as::<Value>().unwrap().remove(0);
        let spec = old.pointer_mut(SPEC).unwrap();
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
        let fields = &mut new.pointer_mut(SPEC).unwrap()["properties"];
        fields["paused"] = json!({"type": "boolean"});
        fields["replicas"]["maximum"] = json!(100);
        fields["canary"]["properties"]
            .as_object_mut()
            .unwrap()
            .remove("hostname");
        [self.write([old]), self.write([new])]
    }

    pub(crate) fn objects(&self, count: usize) -> String {
        self.write((0..count).map(app))
    }

    /// What `kubectl get --all-namespaces --output yaml` prints.
    pub(crate) fn list(&self, count: usize) -> String {
        let items = String::from_iter((0..count).map(|index| yaml(&json!([app(index)]))));
        self.write_text(&format!("apiVersion: v1\nitems:\n{items}kind: List\n"))
    }

    /// A folder of CRDs, each of which embeds a PodSpec's containers and has one number of at most `maximum`.
    pub(crate) fn many_crds(&self, count: usize, maximum: usize) -> String {
        let app = registry::<App>().crds_as::<Value>().unwrap().remove(0);
        let pod = &app.pointer(SPEC).unwrap()["properties"]["pod"]["properties"];
        let folder = self.new_path();
        fs::create_dir(&folder).unwrap();
        for index in 0..count {
            let fields = json!({
                "containers": pod["containers"],
                "initContainers": pod["initContainers"],
                format!("size{index}"): {"type": "integer", "maximum": maximum},
            });
            let mut crd = crd(index, &json!({"type": "object", "properties": fields}));
            // As with a cloud provider's CRDs, the groups are subdomains of the first CRD's group.
            if index > 0 {
                let group = format!("service{}.example.com", index / 20);
                crd["metadata"]["name"] = format!("k{index}s.{group}").into();
                crd["spec"]["group"] = group.into();
            }
            fs::write(format!("{folder}/k{index}.yaml"), yaml(&crd)).unwrap();
        }
        folder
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

fn yaml(document: &Value) -> String {
    serde_yaml::to_string(document).unwrap()
}

/// An object of the kind in [`Inputs::large_crds`].
fn app(index: usize) -> Value {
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
    let spec = json!({"replicas": index % 100, "pod": {"containers": [container("app"), container("sidecar")]}});
    json!({"apiVersion": "example.com/v1", "kind": "App", "metadata": {"name": format!("app-{index}"), "labels": {"app": "a"}}, "spec": spec})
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
