//! Admission webhooks with one setting each, and what is wrong with it.

use crdgen::Operation::{Connect, Create, Delete};
use crdgen::{AdmissionWebhook, FailurePolicy, Resource, Selector, SideEffects, Webhook, resource};
use k8s_openapi::api::core::v1::Pod;

pub(crate) fn service() -> Webhook {
    Webhook::service("system", "hooks")
}

pub(crate) fn on_pods(name: &str, address: Webhook) -> AdmissionWebhook {
    let elsewhere = Selector::new().none_of("kubernetes.io/metadata.name", &["system"]);
    AdmissionWebhook::validating(name, address)
        .on(resource!(Pod), &[Create])
        .namespace_selector(elsewhere)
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
    ("namespaceObject.metadata.labels['a'] == 'b' || true", true),
    (
        "namespaceObject.metadata.UID == namespaceObject.status.phase || true",
        true,
    ),
    ("namespaceObject.metadata.uid == 'a'", false),
    ("namespaceObject.metadata.name > 1", false),
    ("namespaceObject.kind == 'Namespace'", false),
    ("request.__namespace__ == 'a'", false),
    ("request.object.spec.a == 1", false),
    ("request.userInfo.groups == 'a'", false),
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

/// Match conditions, and whether each fails on a delete, where `object` is null.
pub(crate) const ON_DELETE: &[(&str, bool)] = &[
    ("object.data.a == 'b'", true),
    ("has(object.data.a)", true),
    ("object['data'] == null", true),
    ("object.data.all(key, key != '')", true),
    (
        "request.operation == 'DELETE' && object.data.a == 'b'",
        true,
    ),
    ("namespaceObject.metadata.name == 'a'", true),
    ("has(object.data) && object.data.a == 'b'", false),
    ("object.?data.a.orValue('') == 'b'", false),
    ("object != null && object.data.a == 'b'", false),
    (
        "object.data.a == 'b' && request.operation != 'DELETE'",
        false,
    ),
    (
        "request.operation in ['CREATE', 'UPDATE'] && object.data.a == 'b'",
        false,
    ),
    (
        "(object == null ? oldObject : object).metadata.name == 'b'",
        false,
    ),
    (
        "[oldObject].exists(object, object.metadata.name == 'b')",
        false,
    ),
];
