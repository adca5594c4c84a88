//! Holds roles and match conditions to the requests that the server really sees.

use crdgen::{
    AdmissionWebhook, Operation, Registry, Resource, Role, Selector, Verb, Webhook, resource,
};
use k8s_openapi::api::authentication::v1::TokenRequest;
use k8s_openapi::api::core::v1::{ConfigMap, Node, Pod, Service};
use k8s_openapi::api::policy::v1::Eviction;
use serde_json::json;

use crate::common::webhooks::ON_DELETE;
use crate::server::{self, kubectl};

#[test]
fn a_namespaced_role_grants_what_each_of_its_methods_says() {
    let role = Role::new("verbs", "verbs")
        .namespaced()
        .reconciles(resource!(Node))
        .reconciles(resource!(Pod).in_namespace("verbs-apps"))
        .owns(resource!(Service))
        .watches(Resource::new("", "persistentvolumes"))
        .reads(resource!(ConfigMap))
        .reads(Resource::new("other.io", "things").cluster_wide())
        .grants(resource!(Eviction), &[Verb::Create])
        .grants(resource!(TokenRequest), &[Verb::Create])
        .grants(Resource::new("apps", "deployments/scale"), &[Verb::Patch])
        .grants_url("/verbs", &[Verb::Get])
        .records_events()
        .holds_lease("leader");
    for namespace in ["verbs", "verbs-apps"] {
        kubectl(&["create", "namespace", namespace]).ok();
    }
    let items = Registry::new().role(role).manifests().unwrap();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
    server::run("kubectl", &["apply", "-f-"], &list.to_string()).ok();
    let can = |verb: &str, target: &str| {
        let command = [
            "auth",
            "can-i",
            "--as=system:serviceaccount:verbs:verbs",
            verb,
        ];
        kubectl(&Vec::from_iter(
            command.into_iter().chain(target.split(' ')),
        ))
        .success
    };
    server::wait_until("the bindings", || can("get", "pods -n verbs-apps"));
    // Each target, the verbs that it is granted, and a verb that it is not.
    for (target, granted, refused) in [
        ("nodes -A", "get list watch patch", "delete"),
        (
            "nodes --subresource=status -A",
            "get patch update",
            "delete",
        ),
        ("nodes --subresource=finalizers -A", "update", "get"),
        (
            "services -n verbs",
            "get list watch create patch update delete",
            "deletecollection",
        ),
        ("persistentvolumes -A", "get list watch", "patch"),
        ("configmaps -n verbs", "get list", "watch"),
        ("pods --subresource=eviction -n verbs", "create", "get"),
        (
            "serviceaccounts --subresource=token -n verbs",
            "create",
            "get",
        ),
        (
            "deployments.apps --subresource=scale -n verbs",
            "patch",
            "update",
        ),
        ("events.events.k8s.io -n default", "create patch", "list"),
        ("events.events.k8s.io -n verbs-apps", "create patch", "list"),
        ("leases.coordination.k8s.io -n verbs", "create", "get"),
        (
            "leases.coordination.k8s.io/leader -n verbs",
            "get patch update",
            "delete",
        ),
        ("/verbs", "get", "post"),
    ] {
        for verb in granted.split(' ') {
            assert!(can(verb, target), "cannot {verb} {target}");
        }
        assert!(!can(refused, target), "can {refused} {target}");
    }
    assert!(!can("create", "events.events.k8s.io -n kube-system"));
    let review = json!({"spec": {
        "user": "system:serviceaccount:verbs:verbs",
        "resourceAttributes": {"group": "other.io", "resource": "things", "verb": "list"},
    }});
    let answer = server::create(
        "/apis/authorization.k8s.io/v1/subjectaccessreviews",
        &review,
    );
    assert_eq!(answer.ok()["status"]["allowed"], true);
}

#[test]
fn the_rules_that_crdgen_refuses_grant_nothing_on_the_server() {
    kubectl(&["create", "namespace", "useless"]).ok();
    let role = json!({"metadata": {"name": "useless"}, "rules": [
        {"apiGroups": [""], "resources": ["pods/*", "deployments", "nodes", "services"], "verbs": ["get"]},
        {"apiGroups": ["autoscaling"], "resources": ["scale"], "verbs": ["get"]},
        {"apiGroups": [""], "resources": ["secrets"], "resourceNames": ["a"], "verbs": ["create", "list"]},
    ]});
    server::create(
        "/apis/rbac.authorization.k8s.io/v1/namespaces/useless/roles",
        &role,
    )
    .ok();
    kubectl(&[
        "create",
        "rolebinding",
        "useless",
        "--role=useless",
        "--user=useless",
        "-n=useless",
    ])
    .ok();
    let can = |request: &str| {
        let command = ["auth", "can-i", "--as=useless", "-n=useless"];
        kubectl(&Vec::from_iter(
            command.into_iter().chain(request.split(' ')),
        ))
        .success
    };
    server::wait_until("the binding", || can("get services"));
    for request in [
        "get pods --subresource=log",
        "get deployments.apps",
        "get deployments.apps --subresource=scale",
        "get nodes -A",
        "create secrets",
        "list secrets",
    ] {
        assert!(!can(request), "can {request}");
    }
}

#[test]
fn the_match_conditions_that_crdgen_refuses_fail_on_a_delete() {
    const MAPS: &str = "/api/v1/namespaces/default/configmaps";
    // Each webhook is for one ConfigMap. No Service is behind it, and no condition is true, so the
    // server calls nothing.
    let mut registry = Registry::new();
    for nth in 0..ON_DELETE.len() {
        let name = format!("null-{nth}");
        server::create(
            MAPS,
            &json!({"metadata": {"name": name, "labels": {"null": name}}}),
        )
        .ok();
        let webhook = AdmissionWebhook::validating(
            format!("{name}.example.com"),
            Webhook::service("none", "none"),
        );
        let webhook = webhook
            .configuration("null-variables")
            .on(resource!(ConfigMap), &[Operation::Delete]);
        registry = registry.webhook(webhook.object_selector(Selector::new().equals("null", name)));
    }
    let mut configuration = registry.manifests().unwrap().remove(0);
    for (nth, (expression, _)) in ON_DELETE.iter().enumerate() {
        configuration["webhooks"][nth]["matchConditions"] =
            json!([{"name": "a", "expression": expression}]);
    }
    server::create(
        "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations",
        &configuration,
    )
    .ok();
    let delete = |nth| server::request("DELETE", &format!("{MAPS}/null-{nth}?dryRun=All"), None);
    server::wait_until("the webhooks", || !delete(0).is_ok());
    for (nth, (expression, fails)) in ON_DELETE.iter().enumerate() {
        let reply = delete(nth);
        assert_eq!(!reply.is_ok(), *fails, "{expression}: {}", reply.message());
        assert_eq!(
            reply.message().contains("resulted in error"),
            *fails,
            "{}",
            reply.message()
        );
    }
}
