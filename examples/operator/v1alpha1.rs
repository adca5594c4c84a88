//! The first version, which knew only S3.

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A scheduled backup of a volume to S3.
#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(
    group = "example.com",
    version = "v1alpha1",
    kind = "Backup",
    namespaced
)]
#[kube(deprecated = "example.com/v1alpha1 Backup is deprecated; use example.com/v1")]
#[serde(rename_all = "camelCase")]
pub(crate) struct BackupSpec {
    /// The PersistentVolumeClaim to back up.
    claim_name: String,
    /// When to run, in cron's syntax.
    schedule: String,
    /// The bucket to write to.
    bucket: String,
}
