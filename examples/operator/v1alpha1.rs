//! The first version, which knew only S3.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A scheduled backup of a volume to S3.
#[crdgen::api]
#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(
    group = "example.com",
    version = "v1alpha1",
    kind = "Backup",
    namespaced
)]
#[kube(status = "BackupStatus")]
#[kube(deprecated = "example.com/v1alpha1 Backup is deprecated; use example.com/v1")]
#[serde(rename_all = "camelCase")]
pub(crate) struct BackupSpec {
    /// The PersistentVolumeClaim to back up.
    #[crd(max_length = 253)]
    claim_name: String,
    /// When to run, in cron's syntax.
    schedule: String,
    /// The bucket to write to.
    bucket: String,
}

/// What the operator has done so far.
#[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BackupStatus {
    /// When a backup last succeeded.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_backup: Option<Time>,
}
