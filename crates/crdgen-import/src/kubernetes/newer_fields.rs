//! The fields that Kubernetes has added to its own types, which an older CRD lacks.

/// A field that was added after Kubernetes 1.30. k8s-openapi has it only if it is built for that
/// version of Kubernetes or a later one.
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

/// The fields that were added from Kubernetes 1.14 to 1.30, by their types. Every k8s-openapi that
/// an import supports has them.
pub(super) const UP_TO_1_30: &[(&str, &[&str])] = &[
    (
        "Container",
        &["resizePolicy", "restartPolicy", "startupProbe"],
    ),
    (
        "EphemeralContainer",
        &["resizePolicy", "restartPolicy", "startupProbe"],
    ),
    ("LifecycleHandler", &["sleep"]),
    ("NetworkPolicyPort", &["endPort"]),
    (
        "PersistentVolumeClaimSpec",
        &["dataSourceRef", "volumeAttributesClassName"],
    ),
    (
        "PodAffinityTerm",
        &["matchLabelKeys", "mismatchLabelKeys", "namespaceSelector"],
    ),
    ("PodDisruptionBudgetSpec", &["unhealthyPodEvictionPolicy"]),
    (
        "PodSecurityContext",
        &[
            "appArmorProfile",
            "fsGroupChangePolicy",
            "seccompProfile",
            "windowsOptions",
        ],
    ),
    (
        "PodSpec",
        &[
            "ephemeralContainers",
            "hostUsers",
            "os",
            "overhead",
            "preemptionPolicy",
            "resourceClaims",
            "schedulingGates",
            "setHostnameAsFQDN",
            "topologySpreadConstraints",
        ],
    ),
    ("Probe", &["grpc", "terminationGracePeriodSeconds"]),
    ("ResourceRequirements", &["claims"]),
    ("RollingUpdateStatefulSetStrategy", &["maxUnavailable"]),
    (
        "SecurityContext",
        &["appArmorProfile", "seccompProfile", "windowsOptions"],
    ),
    ("ServicePort", &["appProtocol"]),
    (
        "ServiceSpec",
        &[
            "allocateLoadBalancerNodePorts",
            "clusterIPs",
            "internalTrafficPolicy",
            "ipFamilies",
            "ipFamilyPolicy",
            "loadBalancerClass",
            "trafficDistribution",
        ],
    ),
    (
        "TopologySpreadConstraint",
        &[
            "matchLabelKeys",
            "minDomains",
            "nodeAffinityPolicy",
            "nodeTaintsPolicy",
        ],
    ),
    ("Volume", &["csi", "ephemeral"]),
    ("VolumeMount", &["recursiveReadOnly", "subPathExpr"]),
    ("VolumeProjection", &["clusterTrustBundle"]),
    (
        "WindowsSecurityContextOptions",
        &["hostProcess", "runAsUserName"],
    ),
];

pub(super) fn find(owner: &str, field: &str) -> Option<NewerField> {
    let mut all = ALL.iter().copied();
    all.find(|newer| newer.owner == owner && newer.field == field)
}

/// Whether an older form of the type lacks the field.
pub(super) fn was_added(owner: &str, field: &str) -> bool {
    let lists_it = |(name, fields): &(&str, &[&str])| *name == owner && fields.contains(&field);
    UP_TO_1_30.iter().any(lists_it) || find(owner, field).is_some()
}
