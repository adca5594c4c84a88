//! What the tests with a server and those without one share.

pub(crate) mod bundled;
pub(crate) mod cases;
pub(crate) mod immutable;
pub(crate) mod manual;
pub(crate) mod objects;
pub(crate) mod random;
pub(crate) mod sandbox;
pub(crate) mod shapes;
pub(crate) mod types;
pub(crate) mod webhooks;

use serde_json::{Value, json};

pub(crate) use cases::recorded;
pub(crate) use sandbox::Sandbox;

/// A CRD of `Widget`s in `example.com/v1`, whose spec has this schema.
pub(crate) fn widgets(spec: Value) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com",
            "names": {"kind": "Widget", "plural": "widgets"},
            "scope": "Namespaced",
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {
                "openAPIV3Schema": {"type": "object", "properties": {"spec": spec}},
            }}],
        },
    })
}

pub(crate) fn widget(spec: Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": spec})
}

/// Moves a CRD into another group, so that tests can share a server.
pub(crate) fn in_group(mut crd: Value, group: &str) -> Value {
    crd["metadata"]["name"] = format!(
        "{}.{group}",
        crd["spec"]["names"]["plural"].as_str().unwrap()
    )
    .into();
    crd["spec"]["group"] = group.into();
    crd
}

pub(crate) fn root_schema(crd: &Value) -> &Value {
    &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
}

/// An object as it can be compared: without metadata, and with `1.0` as Go writes it.
pub(crate) fn body(object: &Value) -> Value {
    fn whole(value: &Value) -> Value {
        match value {
            Value::Number(n)
                if n.is_f64()
                    && n.as_f64()
                        .is_some_and(|n| n.fract() == 0.0 && n.abs() < 1e18) =>
            {
                json!(n.as_f64().unwrap() as i64)
            }
            Value::Array(items) => items.iter().map(whole).collect(),
            Value::Object(members) => members
                .iter()
                .map(|(name, value)| (name.clone(), whole(value)))
                .collect(),
            other => other.clone(),
        }
    }
    let mut body = whole(object);
    body.as_object_mut()
        .map(|members| members.remove("metadata"));
    body
}

/// Whether `new` holds all that `old` does. It may have gained defaults.
pub(crate) fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            (old.iter()).all(|(name, old)| new.get(name).is_some_and(|new| keeps(old, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps(old, new))
        }
        _ => old == new,
    }
}

/// One document after another, each on a line of its own.
pub(crate) fn stream<'a>(documents: impl IntoIterator<Item = &'a Value>) -> String {
    documents
        .into_iter()
        .map(|document| format!("{document}\n"))
        .collect()
}

/// The changes that `crdgen diff` finds between two CRDs.
pub(crate) fn changes(old: &Value, new: &Value) -> Vec<Value> {
    changes_with(old, new, &[])
}

/// As [`changes`], with further flags for `crdgen diff`.
pub(crate) fn changes_with(old: &Value, new: &Value, flags: &[&str]) -> Vec<Value> {
    let sandbox = Sandbox::new()
        .file("old", old.to_string())
        .file("new", new.to_string());
    let changes = sandbox
        .run(&[&["diff", "old", "new", "-o=json"], flags].concat())
        .json()["changes"]
        .take();
    serde_json::from_value(changes).unwrap()
}

/// What `crdgen validate` would have the server store for each object, or `None` if it refuses.
pub(crate) fn validated(crd: &Value, objects: &[Value]) -> Vec<Option<Value>> {
    let sandbox = Sandbox::new()
        .file("crd.json", crd.to_string())
        .file("objects.json", stream(objects));
    let report = sandbox
        .run(&[
            "validate",
            "objects.json",
            "--crds",
            "crd.json",
            "--unknown-fields=warn",
            "-o=json",
        ])
        .json();
    let results = report["objects"].as_array().unwrap();
    assert_eq!(results.len(), objects.len());
    results
        .iter()
        .map(|result| (result["valid"] == true).then(|| result["stored"].clone()))
        .collect()
}

/// Fails unless the project's file at `path` holds `content`. `UPDATE_TABLES=1` writes it first.
#[track_caller]
pub(crate) fn assert_current(path: &str, content: &str, remedy: &str) {
    let file = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE_TABLES").is_some() {
        std::fs::write(&file, content).unwrap();
    }
    let committed = std::fs::read_to_string(file).unwrap();
    assert!(
        committed.lines().eq(content.lines()),
        "{path} is out of date: run `{remedy}`"
    );
}
