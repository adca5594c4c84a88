//! The generated files install with Kustomize and Helm, as the manual says.

use std::fs;

use crdgen::{Format, Registry, Resource, Role, toolkit};
use crdgen_engine::manifest::to_yaml;
use serde_json::json;

use crate::common::{Sandbox, in_group, webhooks, widgets};
use crate::server::{self, CRDS, kubectl};

/// The example's files, under names that the server has not seen: the group `NAME.example.com`, the
/// namespace `NAME-system` and the role `NAME-operator`.
fn example(name: &str) -> Sandbox {
    let example = Sandbox::of_example();
    example.run(&["generate"]).exits(0);
    let entries = walkdir::WalkDir::new(example.path())
        .into_iter()
        .map(Result::unwrap);
    for entry in entries.filter(|entry| entry.file_type().is_file()) {
        let text = fs::read_to_string(entry.path()).unwrap();
        let text = (text.replace("example.com", &format!("{name}.example.com")))
            .replace(&format!("crds/{name}."), "crds/")
            .replace(&format!("rbac/{name}."), "rbac/")
            .replace("backup-system", &format!("{name}-system"))
            .replace("backup-operator", &format!("{name}-operator"));
        fs::write(entry.path(), text).unwrap();
    }
    example
}

fn folder(sandbox: &Sandbox, name: &str) -> String {
    sandbox.path().join(name).to_str().unwrap().to_owned()
}

/// The YAML block of a page of the manual that has this text.
fn from_manual(page: &'static str, text: &str) -> &'static str {
    let mut blocks = page
        .split("```yaml\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    blocks.find(|block| block.contains(text)).unwrap()
}

fn wait_until_it_can(account: &str, request: &str) {
    let user = format!("--as=system:serviceaccount:{account}");
    let command = Vec::from_iter(
        ["auth", "can-i", &user]
            .into_iter()
            .chain(request.split(' ')),
    );
    server::wait_until(request, || kubectl(&command).success);
}

#[test]
fn the_kustomization_applies_to_a_cluster_without_its_namespace() {
    let example = example("fresh");
    let applied = kubectl(&["apply", "-k", &folder(&example, "generated")]).ok();
    assert!(
        applied.contains("namespace/fresh-system created"),
        "{applied}"
    );
    assert!(!applied.contains("configmap/"), "{applied}");
    wait_until_it_can(
        "fresh-system:fresh-operator",
        "get secrets/s3-keys -n fresh-system",
    );
}

#[test]
fn the_manuals_overlay_moves_all_that_belongs_to_the_operators_namespace() {
    let overlay = from_manual(include_str!("../../docs/formats.md"), "namespace: prod");
    let example = example("moved").file("prod/kustomization.yaml", overlay);
    let built = kubectl(&["kustomize", &folder(&example, "prod")]).ok();
    assert!(!built.contains("moved-system"), "{built}");
    assert_eq!(
        built
            .matches("inject-ca-from: prod/backup-serving-cert")
            .count(),
        3
    );
    kubectl(&["apply", "-k", &folder(&example, "prod")]).ok();
    wait_until_it_can("prod:moved-operator", "get secrets/s3-keys -n prod");
    wait_until_it_can("prod:moved-operator", "create jobs.batch -n default");
}

#[test]
fn two_releases_of_the_chart_each_have_their_own_rights() {
    let example = example("twice");
    let chart = folder(&example, "generated/chart");
    for (namespace, crds) in [
        ("first", "--set=crds.enabled=true"),
        ("second", "--set=crds.enabled=false"),
    ] {
        server::run(
            "helm",
            &[
                "install",
                "op",
                &chart,
                "-n",
                namespace,
                "--create-namespace",
                crds,
            ],
            "",
        )
        .ok();
    }
    wait_until_it_can("first:twice-operator", "create jobs.batch -n default");
    server::run("helm", &["uninstall", "op", "-n=first"], "").ok();
    wait_until_it_can("second:twice-operator", "create jobs.batch -n default");
}

/// A chart for a CRD in this group, and what `generate` said about it.
fn chart_of(group: &str, spec: serde_json::Value) -> (Sandbox, String) {
    let sandbox = Sandbox::new().file("crd.yaml", to_yaml(&in_group(widgets(spec), group)));
    let run = sandbox.run(&["generate", "--crds=crd.yaml", "--format=helm", "--out=out"]);
    let said = run.exits(0).stderr;
    (sandbox, said)
}

#[test]
fn helm_keeps_the_text_that_it_prints_for_a_missing_value() {
    let text = "a \"<no value>\"\n{{ é }} \\";
    let spec = json!({"type": "string", "default": text, "description": "<no value>"});
    let (sandbox, _) = chart_of("no-value.example.com", spec.clone());
    server::run(
        "helm",
        &["install", "no-value", &folder(&sandbox, "out/chart")],
        "",
    )
    .ok();
    let crd = server::get(&format!("{CRDS}/widgets.no-value.example.com")).ok();
    assert_eq!(
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"],
        spec
    );
}

#[test]
fn generate_warns_of_the_chart_that_helm_cannot_store() {
    for (name, words, fits) in [("fits", 32_000_u64, true), ("too-large", 46_000, false)] {
        // Hashes stand in for descriptions, because they hardly compress.
        let hash = |nth: u64| {
            format!(
                "{:016x}",
                (nth.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 7).wrapping_pow(3)
            )
        };
        let spec =
            json!({"type": "string", "description": String::from_iter((0..words).map(hash))});
        let (sandbox, said) = chart_of(&format!("{name}.example.com"), spec);
        let installed = server::run(
            "helm",
            &["install", name, &folder(&sandbox, "out/chart")],
            "",
        );
        assert_eq!(installed.success, fits, "{} {said}", installed.stderr);
        assert_eq!(said.contains("`helm install` will fail"), !fits, "{said}");
        assert_eq!(
            installed.stderr.contains("1048576"),
            !fits,
            "{}",
            installed.stderr
        );
    }
}

/// Runs `generate` on a registry, into the folder `generated` of a new sandbox.
fn generated(registry: &Registry) -> Sandbox {
    let (sandbox, cli) = (Sandbox::new(), toolkit::command_line(registry));
    let matches = cli.clone().get_matches_from([
        "crdgen",
        "generate",
        "--out",
        &folder(&sandbox, "generated"),
    ]);
    let outcome = toolkit::run_command(cli, &matches, registry).unwrap();
    assert!(matches!(outcome, toolkit::Outcome::Clean));
    sandbox
}

/// A role with rights in the whole cluster, in its own namespace, and in `default`.
fn spread_role(name: &str) -> Role {
    Role::new(name, "system")
        .reads(Resource::new("", "nodes"))
        .reads(Resource::new("", "secrets").in_namespace("system"))
        .reads(Resource::new("", "configmaps").in_namespace("default"))
}

#[test]
fn an_overlay_leaves_a_role_for_another_namespace_where_it_is() {
    let registry = Registry::new()
        .formats(&[Format::Kustomize])
        .role(spread_role("spread"));
    let overlay = from_manual(include_str!("../../docs/formats.md"), "namespace: prod");
    let overlay = overlay.replace("prod", "stage") + "namePrefix: x-\n";
    let sandbox = generated(&registry).file("stage/kustomization.yaml", &overlay);
    kubectl(&["apply", "-k", &folder(&sandbox, "stage")]).ok();
    for request in [
        "list nodes -A",
        "list secrets -n stage",
        "list configmaps -n default",
    ] {
        wait_until_it_can("stage:x-spread", request);
    }
    let user = "--as=system:serviceaccount:stage:x-spread";
    assert!(!kubectl(&["auth", "can-i", user, "list", "configmaps", "-n=stage"]).success);

    // The webhook's Service and selector follow even without a role.
    let registry = Registry::new()
        .formats(&[Format::Kustomize])
        .webhook(webhooks::plain());
    let sandbox = generated(&registry).file("stage/kustomization.yaml", &overlay);
    let built = kubectl(&["kustomize", &folder(&sandbox, "stage")]).ok();
    assert!(
        built.contains("namespace: stage") && built.contains("- stage"),
        "{built}"
    );
    assert!(!built.contains("system"), "{built}");
}

#[test]
fn the_manuals_own_chart_includes_the_rules() {
    let registry = Registry::new().role(spread_role("backup-operator"));
    let registry = registry.path(Format::Role, "templates/_rules.tpl");
    let sandbox = generated(&registry)
        .file(
            "generated/Chart.yaml",
            "{apiVersion: v2, name: own, version: 1.0.0}",
        )
        .file(
            "generated/templates/role.yaml",
            from_manual(include_str!("../../docs/operator.md"), "include"),
        );
    server::run(
        "helm",
        &["install", "own", &folder(&sandbox, "generated")],
        "",
    )
    .ok();
    let role = server::get("/apis/rbac.authorization.k8s.io/v1/clusterroles/own-manager").ok();
    assert_eq!(
        role["rules"],
        json!([{"apiGroups": [""], "resources": ["nodes"], "verbs": ["get", "list"]}])
    );
    let templates = sandbox.read("generated/templates/_rules.tpl");
    for name in ["backup-operator.rules", "backup-operator:default.rules"] {
        assert!(
            templates.contains(&format!("define \"{name}\"")),
            "{templates}"
        );
    }
}
