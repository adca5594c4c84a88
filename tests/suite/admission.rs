//! Admission webhooks. `tests/cluster/operator.rs` holds the same cases to the server.

use crdgen::Operation::{Connect, Create, Delete, Update};
use crdgen::{AdmissionWebhook, Registry, Resource, Selector, Webhook, resource};
use k8s_openapi::api::core::v1::{ConfigMap, Pod, Service};

use crate::common::Sandbox;
use crate::common::webhooks::{CONDITIONS, ON_DELETE, on_pods, plain, service, with_every_setting};
use crate::{assert_has, findings, only_finding};

fn with(webhook: AdmissionWebhook) -> Registry {
    Registry::new().webhook(webhook)
}

#[test]
fn every_setting_is_written() {
    let manifests = with(with_every_setting()).manifests().unwrap();
    insta::assert_snapshot!(crdgen_engine::manifest::to_yaml(&manifests[0]));
}

#[test]
fn what_the_server_would_refuse_is_an_error() {
    for (webhook, reason) in [
        (on_pods("example.com", service()), "three parts"),
        (
            on_pods("a.example.com", Webhook::url("http://example.com")),
            "must use `https`",
        ),
        (
            on_pods("a.example.com", service().path("validate")),
            "must start with `/`",
        ),
        (
            on_pods(
                "a.example.com",
                Webhook::url("https://example.com").cert_manager("a"),
            ),
            "no namespace",
        ),
        (
            AdmissionWebhook::mutating("a.example.com", service()),
            "asked about nothing",
        ),
        (plain().configuration("A"), "the configuration's name"),
        (plain().timeout_seconds(31), "from 1 to 30"),
        (plain().reinvoke_if_needed(), "only a mutating"),
        (plain().on(resource!(Service), &[]), "no operations"),
        (
            plain().on(resource!(Service).named(&["a"]), &[Create]),
            "use a selector",
        ),
        (
            plain().object_selector(Selector::new().one_of("a", &[])),
            "at least one value",
        ),
        (
            plain().namespace_selector(Selector::new().equals("a", "b c")),
            "the value `b c`",
        ),
        (plain().match_condition("a b", "true"), "name `a b`"),
        (
            plain()
                .match_condition("a", "true")
                .match_condition("a", "false"),
            "used twice",
        ),
    ] {
        assert_has(
            &only_finding(&with(webhook)),
            &["error[invalid-webhook]", reason],
        );
    }
    assert_has(
        &only_finding(&with(plain()).webhook(plain())),
        &["two webhooks of this name"],
    );
    let other =
        on_pods("b.example.com", service().cert_manager("b")).configuration("pods.example.com");
    assert_has(
        &only_finding(&with(plain()).webhook(other)),
        &["differ in their cert-manager"],
    );
}

#[test]
fn a_match_condition_compiles_as_on_the_server() {
    for (expression, compiles) in CONDITIONS {
        let warning = expression
            .contains("namespaceObject")
            .then_some("match-condition-null .");
        let expected = Vec::from_iter((!compiles).then_some("invalid-webhook .").or(warning));
        assert_eq!(
            findings(&with(plain().match_condition("a", *expression))),
            expected,
            "{expression}"
        );
    }
}

#[test]
fn a_match_condition_on_a_field_that_no_kind_has_is_a_warning() {
    let misspelt = plain().match_condition("a", "object.spec.containers.exists(c, c.imagee == '')");
    assert_has(
        &only_finding(&with(misspelt)),
        &["warning[match-condition-field]", "`image`"],
    );

    let of_service = plain().match_condition("a", "has(object.spec.clusterIP)");
    assert_eq!(
        findings(&with(of_service.clone())),
        ["match-condition-field ."]
    );
    for other in [
        resource!(Service),
        resource!(Pod).subresource("eviction"),
        Resource::new("apps", "*"),
    ] {
        assert_eq!(
            findings(&with(of_service.clone().on(other, &[Create]))),
            [""; 0]
        );
    }
}

#[test]
fn the_example_lists_its_webhooks_in_the_kustomization() {
    let example = Sandbox::of_example();
    example.run(&["generate"]).exits(0);
    assert_has(
        &example.read("generated/kustomization.yaml"),
        &["- rbac/role.yaml", "- webhook/manifests.yaml"],
    );
}

#[test]
fn a_match_condition_that_reads_a_null_variable_is_an_error() {
    let on = |operation| {
        AdmissionWebhook::validating("a.example.com", service())
            .on(resource!(ConfigMap), &[Update, operation])
    };
    for (expression, fails) in ON_DELETE {
        let found = findings(&with(on(Delete).match_condition("a", *expression)));
        assert_eq!(
            found,
            Vec::from_iter(fails.then_some("invalid-webhook .")),
            "{expression}"
        );
    }
    let old = "oldObject.data.a == 'b'";
    assert_has(
        &only_finding(&with(on(Create).match_condition("a", old))),
        &["error[", "`oldObject`, which is null on a CREATE"],
    );
    let guarded = on(Create)
        .match_condition("a", old)
        .match_condition("b", "request.operation == 'UPDATE'");
    assert_eq!(findings(&with(guarded)), [""; 0]);
    let sometimes = on(Create).match_condition("a", format!("request.dryRun || {old}"));
    assert_has(
        &only_finding(&with(sometimes)),
        &["warning[match-condition-null]", "may fail"],
    );
}

#[test]
fn a_rule_is_checked_against_what_its_resource_has() {
    let pods = |subresource| resource!(Pod).subresource(subresource);
    for (resource, operations, parts) in [
        (
            pods("exec"),
            &[Create, Update][..],
            ["error[", "has only CONNECT"],
        ),
        (
            pods("status"),
            &[Create, Update],
            ["warning[webhook-operation]", "never matches CREATE"],
        ),
        (pods("log"), &[Connect], ["error[", "about a read"]),
        (pods("scale"), &[Update], ["error[", "does not have"]),
        (
            resource!(Service),
            &[Connect],
            ["error[", "never matches CONNECT"],
        ),
        (
            Resource::new("", "jobs"),
            &[Create],
            ["error[", r#"("batch", "jobs")"#],
        ),
    ] {
        assert_has(
            &only_finding(&with(plain().on(resource, operations))),
            &parts,
        );
    }
    assert_eq!(
        findings(&with(plain().on(pods("*"), &[Connect, Update]))),
        [""; 0]
    );
}

#[test]
fn a_webhook_that_would_block_its_own_pod_is_a_warning() {
    let without = |name| Selector::new().none_of("kubernetes.io/metadata.name", &[name]);
    let blocking = plain().namespace_selector(without("kube-system"));
    assert_has(
        &only_finding(&with(blocking.clone())),
        &["warning[webhook-own-pod]", "`system`"],
    );
    for webhook in [
        blocking.clone().namespace_selector(without("system")),
        blocking
            .clone()
            .object_selector(Selector::new().has("inject")),
        blocking
            .clone()
            .match_condition("a", "request.namespace != 'system'"),
        blocking.failure_policy(crdgen::FailurePolicy::Ignore),
    ] {
        assert_eq!(findings(&with(webhook)), [""; 0]);
    }
}
