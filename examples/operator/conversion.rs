//! How a Backup gets from one version to the other.

use crdgen::Conversion;

use crate::v1::Target;
use crate::{v1, v1alpha1};

pub(crate) fn conversion() -> Conversion {
    crdgen::conversion!(v1alpha1::Backup => v1::Backup)
        .mapped(".spec.bucket", ".spec.target", to_target, to_bucket)
        .moved(".status.lastBackup", ".status.lastSuccess")
        .added_with(".spec.keep", 7)
        .added(".spec.encryptionSecret")
        .added(".spec.pod")
        .added(".status.conditions")
}

fn to_target(bucket: String) -> Target {
    Target::S3 {
        bucket,
        endpoint: None,
    }
}

/// What v1alpha1 cannot hold of the target is kept in an annotation.
fn to_bucket(target: Target) -> String {
    match target {
        Target::S3 { bucket, .. } => bucket,
        Target::Volume { .. } => String::new(),
    }
}
