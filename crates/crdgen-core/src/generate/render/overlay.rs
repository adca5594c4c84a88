//! What a kustomization needs to create the operator's namespace, and to follow an overlay's.
//!
//! An overlay's `namespace:` moves every object, even a Role that is meant for another namespace,
//! and leaves references such as a webhook's Service behind. Only the overlay's `transformers` run
//! late enough to correct that, so crdgen writes a folder for it to list there.

use serde_json::{Value, json};

use super::Error;
use super::job::{File, Job};
use super::layout::{self, is_in_templates};
use super::path_pattern::{PathPattern, Subject};
use super::release_namespace::StandIn;
use crate::generate::registry::Format;

/// The name of a ConfigMap that only tells the transformers which namespace an overlay chose.
const SOURCE: &str = "crdgen-namespace";

pub(super) struct Overlay {
    /// The operator's namespace.
    namespace: String,
    /// The listed objects. A CRD has only the parts that can name a namespace.
    objects: Vec<Value>,
}

impl Overlay {
    pub(super) const NAMESPACE_FILE: &str = "namespace.yaml";

    /// `None` if nothing in the kustomization refers to a namespace.
    pub(super) fn of(job: &Job) -> Result<Option<Self>, Error> {
        if job.settings.is_from_manifests {
            return Ok(None);
        }
        let mut objects = Vec::new();
        for (format, own) in [(Format::Role, job.roles), (Format::Webhooks, job.webhooks)] {
            if !layout::paths(format, job.settings)
                .into_iter()
                .all(is_in_templates)
            {
                objects.extend_from_slice(own);
            }
        }
        for crd in job.crds {
            objects.push(json!({
                "kind": "CustomResourceDefinition",
                "metadata": {"name": crd.name(), "annotations": crd.metadata.annotations},
                "spec": {"conversion": serde_json::to_value(&crd.conversion)?},
            }));
        }
        let mut all = objects.iter().flat_map(strings);
        let first = all.find(|(path, _)| path.last().is_some_and(|key| key == "namespace"));
        let namespace =
            first.map(|(_, first)| job.settings.release_namespace.clone().unwrap_or(first));
        Ok(namespace.map(|namespace| Self { namespace, objects }))
    }

    /// The files that go beside the kustomization, whose `folder` is empty or ends in `/`.
    pub(super) fn files(&self, job: &Job, folder: &str) -> Result<Vec<File>, Error> {
        let kustomization = json!({
            "apiVersion": "kustomize.config.k8s.io/v1beta1",
            "kind": "Kustomization",
            "resources": ["transformers.yaml"],
        });
        let mut files = Vec::new();
        for (name, objects) in [
            (Self::NAMESPACE_FILE, self.namespace_objects()),
            ("follow-namespace/kustomization.yaml", vec![kustomization]),
            ("follow-namespace/transformers.yaml", self.transformers()),
        ] {
            let objects = Vec::from_iter(objects.iter().map(|object| (Subject::default(), object)));
            files.extend(
                job.object_files(&PathPattern::new(&format!("{folder}{name}"))?, &objects)?,
            );
        }
        Ok(files)
    }

    fn namespace_objects(&self) -> Vec<Value> {
        let namespace = self.namespace.as_str();
        let is_used =
            (self.objects.iter()).any(|object| object["metadata"]["namespace"] == namespace);
        let is_built_in = matches!(
            namespace,
            "default" | "kube-node-lease" | "kube-public" | "kube-system"
        );
        let created =
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}});
        // Kustomize leaves an object with this annotation out of its output.
        let annotations = json!({"config.kubernetes.io/local-config": "true"});
        let metadata = json!({"name": SOURCE, "namespace": namespace, "annotations": annotations});
        let source = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata});
        let created = (is_used && !is_built_in).then_some(created);
        created.into_iter().chain([source]).collect()
    }

    fn transformers(&self) -> Vec<Value> {
        let (mut transformers, mut targets) = (Vec::new(), Vec::new());
        for object in &self.objects {
            let select = json!({"kind": object["kind"], "name": object["metadata"]["name"]});
            let (stand_in, mut marked) =
                (StandIn::absent_from(&object.to_string()), object.clone());
            stand_in.replace_in(&mut marked, &self.namespace);
            let mut restored = Vec::new();
            for (path, text) in strings(&marked) {
                if text.starts_with(&stand_in.0) && path != ["metadata", "namespace"] {
                    // The delimiter keeps the Certificate's name in `namespace/name`.
                    let options = json!({"delimiter": "/", "index": 0});
                    targets.push(json!({"select": select, "fieldPaths": [field_path(&path)], "options": options}));
                } else if text != stand_in.0 && path.last().is_some_and(|key| key == "namespace") {
                    restored.push(json!({"op": "replace", "path": format!("/{}", path.join("/")), "value": text}));
                }
            }
            if !restored.is_empty() {
                transformers.push(json!({
                    "apiVersion": "builtin",
                    "kind": "PatchTransformer",
                    "metadata": {"name": format!("keep-namespace-{}", transformers.len() + 1)},
                    "target": select,
                    "patch": Value::from(restored).to_string(),
                }));
            }
        }
        let source =
            json!({"kind": "ConfigMap", "name": SOURCE, "fieldPath": "metadata.namespace"});
        let replacements = Vec::from_iter(
            (!targets.is_empty()).then(|| json!({"source": source, "targets": targets})),
        );
        transformers.push(json!({
            "apiVersion": "builtin",
            "kind": "ReplacementTransformer",
            "metadata": {"name": "follow-namespace"},
            "replacements": replacements,
        }));
        transformers
    }
}

/// Every string in `value`, with the keys and indexes that lead to it.
fn strings(value: &Value) -> Vec<(Vec<String>, String)> {
    let children: Vec<(String, &Value)> = match value {
        Value::String(text) => return vec![(Vec::new(), text.clone())],
        Value::Array(items) => (items.iter().enumerate())
            .map(|(index, item)| (index.to_string(), item))
            .collect(),
        Value::Object(members) => members
            .iter()
            .map(|(key, member)| (key.clone(), member))
            .collect(),
        _ => Vec::new(),
    };
    let mut found = Vec::new();
    for (step, child) in children {
        for (mut path, text) in strings(child) {
            path.insert(0, step.clone());
            found.push((path, text));
        }
    }
    found
}

/// A path as Kustomize writes it, where a key with a dot stands in brackets.
fn field_path(path: &[String]) -> String {
    let step = |step: &String| {
        if step.contains('.') {
            format!("[{step}]")
        } else {
            step.clone()
        }
    };
    Vec::from_iter(path.iter().map(step)).join(".")
}
