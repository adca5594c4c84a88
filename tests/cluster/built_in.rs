//! The engine's `built_in.tsv` has all that the server's discovery says of Kubernetes' own kinds.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::common::assert_current;
use crate::server;

const TABLE: &str = "crates/crdgen-engine/src/model/built_in.tsv";
const COMMITTED: &str = include_str!("../../crates/crdgen-engine/src/model/built_in.tsv");
const VERSIONS_COLUMN: usize = 4;

/// Each group and version that the server has by itself. Other tests add groups with their CRDs.
fn built_in_apis() -> Vec<(String, String)> {
    let selector = "labelSelector=kube-aggregator.kubernetes.io/automanaged%3Donstart";
    let services = server::get(&format!(
        "/apis/apiregistration.k8s.io/v1/apiservices?{selector}"
    ));
    let services = services.ok();
    let specs = services["items"].as_array().unwrap().iter();
    let mut apis: Vec<_> = specs
        .map(|item| (text(&item["spec"]["group"]), text(&item["spec"]["version"])))
        .collect();
    // The group of the APIServices has no APIService.
    apis.push(("apiregistration.k8s.io".to_owned(), "v1".to_owned()));
    apis
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn joined(words: &Value) -> String {
    let words = words.as_array().into_iter().flatten().map(text);
    Vec::from_iter(BTreeSet::from_iter(words)).join(",")
}

/// The table's cells for each resource of one group and version.
fn discovered_rows(group: &str, version: &str) -> Vec<Vec<String>> {
    let discovery = match group {
        "" => server::get(&format!("/api/{version}")).ok(),
        _ => server::get(&format!("/apis/{group}/{version}")).ok(),
    };
    let resources = discovery["resources"].as_array().unwrap().iter();
    let by_name: BTreeMap<_, _> = resources.map(|one| (text(&one["name"]), one)).collect();
    let mut rows = BTreeMap::<&str, Vec<String>>::new();
    for (name, resource) in &by_name {
        let (kind, verbs) = (text(&resource["kind"]), joined(&resource["verbs"]));
        if let Some((plural, subresource)) = name.split_once('/') {
            let row = rows.get_mut(plural).unwrap();
            row.push(format!("{subresource}:{kind}:{verbs}"));
            continue;
        }
        let is_namespaced = resource["namespaced"] == true;
        let scope = if is_namespaced {
            "Namespaced"
        } else {
            "Cluster"
        };
        let short_names = joined(&resource["shortNames"]);
        let cells = [group, name, &kind, scope, version, &short_names, &verbs];
        rows.insert(name, cells.map(str::to_owned).into());
    }
    rows.into_values().collect()
}

#[test]
fn the_table_of_built_in_kinds_has_the_servers() {
    let (header, rows): (Vec<_>, Vec<_>) =
        COMMITTED.lines().partition(|line| line.starts_with('#'));
    let key = |row: &[String]| (row[0].clone(), row[1].clone());
    let mut table: BTreeMap<_, _> = (rows.iter())
        .map(|line| Vec::from_iter(line.split('\t').map(str::to_owned)))
        .map(|row| (key(&row), row))
        .collect();
    let discovered: Vec<_> = (built_in_apis().iter())
        .flat_map(|(group, version)| discovered_rows(group, version))
        .collect();
    assert!(discovered.iter().any(|row| row[2] == "Deployment"));
    for mut row in discovered {
        // The table keeps the versions and subresources that only other servers have.
        if let Some(known) = table.get(&key(&row)) {
            let versions = [known, &row].map(|row| row[VERSIONS_COLUMN].split(','));
            let versions = BTreeSet::from_iter(versions.into_iter().flatten());
            row[VERSIONS_COLUMN] = Vec::from_iter(versions).join(",");
            let is_subresource = |cell: &&String| cell.contains(':');
            let subresources: BTreeMap<_, _> = (known.iter().chain(&row).filter(is_subresource))
                .map(|cell| (cell.split(':').next().map(str::to_owned), cell.clone()))
                .collect();
            row.retain(|cell| !is_subresource(&cell));
            row.extend(subresources.into_values());
        }
        table.insert(key(&row), row);
    }
    let rows = table.values().map(|row| row.join("\t"));
    let lines = header.into_iter().map(str::to_owned).chain(rows);
    let content: String = lines.map(|line| line + "\n").collect();
    // Older servers lack some short names and verbs.
    if server::target() == crdgen::Target::V1_34 {
        assert_current(TABLE, &content, "make tables");
    }
}
