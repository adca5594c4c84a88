//! A backup operator's generator: one kind in two versions, their conversion, its role, a webhook and a channel.
//!
//! `cargo run --example operator -- emit --channel experimental`
//!
//! `cargo run --example operator -- serve 127.0.0.1:8443 tls.crt tls.key` serves the conversion.

mod conversion;
mod v1;
mod v1alpha1;
mod webhook;

use std::process::ExitCode;

use crdgen::Operation::{Create, Update};
use crdgen::{AdmissionWebhook, Format, Options, Role, Webhook, marker, resource};
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{PersistentVolumeClaim, Secret};

fn main() -> ExitCode {
    let arguments =
        Vec::from_iter(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    if let [_, command, address, certificate, key] = &arguments[..]
        && command == "serve"
    {
        if let Err(error) = webhook::serve(address, certificate, key) {
            eprintln!("error: {error:#}");
        }
        return ExitCode::FAILURE;
    }

    let server =
        Webhook::service("backup-system", "backup-webhook").cert_manager("backup-serving-cert");
    // The operator appends a suffix to name each backup's Job.
    let options = || Options::new().name(marker::MaxLength(52));
    let v1 = options().storage().conversion(server.clone());
    let role = Role::new("backup-operator", "backup-system")
        .reconciles(resource!(v1::Backup))
        .owns(resource!(Job))
        .watches(resource!(PersistentVolumeClaim))
        .reads(
            resource!(Secret)
                .named(&["s3-keys"])
                .in_namespace("backup-system"),
        )
        .records_events()
        .holds_lease("backup-operator");
    let bucket_check = AdmissionWebhook::validating("buckets.backup.example.com", server.clone())
        .on(resource!(v1::Backup), &[Create, Update])
        .match_condition("to-s3", "object.spec.target.type == 'S3'");
    let defaults = AdmissionWebhook::mutating("defaults.backup.example.com", server)
        .on(resource!(v1::Backup), &[Create]);

    crdgen::run(
        crdgen::registry![v1alpha1::Backup => options(), v1::Backup => v1]
            .conversion(conversion::conversion())
            // A pod's overrides have no bound on their size, but they are a few lines in practice.
            .allow("large-kept-values")
            .role(role)
            .webhook(bucket_check)
            .webhook(defaults)
            .channel("experimental", &["Encryption"])
            .formats(&[Format::Kustomize, Format::Helm, Format::Markdown]),
    )
}
