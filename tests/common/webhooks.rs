//! Admission webhooks with one setting each, and what is wrong with it.

use crdgen::Operation::{Connect, Create, Delete};
use crdgen::{AdmissionWebhook, FailurePolicy, Resource, Selector, SideEffects, Webhook, resource};
use k8s_openapi::api::core::v1::Pod;

pub(crate) fn service() -> Webhook {
    Webhook::service("system", "hooks")
}

pub(crate) fn on_pods(name: &str, address: Webhook) -> AdmissionWebhook {
    AdmissionWebhook::validating(name, address).on(resource!(Pod), &[Create])
}

pub(crate) fn plain() -> AdmissionWebhook {
    on_pods("pods.example.com", service())
}

pub(crate) fn with_every_setting() -> AdmissionWebhook {
    AdmissionWebhook::mutating(
        "pods.example.com",
        service().port(9443).cert_manager("cert"),
    )
    .configuration("example")
    .on(resource!(Pod).subresource("exec"), &[Connect])
    .on(Resource::new("*", "*"), &[Delete, Create, Delete])
    .failure_policy(FailurePolicy::Ignore)
    .side_effects(SideEffects::NoneOnDryRun)
    .timeout_seconds(30)
    .reinvoke_if_needed()
    .match_exactly()
    .namespace_selector(
        Selector::new()
            .none_of("kubernetes.io/metadata.name", &["system"])
            .lacks("a"),
    )
    .object_selector(
        Selector::new()
            .equals("a", "b")
            .one_of("c", &["d"])
            .has("e"),
    )
    .match_condition(
        "by-people",
        "!request.userInfo.username.startsWith('system:')",
    )
}

/// Match conditions, and whether the server compiles each.
pub(crate) const CONDITIONS: &[(&str, bool)] = &[
    ("object.spec.hostNetwork == true", true),
    (
        "oldObject == null || object.metadata.labels.a != oldObject.metadata.labels.a",
        true,
    ),
    (
        "request.dryRun && request.kind.group == '' && 'a' in request.userInfo.extra['b']",
        true,
    ),
    (
        "request.namespace != 'kube-system' && has(request.options.fieldManager)",
        true,
    ),
    (
        "!authorizer.group('').resource('pods').check('get').allowed()",
        true,
    ),
    ("authorizer.requestResource.check('get').allowed()", true),
    (
        "object.spec.containers.all(c, quantity(c.resources.limits.cpu).isInteger())",
        true,
    ),
    ("namespaceObject == null", true),
    ("object.spec.hostNetwork", false),
    ("request.name", false),
    ("request.uid == 'a'", false),
    ("request.name > 1", false),
    ("self.spec.hostNetwork == true", false),
    ("params.a == 1", false),
    ("object.a ==", false),
    ("object.a.matches('(')", false),
    ("", false),
];
