//! The example operator's role, webhooks and channels.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use crdgen::{AdmissionWebhook, Operation, Registry, Resource, Webhook};
use serde_json::{Value, json};

use crate::common::{Sandbox, in_group, webhooks, widget, widgets};
use crate::server::{self, kubectl};

const ADMISSION: &str = "/apis/admissionregistration.k8s.io/v1";

pub(crate) fn emitted(flags: &[&str]) -> Value {
    Sandbox::of_example()
        .run(&[&["emit", "-o=json"], flags].concat())
        .exits(0)
        .json()
}

/// Without its conversion webhook, which nobody serves here.
fn backups(channel: &str) -> Value {
    let mut crd = emitted(&["--channel", channel]);
    server::dry_run(server::CRDS, &in_group(crd.clone(), "dry.example.com")).ok();
    crd["spec"]["conversion"].take();
    crd
}

/// Installs the example's CRD and its namespace.
pub(crate) static INSTALLED: LazyLock<()> = LazyLock::new(|| {
    server::install(&backups("standard"));
    kubectl(&["create", "namespace", "backup-system"]).ok();
});

fn collection(configuration: &Value) -> String {
    format!(
        "{ADMISSION}/{}s",
        configuration["kind"].as_str().unwrap().to_lowercase()
    )
}

#[test]
fn the_service_account_can_do_what_its_controller_declares_and_no_more() {
    LazyLock::force(&INSTALLED);
    server::run(
        "kubectl",
        &["apply", "-f-"],
        &emitted(&["--format=role"]).to_string(),
    )
    .ok();
    let can = |request: &&str| {
        let user = "--as=system:serviceaccount:backup-system:backup-operator";
        let answer = kubectl(&[vec!["auth", "can-i", user], request.split(' ').collect()].concat());
        assert!(["yes", "no"].contains(&answer.stdout.trim()), "{answer:?}");
        answer.success
    };
    let granted = [
        "watch backups.example.com -A",
        "patch backups.example.com -n a",
        "patch backups.example.com --subresource=status -n a",
        "update backups.example.com --subresource=finalizers -n a",
        "create jobs.batch -n a",
        "delete jobs.batch -n a",
        "watch jobs.batch -A",
        "watch persistentvolumeclaims -A",
        "get secrets/s3-keys -n backup-system",
        "create events.events.k8s.io -n a",
        "create leases.coordination.k8s.io -n backup-system",
        "update leases.coordination.k8s.io/backup-operator -n backup-system",
    ];
    let refused = [
        "create backups.example.com -n a",
        "delete backups.example.com -n a",
        "deletecollection jobs.batch -n a",
        "patch jobs.batch --subresource=status -n a",
        "patch persistentvolumeclaims -n a",
        "list secrets -n backup-system",
        "get secrets/other -n backup-system",
        "get secrets/s3-keys -n a",
        "list events.events.k8s.io -n a",
        "create leases.coordination.k8s.io -n a",
        "update leases.coordination.k8s.io/other -n backup-system",
        "create pods -n a",
    ];
    server::wait_until("the bindings", || can(&granted[0]) && can(&granted[11]));
    assert_eq!(
        Vec::from_iter(granted.into_iter().filter(|request| !can(request))),
        [""; 0]
    );
    assert_eq!(Vec::from_iter(refused.into_iter().filter(can)), [""; 0]);
}

#[test]
fn the_server_accepts_webhook_configurations_and_fills_nothing_in() {
    let mut configurations = Registry::new()
        .webhook(webhooks::with_every_setting())
        .manifests()
        .unwrap();
    configurations.extend(
        emitted(&["--format=webhooks"])["items"]
            .as_array()
            .unwrap()
            .clone(),
    );
    assert_eq!(configurations.len(), 3);
    for configuration in configurations {
        let stored = server::dry_run(&collection(&configuration), &configuration).ok();
        assert_eq!(stored["webhooks"], configuration["webhooks"]);
    }
}

#[test]
fn the_server_compiles_the_match_conditions_that_crdgen_does() {
    let mut configuration = Registry::new()
        .webhook(webhooks::plain())
        .manifests()
        .unwrap()
        .remove(0);
    for (expression, _) in webhooks::CONDITIONS {
        configuration["webhooks"][0]["matchConditions"] =
            json!([{"name": "a", "expression": expression}]);
        let reply = server::dry_run(&collection(&configuration), &configuration);
        let registry = Registry::new().webhook(webhooks::plain().match_condition("a", *expression));
        let ours = registry
            .kubernetes(server::target()..=server::target())
            .manifests();
        assert_eq!(
            ours.is_ok(),
            reply.is_ok(),
            "{expression}: {}",
            reply.message()
        );
    }
}

/// Stops the process when the test ends.
pub(crate) struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn the_server_calls_a_webhook_for_the_requests_that_match() {
    let folder = Sandbox::new();
    let certificate = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=hook -addext subjectAltName=IP:127.0.0.1";
    let made = Command::new("openssl")
        .args(certificate.split(' '))
        .current_dir(folder.path())
        .output();
    assert!(made.unwrap().status.success());
    let mut python = Command::new("python3");
    let python = python
        .args(["-c", include_str!("webhook.py")])
        .current_dir(folder.path());
    let mut hook = Running(python.stdout(Stdio::piped()).spawn().unwrap());
    let port = BufReader::new(hook.0.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();

    let crd = in_group(widgets(json!({"type": "integer"})), "hooked.example.com");
    let address =
        Webhook::url(format!("https://127.0.0.1:{port}/large")).ca_bundle(folder.read("cert.pem"));
    let webhook = AdmissionWebhook::validating("large.hooked.example.com", address)
        .on(
            Resource::new("hooked.example.com", "widgets"),
            &[Operation::Create],
        )
        .match_condition("is-large", "object.spec > 9");
    let configuration = Registry::new()
        .webhook(webhook)
        .manifests()
        .unwrap()
        .remove(0);
    let widgets = server::install(&crd);
    server::create(&collection(&configuration), &configuration).ok();

    let create = |size: u8| server::dry_run(&widgets, &server::moved(&widget(json!(size)), &crd));
    server::wait_until("the webhook", || !create(10).is_ok());
    assert!(create(10).refused().ends_with("/large saw CREATE of a"));
    create(9).ok();
}

#[test]
fn the_gated_field_is_pruned_in_one_channel_and_kept_in_the_other() {
    let crds = ["standard", "experimental"]
        .map(|channel| in_group(backups(channel), &format!("{channel}.example.com")));
    let spec = json!({
        "claimName": "data",
        "schedule": "0 3 * * *",
        "target": {"type": "S3", "bucket": "b"},
        "encryptionSecret": "key",
        "pod": {"nodeSelector": {"a": "b"}, "hostNetwork": true},
    });
    let backup = json!({"apiVersion": "example.com/v1", "kind": "Backup", "metadata": {"name": "a"}, "spec": spec});
    let collections = crds.each_ref().map(server::install);
    let [standard, experimental] = [0, 1].map(|nth| {
        server::dry_run(&collections[nth], &server::moved(&backup, &crds[nth])).ok()["spec"].take()
    });
    assert_eq!(standard.get("encryptionSecret"), None);
    assert_eq!(experimental["encryptionSecret"], "key");
    assert_eq!(standard["pod"], json!({"nodeSelector": {"a": "b"}}));
}

#[test]
fn in_the_chart_the_role_and_the_webhooks_follow_the_release() {
    let example = Sandbox::of_example();
    example.run(&["generate"]).exits(0);
    let chart = example.path().join("generated/chart");
    let rendered = server::run(
        "helm",
        &["template", "a", chart.to_str().unwrap(), "-n=123"],
        "",
    )
    .ok();
    assert!(!rendered.contains("backup-system"));
    for part in [
        "kind: ServiceAccount",
        "namespace: \"123\"",
        "123/backup-serving-cert",
        "kind: ValidatingWebhookConfiguration",
    ] {
        assert!(rendered.contains(part), "no {part} in {rendered}");
    }
    let kustomized = kubectl(&[
        "kustomize",
        example.path().join("generated").to_str().unwrap(),
    ])
    .ok();
    assert_eq!(kustomized.matches("\nkind: ").count(), 9);
}
