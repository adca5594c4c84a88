//! A backup operator's generator: one kind in two versions, with a tagged enum.
//!
//! `cargo run --example operator -- emit`

mod v1;
mod v1alpha1;

use std::process::ExitCode;

use crdgen::{Options, Webhook, marker};

fn main() -> ExitCode {
    let webhook =
        Webhook::service("backup-system", "backup-webhook").cert_manager("backup-serving-cert");
    // The operator appends a suffix to name each backup's Job.
    let v1 = Options::new()
        .storage()
        .name(marker::MaxLength(52))
        .conversion(webhook);
    crdgen::run(crdgen::registry![v1alpha1::Backup, v1::Backup => v1])
}
