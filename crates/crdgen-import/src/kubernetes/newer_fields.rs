//! The fields of the known types that k8s-openapi lacks for some Kubernetes from 1.30 on.

/// The last version for which every kube from 2 on has a k8s-openapi.
pub(super) const NEWEST_FOR_EVERY_KUBE: u8 = 34;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NewerField {
    /// A type in `core/v1`.
    pub owner: &'static str,
    pub field: &'static str,
    /// The minor version of Kubernetes that added it.
    pub since: u8,
}

const fn added(owner: &'static str, field: &'static str, since: u8) -> NewerField {
    NewerField {
        owner,
        field,
        since,
    }
}

pub(super) const ALL: &[NewerField] = &[
    added("ClusterTrustBundleProjection", "user", 37),
    added("ConfigMapVolumeSource", "defaultUser", 37),
    added("Container", "restartPolicyRules", 34),
    added("DownwardAPIVolumeFile", "user", 37),
    added("DownwardAPIVolumeSource", "defaultUser", 37),
    added("EmptyDirVolumeSource", "mode", 37),
    added("EnvVarSource", "fileKeyRef", 34),
    added("EphemeralContainer", "restartPolicyRules", 34),
    added("GRPCAction", "mode", 37),
    added("HTTPGetAction", "protocol", 37),
    added("KeyToPath", "user", 37),
    added("Lifecycle", "stopSignal", 33),
    added("PersistentVolumeClaimStatus", "healthStatus", 37),
    added("PodResourceClaim", "resourceClaimName", 31),
    added("PodResourceClaim", "resourceClaimTemplateName", 31),
    added("PodSecurityContext", "seLinuxChangePolicy", 32),
    added("PodSecurityContext", "supplementalGroupsPolicy", 31),
    added("PodSpec", "evictionResponders", 37),
    added("PodSpec", "hostnameOverride", 34),
    added("PodSpec", "resources", 32),
    added("PodSpec", "schedulingGroup", 36),
    added("ProjectedVolumeSource", "defaultUser", 37),
    added("ResourceClaim", "request", 31),
    added("SecretVolumeSource", "defaultUser", 37),
    added("ServiceAccountTokenProjection", "user", 37),
    added("Volume", "image", 31),
    added("VolumeMount", "bindMountOptions", 37),
    added("VolumeProjection", "podCertificate", 34),
];

/// The types that only those fields hold, and that an older k8s-openapi lacks altogether.
pub(super) const TYPES: &[&str] = &[
    "ContainerRestartRule",
    "ContainerRestartRuleOnExitCodes",
    "EvictionResponder",
    "FileKeySelector",
    "ImageVolumeSource",
    "PodCertificateProjection",
    "PodSchedulingGroup",
    "VolumeHealthCondition",
    "VolumeHealthStatus",
];

pub(super) fn of(owner: Option<&str>) -> impl Iterator<Item = NewerField> {
    ALL.iter()
        .copied()
        .filter(move |newer| Some(newer.owner) == owner)
}
