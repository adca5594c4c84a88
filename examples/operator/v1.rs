//! The current version.

use k8s_openapi::api::core::v1::PodSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A scheduled backup of a volume.
#[crdgen::api]
#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Backup", namespaced)]
#[kube(status = "BackupStatus", shortname = "bk")]
#[kube(printcolumn(name = "Target", type_ = "string", json_path = ".spec.target.type"))]
#[kube(printcolumn(name = "Last", type_ = "date", json_path = ".status.lastSuccess"))]
#[serde(rename_all = "camelCase")]
pub(crate) struct BackupSpec {
    /// The PersistentVolumeClaim to back up.
    #[crd(immutable, max_length = 253)]
    claim_name: String,
    /// When to run, in cron's syntax.
    #[crd(example = "0 3 * * *")]
    schedule: String,
    /// How many backups to keep.
    #[crd(minimum = 1, default = 7)]
    keep: u16,
    /// Where to write them.
    target: Target,
    /// The Secret with the key that encrypts them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(gate = "Encryption")]
    encryption_secret: Option<String>,
    /// Overrides for each backup's pod.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(pod_override, keep_fields("containers", "nodeSelector", "tolerations"))]
    #[crd(at("containers[]", keep_fields("name", "resources")))]
    pod: Option<PodSpec>,
}

/// A place for backups.
#[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub(crate) enum Target {
    /// A bucket in S3, or in a store with the same API.
    S3 {
        /// The bucket's name.
        bucket: String,
        /// The store's address, if it is not Amazon's.
        #[serde(skip_serializing_if = "Option::is_none")]
        endpoint: Option<String>,
    },
    /// Another volume in the same namespace.
    Volume {
        /// The PersistentVolumeClaim to write to.
        claim_name: String,
    },
}

/// What the operator has done so far.
#[crdgen::api]
#[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BackupStatus {
    /// When a backup last succeeded.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_success: Option<Time>,
    /// `Ready` holds while backups run on schedule.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    conditions: Vec<Condition>,
}
