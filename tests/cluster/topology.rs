//! crdgen-core's `topology.tsv` has what Go's source and the server's OpenAPI say of Kubernetes'
//! own types.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::common::assert_current;
use crate::{go, server};

const TABLE: &str = "crates/crdgen-core/src/generate/kubernetes/topology.tsv";
const COMMITTED: &str =
    include_str!("../../crates/crdgen-core/src/generate/kubernetes/topology.tsv");

fn built_in_types() -> Map<String, Value> {
    let index = server::get("/openapi/v3").ok();
    let is_built_in = |path: &&String| match path.split('/').collect::<Vec<_>>()[..] {
        ["api", _] => true,
        ["apis", group, _] => {
            !group.contains('.') || group.ends_with(".k8s.io") && !group.contains("example")
        }
        _ => false,
    };
    let paths = index["paths"]
        .as_object()
        .unwrap()
        .keys()
        .filter(is_built_in);
    let documents = paths.map(|path| server::get(&format!("/openapi/v3/{path}")).ok());
    documents
        .flat_map(|document| {
            document["components"]["schemas"]
                .as_object()
                .cloned()
                .unwrap_or_default()
        })
        .collect()
}

/// The name of the type that a list holds.
fn item_type(list: &Value) -> Option<&str> {
    let items = &list["items"];
    items
        .get("$ref")
        .or(items.pointer("/allOf/0/$ref"))?
        .as_str()?
        .rsplit('/')
        .next()
}

fn lines(types: &Map<String, Value>) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    let mut add = |name: &str, field: &str, keyword: &str, value: &str| {
        lines.extend(
            name.strip_prefix("io.k8s.")
                .map(|name| format!("{name}\t{field}\t{keyword}\t{value}")),
        );
    };
    for (name, schema) in types {
        let fields = schema["properties"].as_object().into_iter().flatten();
        for (field, schema) in fields
            .map(|(field, schema)| (field.as_str(), schema))
            .chain([("", schema)])
        {
            if let Some(map_type) = schema["x-kubernetes-map-type"].as_str() {
                add(name, field, "map-type", map_type);
            }
            let Some(keys) = schema["x-kubernetes-list-map-keys"].as_array() else {
                schema["x-kubernetes-list-type"]
                    .as_str()
                    .filter(|_| schema["type"] == "array")
                    .inspect(|list_type| add(name, field, "list-type", list_type));
                continue;
            };
            let keys: Vec<_> = keys.iter().filter_map(Value::as_str).collect();
            add(name, field, "list-map-keys", &keys.join(","));
            for (item, key) in item_type(schema)
                .into_iter()
                .flat_map(|item| keys.iter().map(move |key| (item, key)))
            {
                let is_required = types[item]["required"]
                    .as_array()
                    .is_some_and(|names| names.iter().any(|name| name == key));
                if let Some(default) = types[item]["properties"][key]
                    .get("default")
                    .filter(|_| !is_required)
                {
                    add(item, key, "default", &default.to_string());
                }
            }
        }
        // k8s-openapi refuses to read a resource under another kind. No operator embeds a list.
        if let Some([gvk]) = schema["x-kubernetes-group-version-kind"]
            .as_array()
            .map(Vec::as_slice)
            && name.starts_with("io.k8s.api.")
            && !name.ends_with("List")
        {
            let text = |key| gvk[key].as_str().unwrap();
            add(
                name,
                "apiVersion",
                "value",
                format!("{}/{}", text("group"), text("version")).trim_start_matches('/'),
            );
            add(name, "kind", "value", text("kind"));
        }
    }
    lines
}

#[test]
fn the_table_of_list_and_map_types_has_the_servers() {
    let theirs = lines(&built_in_types());
    assert!(theirs.contains("api.core.v1.Container\tports\tlist-map-keys\tcontainerPort,protocol"));
    let ours = BTreeSet::from_iter(COMMITTED.lines().map(str::to_owned));
    // Older servers had other list types for some fields.
    if server::target() == crdgen::Target::V1_34 {
        assert_eq!(Vec::from_iter(theirs.difference(&ours)), [""; 0]);
    }
}

#[test]
#[ignore = "needs Go: run `make test-go`"]
fn the_table_of_list_and_map_types_is_that_of_the_go_source() {
    assert_current(TABLE, &go::run(&["run", "./listtypes"]), "make tables");
}
