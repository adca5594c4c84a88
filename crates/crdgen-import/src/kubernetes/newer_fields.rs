//! The fields that Kubernetes added to its own types after 1.30. k8s-openapi has such a field only
//! if it is built for that version of Kubernetes or a later one.

/// Kubernetes 1.34 is the newest version that k8s-openapi offers with every kube from 2 on.
pub(super) const NEWEST_FOR_EVERY_KUBE: u8 = 34;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NewerField {
    /// The type in `core/v1` that has the field.
    pub owner: &'static str,
    pub field: &'static str,
    /// The minor version of Kubernetes that added the field.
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

/// The types that are used only by the fields in [`ALL`]. An older k8s-openapi lacks these types.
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
