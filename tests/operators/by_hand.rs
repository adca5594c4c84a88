//! An operator that has shipped kube's CRDs, also in a chart, takes the generator of `docs/registry.md`.

use std::process::Command;

use crate::common::Sandbox;
use crate::common::manual::blocks;
use crate::operator::{CORE, Stack};

const TEMPLATE: &str = "charts/cache/templates/crd-caches.yaml";

const TYPES: &str = r#"
use k8s_openapi::api::core::v1::Container;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;

/// A cache, as in [`Cache`].
#[derive(kube::CustomResource, serde::Serialize, serde::Deserialize, Clone, Debug, schemars::JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Cache", namespaced)]
pub struct CacheSpec {
    replicas: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory: Option<Quantity>,
    zones: std::collections::BTreeSet<String>,
    sidecar: Option<Container>,
}
"#;

/// The generator that the operator had before.
const KUBES_OWN: &str = r#"
fn main() {
    let mut crd = serde_json::json!(<Cache as kube::CustomResourceExt>::crd());
    let service = serde_json::json!({"namespace": "cache-system", "name": "cache-webhook", "path": "/convert"});
    crd["spec"]["conversion"] = serde_json::json!({"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": {"service": service}}});
    crd["metadata"]["annotations"] = serde_json::json!({"cert-manager.io/inject-ca-from": "cache-system/cache-tls"});
    print!("{crd}");
}
"#;

fn block(language: &str) -> String {
    blocks("docs/registry.md", language).remove(0)
}

/// Builds the operator's workspace, with `main` as the generator.
fn build(main: &str) -> Sandbox {
    let operator = Stack::Newest
        .manifest("cache-operator")
        .replace("[workspace]\n", "[workspace]\nmembers = [\"crdgen\"]\n");
    let lines = operator
        .lines()
        .filter(|line| !line.starts_with("crdgen ="));
    let generator = block("toml")
        .replace(
            r#"git = "<the URL of this repository>""#,
            &format!("path = {CORE:?}"),
        )
        .replace("<the operator's>", "5");
    Stack::Newest.build_workspace(
        "crdgen",
        &[
            ("Cargo.toml", &Vec::from_iter(lines).join("\n")),
            ("src/lib.rs", TYPES),
            ("crdgen/Cargo.toml", &generator),
            ("crdgen/src/main.rs", main),
        ],
    )
}

fn shell(repository: &Sandbox, script: &str) -> String {
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-ec", script])
        .current_dir(repository.path())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn both_steps_keep_the_crds_and_their_places() {
    let before = Stack::Newest.build("before", &format!("{TYPES}{KUBES_OWN}"));
    let shipped = before.run(&[]).exits(0).stdout;
    let shipped = serde_yaml::to_string(&shipped.parse::<serde_json::Value>().unwrap()).unwrap();
    let step_one = block("rust");
    let repository = build(&step_one)
        .file("Cargo.toml", "")
        .file("deploy/crds.yaml", &shipped)
        .file(
            "charts/cache/Chart.yaml",
            "apiVersion: v2\nname: cache\nversion: 1.0.0\n",
        )
        .file("charts/cache/values.yaml", "installCRDs: true\n")
        .file(
            TEMPLATE,
            format!("{{{{- if .Values.installCRDs }}}}\n{shipped}{{{{- end }}}}\n"),
        );
    let commit = "git add -A; git -c user.name=test -c user.email=test@example.com commit -qm a";
    shell(&repository, &format!("git init -q; {commit}; git tag v1"));

    assert_eq!(
        repository
            .run(&["diff", "deploy/crds.yaml"])
            .exits(0)
            .stdout,
        "No changes\n"
    );
    let refused = repository.run(&["generate"]).exits(2).stderr;
    assert!(
        refused.contains(&format!("{TEMPLATE} is in the way")),
        "{refused}"
    );
    let taken = repository.run(&["generate", "--take-over"]).exits(0).stderr;
    assert!(
        taken.contains(&format!("took over {TEMPLATE}\n")),
        "{taken}"
    );
    assert_eq!(
        shell(&repository, "git status --short"),
        format!(" M {TEMPLATE}\n?? .crdgen-index\n")
    );
    repository.run(&["diff"]).exits(0);
    assert_eq!(
        repository.run(&["diff", "git:v1"]).exits(0).stdout,
        "No changes\n"
    );

    let rendered = shell(&repository, "helm template -n other charts/cache");
    assert!(
        rendered.contains("namespace: \"other\"\n")
            && rendered.contains("inject-ca-from: other/cache-tls\n")
    );
    assert!(!rendered.contains("cache-system"));
    assert_eq!(
        shell(
            &repository,
            "helm template charts/cache --set installCRDs=false"
        )
        .trim(),
        ""
    );
    let installed = shell(&repository, "helm template -n cache-system charts/cache");
    assert_eq!(
        repository.pipe(&["diff", "-"], installed).exits(0).stdout,
        "No changes\n"
    );

    // Each build replaces the program that `repository` runs.
    let step_two = step_one.replace(".like_kube()", ".only(&[])");
    assert_ne!(step_two, step_one);
    build(&step_two);
    repository
        .run(&["diff", "git:v1", "--fail-on=review"])
        .exits(0);
    repository.run(&["generate"]).exits(0);

    build(&step_two.replace("&[]", "&[crdgen::marker::Addition::IntegerBounds]"));
    let changes = repository
        .run(&["diff", "git:v1", "--fail-on=breaking", "-o=json"])
        .exits(1)
        .json();
    let breaking = changes["changes"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|change| change["severity"] == "breaking");
    let rules = std::collections::BTreeSet::from_iter(
        breaking.map(|change| change["rule"].as_str().unwrap()),
    );
    assert_eq!(rules, ["bound-changed"].into());
}
