//! The same markers give the same CRD in Go and in Rust, but for what `docs/markers.md` explains.

mod twin;

use std::collections::BTreeSet;
use std::fs;

use crate::common::{Sandbox, types};
use crate::go;

const MANUAL: &str = include_str!("../../../docs/markers.md");

fn read(file: &str) -> String {
    fs::read_to_string(format!("{}/markers/{file}", go::MODULE)).unwrap()
}

#[test]
#[ignore = "needs Go: run `make test-go`"]
fn the_manual_explains_each_difference_from_controller_gens_crd() {
    let theirs = go::run(&[
        "tool",
        "controller-gen",
        "crd:allowDangerousTypes=true",
        "paths=./markers/...",
        "output:stdout",
    ]);
    let ours = types::only_crd(&twin::registry());
    let sandbox = Sandbox::new()
        .file("go.yaml", theirs)
        .file("rust.json", ours.to_string());
    let report = sandbox
        .run(&["diff", "go.yaml", "rust.json", "-o=json"])
        .json();
    let changes = report["changes"].as_array().unwrap().iter();
    let found = BTreeSet::from_iter(changes.map(|change| {
        let cells = ["version", "path", "rule"].map(|key| change[key].as_str().unwrap_or("-"));
        cells.join("\t")
    }));

    let (_, section) = MANUAL
        .split_once("## Differences from controller-gen")
        .unwrap();
    let table = read("differences.tsv");
    let mut explained = BTreeSet::new();
    for line in table.lines().filter(|line| !line.starts_with('#')) {
        let (change, row) = line.rsplit_once('\t').unwrap();
        assert!(section.contains(&format!("\n| {row} |")), "no row `{row}`");
        explained.insert(change.to_owned());
    }
    assert_eq!(found, explained, "{:#}", report["changes"]);
}

#[test]
#[ignore = "needs Go: run `make test-go`"]
fn the_go_type_has_every_marker_and_the_manual_names_it() {
    let help = go::run(&["tool", "controller-gen", "crd", "-wwww"]);
    let categories: serde_json::Value = serde_json::from_str(&help).unwrap();
    let names = (categories.as_array().unwrap().iter())
        .flat_map(|category| category["markers"].as_array().unwrap())
        .map(|marker| marker["name"].as_str().unwrap());
    let names = BTreeSet::from_iter(names);
    assert!(names.contains("kubebuilder:validation:MaxLength"));
    let packages = ["v1", "v1alpha1", "old", "skipped"];
    let source = String::from_iter(packages.map(|package| read(&format!("{package}/widget.go"))));
    let is_missing = |name: &&str| {
        let is_used = ['=', ':', '\n']
            .iter()
            .any(|end| source.contains(&format!("// +{name}{end}")));
        // The manual gives the markers of a family without their common prefix.
        let word = name.rsplit(':').next().unwrap();
        !is_used || !MANUAL.contains(word)
    };
    assert_eq!(
        Vec::from_iter(names.into_iter().filter(is_missing)),
        [""; 0]
    );
}
