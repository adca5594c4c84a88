//! What the operator has observed of a tenant cluster.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the operator has observed of a cluster.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct KVMConfigStatus {
    /// The state that every provider reports.
    pub cluster: ClusterStatus,
    /// The state that only KVM has.
    pub kvm: KvmStatus,
}

/// The state that only a KVM cluster has.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KvmStatus {
    /// A lasting number for each node, by its id. A node's iSCSI initiator name is made from it.
    #[crd(nullable)]
    pub node_indexes: Option<BTreeMap<String, i64>>,
}

/// The state of a cluster, whatever it runs on.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClusterStatus {
    /// The stages that the cluster has been through, such as `Creating` and `Updated`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    // The Go operator keeps a history here, in which a type may recur.
    #[crd(allow("conditions-list-type"))]
    pub conditions: Option<Vec<ClusterCondition>>,
    /// The network that it was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    pub network: Option<NetworkStatus>,
    /// The nodes that have joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    pub nodes: Option<Vec<NodeStatus>>,
    /// The state of each of the operator's tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    pub resources: Option<Vec<ResourceStatus>>,
    /// The size that the cluster is heading for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    pub scaling: Option<ScalingStatus>,
    /// The releases that it has run.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    pub versions: Option<Vec<VersionStatus>>,
}

/// One observation about a cluster or a task.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClusterCondition {
    /// When the status last changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    pub last_transition_time: Option<Time>,
    /// Whether it holds: `True`, `False` or `Unknown`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// What was observed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub type_: Option<String>,
}

/// The network that a cluster was given.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NetworkStatus {
    /// Its address range, in CIDR notation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cidr: Option<String>,
}

/// A node that has joined a cluster.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeStatus {
    /// The node's labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    pub labels: Option<BTreeMap<String, String>>,
    /// When this entry last changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    pub last_transition_time: Option<Time>,
    /// The node's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The release that it runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

/// The state of one of the operator's tasks.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ResourceStatus {
    /// What the task has observed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    // The Go operator keeps a history here, in which a type may recur.
    #[crd(allow("conditions-list-type"))]
    pub conditions: Option<Vec<ClusterCondition>>,
    /// The task's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// The size that a cluster is heading for.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ScalingStatus {
    /// The number of workers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub desired_capacity: Option<i64>,
}

/// A release that a cluster has run.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VersionStatus {
    /// Deprecated: read `lastTransitionTime`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    pub date: Option<Time>,
    /// When the cluster reached this release.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(nullable)]
    pub last_transition_time: Option<Time>,
    /// The release's semantic version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub semver: Option<String>,
}
