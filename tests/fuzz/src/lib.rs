//! What the fuzz targets share.

use crdgen_engine::Crds;
use serde_json::{Value, json};

/// Lints a CRD with this schema for `spec`, and validates each value as an update.
pub fn check(spec: Value, values: &[Value]) {
    let root = json!({"type": "object", "properties": {"spec": spec}});
    let version =
        json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}});
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {"group": "example.com", "names": {"kind": "Widget", "plural": "widgets"}, "scope": "Cluster", "versions": [version]},
    });
    let Ok(crds) = Crds::parse("crd.json", &crd.to_string()) else {
        return;
    };
    crds.lint();
    for value in values {
        let object = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": value});
        crds.validate_update(&object, &object);
    }
}
