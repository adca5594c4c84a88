//! The Rust in the manual compiles, and does what the manual says.

use serde_json::Value;

use crate::common::manual::{blocks, pages};
use crate::operator::Stack;

/// `guides.rs` and `by_hand.rs` build these pages' Rust. The suite finds that of `versions.md` in the example.
const TESTED_ELSEWHERE: [&str; 5] = [
    "docs/adopting.md",
    "docs/changing-an-api.md",
    "docs/first-operator.md",
    "docs/registry.md",
    "docs/versions.md",
];

const IMPORTS: &str = "
#![allow(dead_code, unused_imports)]
use crdgen::*;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{Pod, Secret};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
";

const MAIN: &str = "fn main() -> std::process::ExitCode { crdgen::run(crdgen::registry![Cache]) }";

const BACKUP: &str = r#"
#[crdgen::api]
#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Backup", namespaced)]
pub struct BackupSpec { target: std::collections::BTreeMap<String, String>, "#;

fn rust(page: &str) -> Vec<String> {
    blocks(&format!("docs/{page}.md"), "rust")
}

/// The README's type, and a test for each fragment in `docs/`.
fn source(program: &str) -> String {
    let [field, channel] = rust("channels").try_into().unwrap();
    let [marked] = rust("markers").try_into().unwrap();
    let [test] = rust("library").try_into().unwrap();
    let mut registries = [rust("operator"), rust("formats")].concat();
    registries.push(channel);
    let count = pages()
        .iter()
        .filter(|page| !TESTED_ELSEWHERE.contains(&page.as_str()))
        .map(|page| blocks(page, "rust").len())
        .sum::<usize>();
    assert_eq!(
        count,
        registries.len() + 4,
        "a block of Rust in the manual has no test"
    );

    let builds = |(index, registry)| {
        format!(
            "#[test] fn registry_{index}() {{ {{ {registry} }}.channel(\"all\", &[\"Encryption\"]).build().unwrap(); }}\n"
        )
    };
    let builds: String = registries.iter().enumerate().map(builds).collect();
    format!("{IMPORTS}{program}{MAIN}{BACKUP}{field}}}\n{marked}{test}{builds}")
}

#[test]
fn the_manuals_rust_compiles_and_gives_what_the_readme_shows() {
    let build = |program: &str| Stack::Newest.build("manual", &source(program));
    let program = blocks("README.md", "rust").remove(0);
    let crd = build(&program).run(&["emit", "-o=json"]).exits(0).json();
    let shown: Value = serde_yaml::from_str(&blocks("README.md", "yaml")[0]).unwrap();
    assert_eq!(
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"],
        shown["spec"]
    );
    assert!(
        Stack::Newest
            .run_cargo("manual", &["test"])
            .contains("6 passed")
    );

    let loose = program.replace(
        "pub size: u8,",
        "pub size: u8,\n    pub listen: std::net::SocketAddr,",
    );
    let run = build(&loose).run(&["lint"]).exits(0);
    let session = format!("$ crdgen lint\n{}{}", run.stdout, run.stderr);
    assert!(
        blocks("README.md", "console").contains(&session),
        "{session}"
    );
}
