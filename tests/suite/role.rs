//! The operator's own role.

use crdgen::{Registry, Resource, Role, Verb, resource};
use k8s_openapi::api::autoscaling::v1::Scale;
use k8s_openapi::api::core::v1::{ConfigMap, Node, Pod, Secret};
use k8s_openapi::api::policy::v1::Eviction;
use k8s_openapi::api::rbac::v1::ClusterRole;
use serde_json::{Value, json};

use crate::common::{Sandbox, widgets};
use crate::{assert_has, findings, only_finding};

fn role() -> Role {
    Role::new("op", "system")
}

fn with(role: Role) -> Registry {
    Registry::new()
        .register_crd(widgets(json!({"type": "string"})))
        .role(role)
}

/// Each rule as `Kind namespace: groups resources names verbs`.
fn rules(role: Role) -> Vec<String> {
    let mut lines = Vec::new();
    for object in with(role).manifests().unwrap() {
        for rule in object["rules"].as_array().into_iter().flatten() {
            let keys = [
                "apiGroups",
                "resources",
                "resourceNames",
                "nonResourceURLs",
                "verbs",
            ];
            let parts = Vec::from_iter(
                keys.iter()
                    .filter_map(|key| rule.get(key))
                    .map(Value::to_string),
            );
            let namespace = object["metadata"]["namespace"].as_str().unwrap_or("*");
            lines.push(format!("{namespace}: {}", parts.join(" ").replace('"', "")));
        }
    }
    lines
}

#[test]
fn the_example_writes_its_role_and_webhooks_and_diff_guards_them() {
    let example = Sandbox::of_example();
    example.run(&["generate"]).exits(0);
    example.run(&["lint", "--deny-warnings"]).exits(0);
    let role = example.read("generated/rbac/role.yaml");
    insta::assert_snapshot!(role);
    insta::assert_snapshot!(example.read("generated/chart/templates/webhooks.yaml"));
    assert!(role.ends_with(&example.run(&["emit", "--format=role"]).stdout));
    example.run(&["diff"]).exits(0);
    let example = example.file("generated/rbac/role.yaml", role.replace("- jobs", "- pods"));
    assert_has(
        &example.run(&["diff"]).exits(1).stdout,
        &["-  - pods", "+  - jobs"],
    );
    assert_has(
        &Sandbox::new()
            .run(&["emit", "--format=role"])
            .exits(2)
            .stderr,
        &["`Registry::role`"],
    );
}

#[test]
fn rules_merge_whatever_their_order_and_a_wider_one_absorbs_a_narrower() {
    let grants = [
        (
            resource!(Secret).named(&["a"]),
            vec![Verb::Get, Verb::Patch],
        ),
        (resource!(Secret).named(&["b"]), vec![Verb::Patch]),
        (resource!(Secret), vec![Verb::Get]),
        (resource!(ConfigMap), vec![Verb::Get]),
        (
            resource!(ConfigMap).in_namespace("other"),
            vec![Verb::Get, Verb::Delete],
        ),
    ];
    let add = |role: Role, (resource, verbs): &(Resource, Vec<Verb>)| {
        role.grants(resource.clone(), verbs)
    };
    let expected = [
        "*: [] [configmaps,secrets] [get]",
        "*: [] [secrets] [a,b] [patch]",
        "other: [] [configmaps] [delete]",
    ];
    assert_eq!(rules(grants.iter().fold(role(), add)), expected);
    assert_eq!(rules(grants.iter().rev().fold(role(), add)), expected);
}

#[test]
fn a_kind_without_a_status_gets_no_right_to_one() {
    assert_eq!(
        rules(role().reconciles(Resource::new("example.com", "widgets"))),
        [
            "*: [example.com] [widgets] [get,list,patch,watch]",
            "*: [example.com] [widgets/finalizers] [update]"
        ]
    );
}

#[test]
fn a_namespaced_role_leaves_to_the_cluster_only_what_a_role_cannot_hold() {
    let role = role()
        .namespaced()
        .reads(resource!(Pod))
        .reads(resource!(Node));
    assert_eq!(
        rules(role.grants_url("/metrics", &[Verb::Get])),
        [
            "*: [] [nodes] [get,list]",
            "*: [/metrics] [get]",
            "system: [] [pods] [get,list]"
        ]
    );
}

#[test]
fn several_roles_can_share_an_account_or_have_none() {
    let reader = |name| Role::new(name, "system").reads(resource!(Pod));
    let registry = with(reader("a"))
        .role(reader("b").service_account("a"))
        .role(reader("c").unbound().label("x", "y"));
    let objects = registry.manifests().unwrap();
    let kinds = Vec::from_iter(
        objects
            .iter()
            .map(|object| object["kind"].as_str().unwrap()),
    );
    assert_eq!(
        kinds.join(" "),
        "ServiceAccount ClusterRole ClusterRoleBinding ClusterRole ClusterRoleBinding ClusterRole"
    );
    assert_eq!(objects[4]["subjects"][0]["name"], "a");
    assert_eq!(objects[5]["metadata"]["labels"], json!({"x": "y"}));
}

#[test]
fn a_rule_that_could_match_nothing_is_an_error() {
    for (role, reason) in [
        (
            role().reads(resource!(Node).in_namespace("a")),
            "cluster-wide",
        ),
        (
            role().reads(Resource::new("apps/v1", "deployments")),
            "without a version",
        ),
        (role().reads(Resource::new("", "Pod")), "its plural"),
        (
            role().reads(Resource::new("example.com", "widgets").subresource("status")),
            "does not have",
        ),
        (role().grants(resource!(Pod), &[]), "no verbs"),
        (
            role().owns(Resource::new("", "deployments")),
            r#"("apps", "deployments")"#,
        ),
        (
            role().reads(Resource::new("apps", "deployment")),
            r#"("apps", "deployments")"#,
        ),
        (
            role().reconciles(Resource::new("example.com", "widget")),
            r#"("example.com", "widgets")"#,
        ),
        (
            role().reads(Resource::new("exmaple.com", "widgets")),
            r#"("example.com", "widgets")"#,
        ),
        (
            role().reads(Resource::new("", "nodes").namespaced()),
            "the scope that is stated",
        ),
        (
            role()
                .namespaced()
                .reconciles(Resource::new("other.io", "things")),
            "scope is unknown",
        ),
        (
            role().reads(resource!(Pod).subresource("*")),
            "no wildcard for subresources",
        ),
        (role().reads(resource!(Pod).subresource("logs")), "`log`"),
        (role().reads(resource!(Eviction)), "has only `create`"),
        (
            role().reads(resource!(Scale)),
            "subresource of several kinds",
        ),
        (
            role().owns(resource!(ConfigMap).named(&["a"])),
            "a plain list or create has no name",
        ),
        (
            role().watches(resource!(ConfigMap).named(&["a"])),
            "a plain list or create has no name",
        ),
        (
            role().grants(resource!(Pod), &[Verb::Post]),
            "only for a URL",
        ),
        (role().grants_url("metrics", &[Verb::Get]), "start with `/`"),
        (role().grants_url("/metrics", &[Verb::List]), "HTTP's verbs"),
        (
            Role::new("op", "System").records_events(),
            "the namespace `System`",
        ),
    ] {
        assert_has(
            &only_finding(&with(role)),
            &["error[invalid-role]: Role/op", reason],
        );
    }
}

#[test]
fn a_wildcard_or_an_escalation_is_a_warning_that_can_be_allowed() {
    for (role, rule) in [
        (role().reads(Resource::new("apps", "*")), "rbac-wildcard"),
        (role().watches(resource!(Secret)), "rbac-escalation"),
        (
            role().namespaced().reads(Resource::new("", "nodes")),
            "rbac-cluster-wide",
        ),
        (role().grants_url("/debug/*", &[Verb::Get]), "rbac-wildcard"),
        (
            role().grants(resource!(ClusterRole), &[Verb::Get, Verb::Bind]),
            "rbac-escalation",
        ),
        (
            role().grants(Resource::new("", "serviceaccounts/token"), &[Verb::Create]),
            "rbac-escalation",
        ),
    ] {
        assert_has(
            &only_finding(&with(role.clone())),
            &[&format!("warning[{rule}]")],
        );
        assert_eq!(findings(&with(role.clone().allow(rule))), [""; 0]);
        assert_eq!(findings(&with(role).allow(rule)), [""; 0]);
    }
}

#[test]
fn a_wildcard_that_includes_an_escalating_right_is_an_escalation() {
    for (resource, verb, right) in [
        (Resource::new("*", "*"), Verb::All, "`escalate` on `roles`"),
        (
            Resource::new("", "*"),
            Verb::Create,
            "`serviceaccounts/token`",
        ),
        (Resource::new("", "*/proxy"), Verb::Get, "`nodes/proxy`"),
        (Resource::new("*", "secrets"), Verb::List, "all `secrets`"),
    ] {
        let role = role().grants(resource, &[verb]).allow("rbac-wildcard");
        assert_has(&only_finding(&with(role)), &["[rbac-escalation]", right]);
    }
}

#[test]
fn resources_that_exist_beyond_the_table_are_not_errors() {
    let role = role()
        .reads(Resource::new("metrics.k8s.io", "pods"))
        .reads(Resource::new("serving.knative.dev", "services"))
        .reads(Resource::new("example.com", "midgets").namespaced())
        .reads(resource!(Node).subresource("metrics"))
        .reads(resource!(Secret).in_namespace("vault"))
        .reconciles(resource!(ConfigMap));
    assert_eq!(findings(&with(role)), [""; 0]);
}

#[test]
fn events_follow_what_is_reconciled() {
    let role = role().namespaced().records_events();
    let mut found = rules(
        role.reconciles(resource!(Node))
            .reconciles(resource!(Pod).in_namespace("apps")),
    );
    found.retain(|rule| rule.contains("events"));
    let expected = ["apps", "default", "system"]
        .map(|namespace| format!("{namespace}: [events.k8s.io] [events] [create,patch]"));
    assert_eq!(found, expected);
}
