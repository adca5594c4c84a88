//! The chart, the kustomization and the roles.

use std::fs;
use std::sync::LazyLock;

use crate::apis::{GENERATED, KINDS};
use crate::common::Sandbox;
use crate::server::{self, CRDS, kubectl};

#[test]
fn helm_upgrades_a_crd_and_keeps_it_on_uninstall() {
    // The real chart, with one CRD in a group that no other test uses.
    let chart = |description: &str| {
        [
            "Chart.yaml",
            "values.yaml",
            "templates/rainbond.io_rainbondpackages.yaml",
        ]
        .iter()
        .fold(Sandbox::new(), |sandbox, name| {
            let text = fs::read_to_string(format!("{GENERATED}/chart/{name}")).unwrap();
            sandbox.file(
                name,
                text.replace("rainbond.io", "helm.example.com")
                    .replace("An archive of", description),
            )
        })
    };
    let helm = |command, chart: &Sandbox, flags: &[&str]| {
        server::run(
            "helm",
            &[&[command, "crds", chart.path().to_str().unwrap()], flags].concat(),
            "",
        )
        .ok()
    };
    let live = || {
        server::get(&format!("{CRDS}/rainbondpackages.helm.example.com")).ok()["spec"].to_string()
    };

    assert_eq!(
        helm("template", &chart("None"), &["--set=crds.enabled=false"]).trim(),
        ""
    );
    assert!(
        !helm("template", &chart("None"), &["--set=crds.keep=false"]).contains("resource-policy")
    );
    helm("install", &chart("The first"), &[]);
    assert!(live().contains("The first"));
    // As the `helm` filter writes `{{`.
    helm("upgrade", &chart(r#"The {{ "{{" }} second }}"#), &[]);
    server::run("helm", &["uninstall", "crds"], "").ok();
    assert!(live().contains("The {{ second }}"));
}

#[test]
fn the_kustomization_applies_and_its_roles_grant_what_they_say() {
    LazyLock::force(&KINDS);
    kubectl(&["apply", "-k", GENERATED]).ok();
    for role in ["viewer", "editor"] {
        kubectl(&[
            "create",
            "clusterrolebinding",
            role,
            &format!("--clusterrole=kubedb.com-{role}"),
            &format!("--user={role}"),
        ])
        .ok();
    }
    let can = |role, verb, subresource| {
        kubectl(&[
            "auth",
            "can-i",
            verb,
            "memcacheds.kubedb.com",
            "--as",
            role,
            "--subresource",
            subresource,
        ])
        .success
    };
    server::wait_until("the bindings", || {
        can("viewer", "list", "") && can("editor", "create", "")
    });
    assert!(!can("viewer", "create", "") && !can("editor", "update", "status"));
}
