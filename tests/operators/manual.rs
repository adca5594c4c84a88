//! The Rust in the manual compiles, and does what the manual says. `guide.rs` has the guide's generator.

use serde_json::Value;

use crate::common::manual::{blocks, pages, read};
use crate::operator::Stack;

const IMPORTS: &str = "
#![allow(dead_code, unused_imports)]
use crdgen::*;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{Pod, Secret};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
";

const BACKUP: &str = r#"
#[crdgen::api]
#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Backup", namespaced)]
pub struct BackupSpec { target: std::collections::BTreeMap<String, String>, "#;

fn rust(page: &str) -> Vec<String> {
    blocks(&format!("docs/{page}.md"), "rust")
}

/// The README's program, and a test for each fragment in `docs/`.
fn source(program: &str) -> String {
    let [field, channel] = rust("channels").try_into().unwrap();
    let [_, _, embedding] = rust("getting-started").try_into().unwrap();
    let [marked] = rust("markers").try_into().unwrap();
    let [test] = rust("library").try_into().unwrap();
    let mut registries = [rust("operator"), rust("formats")].concat();
    registries.push(channel);
    let count = pages()
        .iter()
        // A test in the suite finds that page's Rust in the example.
        .filter(|page| *page != "docs/versions.md")
        .map(|page| blocks(page, "rust").len())
        .sum::<usize>();
    assert_eq!(
        count,
        registries.len() + 7,
        "a block of Rust in the manual has no test"
    );

    let builds = |(index, registry)| {
        format!(
            "#[test] fn registry_{index}() {{ {{ {registry} }}.channel(\"all\", &[\"Encryption\"]).build().unwrap(); }}\n"
        )
    };
    let builds: String = registries.iter().enumerate().map(builds).collect();
    let embeds = format!(
        "#[test] fn embeds() -> Result<(), serde_yaml::Error> {{ {embedding} assert_eq!(crds.len(), 1); Ok(()) }}"
    );
    format!("{IMPORTS}{program}{BACKUP}{field}}}\n{marked}{test}{builds}{embeds}")
}

#[test]
fn the_manuals_rust_compiles_and_gives_what_the_readme_shows() {
    let manifest = (Stack::Newest.manifest("manual"))
        .replace("[dependencies]\n", "[dependencies]\nserde_yaml = \"0.9\"\n");
    let build = |program: &str| {
        let files = [
            ("Cargo.toml", &manifest[..]),
            ("src/main.rs", &source(program)),
            ("deploy/crds.yaml", &read("tests/data/manual/old.yaml")),
        ];
        Stack::Newest.build_workspace("manual", &files)
    };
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
            .contains("7 passed")
    );

    let loose = program.replace(
        "pub size: u8,",
        "pub size: u8,\n    pub listen: std::net::SocketAddr,",
    );
    let run = build(&loose).run(&["lint"]).exits(0);
    let session = format!(
        "$ cargo run --bin crdgen -- lint\n{}{}",
        run.stdout, run.stderr
    );
    assert!(blocks("README.md", "text").contains(&session), "{session}");
}
