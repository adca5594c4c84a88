//! The settings of a tenant cluster that only KVM has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DockerImage;
use crate::apis::nil_as_empty;

/// The virtual machines of a cluster, and their helpers on the host cluster.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Kvm {
    /// The helper that publishes each machine's address.
    pub endpoint_updater: EndpointUpdater,
    /// The container that runs each machine.
    #[serde(rename = "k8sKVM")]
    pub k8s_kvm: K8sKvm,
    /// The size of each control-plane machine, in the order of `cluster.masters`.
    #[serde(deserialize_with = "nil_as_empty")]
    pub masters: Vec<KvmNode>,
    /// The network between the machines.
    pub network: KvmNetwork,
    /// Deprecated: the helper that removed the nodes of lost machines. It must still be given.
    pub node_controller: NodeController,
    /// The host cluster's ports that lead to the workers.
    #[serde(deserialize_with = "nil_as_empty")]
    pub port_mappings: Vec<PortMapping>,
    /// The size of each worker machine, in the order of `cluster.workers`.
    #[serde(deserialize_with = "nil_as_empty")]
    pub workers: Vec<KvmNode>,
}

/// The helper that publishes a machine's address in the host cluster.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EndpointUpdater {
    /// Its container.
    pub docker: DockerImage,
}

/// The container that runs a virtual machine.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct K8sKvm {
    /// Its image.
    pub docker: DockerImage,
    /// Where the machine's etcd data is kept: `hostPath` or `persistentVolume`.
    pub storage_type: String,
}

/// The size of a virtual machine.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct KvmNode {
    /// The number of virtual processors.
    pub cpus: i64,
    /// The size of the root disk, in gigabytes.
    pub disk: f64,
    /// The memory with its unit, such as `8G`.
    pub memory: String,
    /// The size of Docker's volume, in gigabytes.
    #[serde(rename = "dockerVolumeSizeGB")]
    pub docker_volume_size_gb: i64,
}

/// The network between a cluster's machines.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct KvmNetwork {
    /// The overlay that carries it.
    pub flannel: Flannel,
}

/// A Flannel overlay network.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Flannel {
    /// The VXLAN id, which sets this cluster's traffic apart from that of others.
    pub vni: i64,
}

/// Deprecated: the helper that removed the nodes of lost machines.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NodeController {
    /// Its container.
    pub docker: DockerImage,
}

/// A port of the host cluster that leads to the workers.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PortMapping {
    /// A name for the port.
    pub name: String,
    /// The port on the host cluster's nodes.
    pub node_port: i64,
    /// The port on the workers.
    pub target_port: i64,
}
