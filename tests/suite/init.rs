//! What `crdgen init` writes. `tests/operators` builds it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;

use crate::assert_has;
use crate::common::Sandbox;
use crate::fake_cargo::{kind, package, with_generator};

const INIT: [&str; 3] = ["init", "--git", "https://example.com/crdgen"];

/// `stored` is the first of the versions.
fn crd(group: &str, kind: &str, versions: &[&str]) -> String {
    let plural = kind.to_lowercase() + "s";
    let version =
        |name: &&str| json!({"name": name, "served": true, "storage": *name == versions[0]});
    let spec = json!({"group": group, "names": {"kind": kind, "plural": plural}, "scope": "Cluster",
        "versions": Vec::from_iter(versions.iter().map(version))});
    let crd = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")}, "spec": spec});
    serde_yaml::to_string(&crd).unwrap()
}

fn roads() -> Sandbox {
    let kinds = kind("example.com/v1", "RoadSign") + &kind("example.com/v1", "BusStop");
    with_generator(r#"echo "$*" >>"$(dirname "$0")/runs""#)
        .file("Cargo.toml", package("roads", "2"))
        .file("src/lib.rs", "pub mod api;")
        .file("src/api.rs", kinds)
        .file("src/bin/crdgen.rs", "fn main() {}")
        .file(
            "crds/road-sign.yaml",
            crd("example.com", "RoadSign", &["v1"]),
        )
        .file("crds/stops.yaml", crd("example.com", "BusStop", &["v1"]))
}

fn contents(sandbox: &Sandbox) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(sandbox.path()).into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != ".tools");
    let content = |path: PathBuf| (path.clone(), std::fs::read(path).unwrap_or_default());
    entries
        .map(|entry| content(entry.unwrap().into_path()))
        .collect()
}

/// The generator's registry without blank space, which depends on rustfmt.
fn registry(sandbox: &Sandbox, folder: &str) -> String {
    sandbox
        .read(&format!("{folder}/src/lib.rs"))
        .split_whitespace()
        .collect()
}

#[test]
fn it_writes_a_generator_for_the_committed_files_and_a_second_run_changes_nothing() {
    let sandbox = roads().file(".crdgen.yaml", "alphaMayBreak: true");
    let before = contents(&sandbox);
    let run = sandbox.pipe_in("src", &INIT, "").exits(0);
    assert_has(&run.stderr, &["gives the CRDs that are committed"]);
    assert_eq!(sandbox.read(".tools/runs"), "diff\ngenerate\n");
    assert_has(
        &registry(&sandbox, "roads-crdgen"),
        &[
            "registry![roads::api::BusStop,roads::api::RoadSign",
            ".like_kube()",
            r#".path_for("RoadSign",crdgen::Format::Crd,"crds/road-sign.yaml""#,
            r#".path_for("BusStop",crdgen::Format::Crd,"crds/stops.yaml""#,
        ],
    );
    assert_has(
        &sandbox.read("roads-crdgen/Cargo.toml"),
        &[
            r#"crdgen = { package = "crdgen-core", git = "https://example.com/crdgen", features = ["cli"] }"#,
            r#"kube = { version = "2", default-features = false }"#,
            r#"roads = { path = ".." }"#,
        ],
    );
    assert_eq!(
        sandbox.read(".crdgen.yaml"),
        "alphaMayBreak: true\ngenerator: roads-crdgen\n"
    );
    assert_eq!(
        sandbox.read("Cargo.toml"),
        package("roads", "2") + "\n[workspace]\nmembers = [\"roads-crdgen\"]\n"
    );
    let after = contents(&sandbox);
    let changed = before
        .iter()
        .filter(|(path, bytes)| after[*path] != **bytes);
    let changed = Vec::from_iter(changed.map(|(path, _)| path.file_name().unwrap()));
    assert_eq!(changed, [".crdgen.yaml", "Cargo.toml"]);

    assert_has(
        &sandbox.run(&INIT).exits(0).stderr,
        &["nothing was written"],
    );
    assert_eq!(contents(&sandbox), after);
}

#[test]
fn it_follows_modules_re_exports_and_features_and_keeps_the_stored_version() {
    let library = r#"
        #[cfg(feature = "api")] mod inner { pub mod v1; #[path = "second.rs"] pub mod v2; pub mod v3; }
        pub mod prelude { pub use crate::inner::v1::*; }
        pub use inner::{v2::Cache as NewCache, v3};
    "#;
    let versions = crd("example.com", "Cache", &["v1", "v2"]);
    let sandbox = with_generator("")
        .file(
            "Cargo.toml",
            package("cache-api", "5") + "k8s-openapi = \"0.29\"\n[features]\napi = []\n",
        )
        .file("src/lib.rs", library)
        .file("src/inner/v1/mod.rs", kind("example.com/v1", "Cache"))
        .file("src/inner/second.rs", kind("example.com/v2", "Cache"))
        .file("src/inner/v3.rs", kind("example.com/v3", "Cache"))
        .file("deploy/crds.yaml", &versions)
        .file(
            "chart/templates/crds.yaml",
            format!("{{{{- if .Values.crds }}}}\n{versions}{{{{- end }}}}\n"),
        );
    assert_has(
        &sandbox.run(&INIT).exits(0).stderr,
        &["left out Cache in example.com/v3"],
    );
    assert_has(
        &registry(&sandbox, "cache-api-crdgen"),
        &[
            "[cache_api::prelude::Cache=>crdgen::Options::new().storage(),cache_api::NewCache]",
            r#".path(crdgen::Format::Crd,"deploy/crds.yaml")"#,
            r#".path(crdgen::Format::Helm,"chart/templates/crds.yaml")"#,
        ],
    );
    assert_has(
        &sandbox.read("cache-api-crdgen/Cargo.toml"),
        &[
            r#"cache-api = { path = "..", features = ["api"] }"#,
            r#"k8s-openapi = { version = "0.29", default-features = false, features = ["latest"] }"#,
        ],
    );
}

#[test]
fn it_leaves_out_other_projects_kinds_and_files_that_hold_more_than_crds() {
    let theirs = kind("cert-manager.io/v1", "Issuer").replace("pub struct", "struct");
    let bundle = crd("example.com", "BusStop", &["v1"]) + "---\napiVersion: v1\nkind: Namespace\n";
    let sandbox = roads()
        .file("src/lib.rs", format!("pub mod api;\n{theirs}"))
        .file(
            "src/bin/crdgen.rs",
            "fn main() { roads::api::BusStop::crd(); }",
        )
        .file(
            "deploy/issuers.yaml",
            crd("cert-manager.io", "Issuer", &["v1"]),
        )
        .file("tests/old.yaml", crd("example.com", "BusStop", &["v1"]))
        .file("install.yaml", bundle);
    let run = sandbox.run(&INIT).exits(0);
    assert_has(
        &run.stderr,
        &[
            "left out Issuer in cert-manager.io/v1",
            "will not update install.yaml",
        ],
    );
    let registry = registry(&sandbox, "roads-crdgen");
    assert_has(&registry, &["RoadSign"]);
    for absent in ["Issuer", "install", "old.yaml"] {
        assert!(!registry.contains(absent), "{registry}");
    }
}

fn in_crates(members: &str) -> Sandbox {
    with_generator("")
        .file("Cargo.toml", format!("[workspace]\nresolver = \"3\"\nmembers = {members}\n\n[patch.crates-io]\nkube = {{ path = \"forks/kube\" }}\n"))
        .file("Cargo.lock", "version = 4\n")
        .file("crates/api/Cargo.toml", package("api", "5"))
        .file("crates/api/src/lib.rs", kind("example.com/v1", "Cache"))
        .file("crates/cli/Cargo.toml", package("api-crdgen", "5"))
        .file("crates/cli/src/main.rs", "")
}

#[test]
fn the_generator_gets_a_free_name_beside_the_other_crates_and_cargo_run_keeps_its_meaning() {
    let listed = in_crates("[\n    \"crates/api\", # the kinds\n    \"crates/cli\",\n]");
    listed.run(&INIT).exits(0);
    assert_has(
        &listed.read("Cargo.toml"),
        &[
            "# the kinds\n    \"crates/cli\",\n    \"crates/api-crdgen2\",\n]",
            r#"default-members = ["crates/api", "crates/cli"]"#,
        ],
    );
    let by_pattern = in_crates(r#"["crates/*"]"#);
    by_pattern.run(&INIT).exits(0);
    assert_has(
        &by_pattern.read("Cargo.toml"),
        &["\nmembers = [\"crates/*\"]\n"],
    );
    assert_has(
        &by_pattern.read("crates/api-crdgen2/Cargo.toml"),
        &[r#"api = { path = "../api" }"#],
    );
}

#[test]
fn a_package_below_a_new_workspace_stays_on_its_own() {
    let sandbox = roads().file("fuzz/Cargo.toml", package("fuzz", "2"));
    sandbox.run(&INIT).exits(0);
    assert_has(&sandbox.read("Cargo.toml"), &[r#"exclude = ["fuzz"]"#]);
}

#[test]
fn a_standalone_generator_changes_no_file_and_starts_from_the_operators_versions() {
    let sandbox = in_crates(r#"["crates/*"]"#);
    let before = contents(&sandbox);
    sandbox
        .run(&[&INIT[..], &["--standalone"]].concat())
        .exits(0);
    let after = contents(&sandbox);
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
    assert_has(
        &sandbox.read("api-crdgen2/Cargo.toml"),
        &[
            "\n[workspace]\n",
            "[patch.crates-io]\n",
            r#"path = "../forks/kube""#,
        ],
    );
    assert_eq!(sandbox.read("api-crdgen2/Cargo.lock"), "version = 4\n");
}

#[test]
fn what_stops_it_is_explained_and_nothing_is_left_behind() {
    for (sandbox, expected) in [
        (
            roads().file("src/lib.rs", "mod api;"),
            ["`BusStop` in src/api.rs is private", "add a `pub use`"],
        ),
        (
            roads()
                .file("src/lib.rs", "")
                .file("src/main.rs", "pub mod api;"),
            ["is in a binary", "move it to a `pub mod` of src/lib.rs"],
        ),
        (
            roads().file("Cargo.toml", package("roads", "0.98")),
            ["depends on kube 0.98", "upgrade to kube 2"],
        ),
        (
            roads().file("src/api.rs", ""),
            ["found no `#[derive(CustomResource)]`", "`crdgen new`"],
        ),
        (
            roads().file(".tools/broken", ""),
            ["error: no such type", "nothing was changed"],
        ),
    ] {
        let before = contents(&sandbox);
        assert_has(&sandbox.run(&INIT).exits(2).stderr, &expected);
        assert_eq!(contents(&sandbox), before, "{expected:?}");
    }
}

#[test]
fn it_says_what_to_do_about_crds_that_differ_or_are_invalid() {
    for (code, advice) in [
        (1, "`crdgen generate --take-over`"),
        (2, "`cargo update kube`"),
    ] {
        let sandbox = roads().file(
            ".tools/generator",
            format!("#!/bin/sh\necho $1; exit {code}"),
        );
        let run = sandbox.run(&INIT).exits(code);
        assert_eq!(run.stdout, "diff\n");
        assert_has(&run.stderr, &[advice]);
    }
}
