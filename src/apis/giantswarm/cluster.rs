//! The settings of a tenant cluster that every provider shares.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::apis::nil_as_empty;

/// A tenant cluster, whatever it runs on.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cluster {
    /// The pod network.
    pub calico: Calico,
    /// Who owns the cluster.
    pub customer: Customer,
    /// The container runtime on the nodes.
    pub docker: Docker,
    /// The cluster's data store.
    pub etcd: Etcd,
    /// The cluster's unique id.
    pub id: String,
    /// The Kubernetes components.
    pub kubernetes: Kubernetes,
    /// The control-plane nodes.
    #[serde(deserialize_with = "nil_as_empty")]
    pub masters: Vec<Node>,
    /// The bounds on the number of workers.
    pub scaling: Scaling,
    /// The version of the cluster's configuration.
    pub version: String,
    /// The worker nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workers: Option<Vec<Node>>,
}

/// The pod network, which Calico provides.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Calico {
    /// The length of the subnet's prefix, in bits.
    pub cidr: i64,
    /// The largest packet, in bytes.
    pub mtu: i64,
    /// The first address of the subnet.
    pub subnet: String,
}

/// The owner of a cluster.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Customer {
    /// The organisation's id.
    pub id: String,
}

/// The container runtime on the nodes.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Docker {
    /// The Docker daemon's settings.
    pub daemon: DockerDaemon,
}

/// The Docker daemon's settings.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DockerDaemon {
    /// The address range of Docker's bridge, in CIDR notation.
    pub cidr: String,
}

/// The container that a component runs in.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DockerImage {
    /// The image's reference, with its tag.
    pub image: String,
}

/// A cluster's data store.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Etcd {
    /// Further names for its certificate, separated by commas.
    pub alt_names: String,
    /// The name at which clients reach it.
    pub domain: String,
    /// The port for clients.
    pub port: i64,
    /// The prefix of the keys that Kubernetes stores.
    pub prefix: String,
}

/// The Kubernetes components of a cluster.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Kubernetes {
    /// The API server.
    pub api: KubernetesApi,
    /// The cloud provider that the components are told of. Empty for none.
    pub cloud_provider: String,
    /// The cluster's DNS service.
    pub dns: Dns,
    /// The DNS suffix of services, such as `cluster.local`.
    pub domain: String,
    /// The way in for HTTP traffic.
    pub ingress_controller: IngressController,
    /// The agent on each node.
    pub kubelet: Kubelet,
    /// How a node's network is prepared.
    pub network_setup: NetworkSetup,
    /// Who may log in to the nodes.
    pub ssh: Ssh,
}

/// A cluster's API server.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KubernetesApi {
    /// The address range of services, in CIDR notation.
    #[serde(rename = "clusterIPRange")]
    pub cluster_ip_range: String,
    /// The name at which clients reach it.
    pub domain: String,
    /// The port for HTTPS.
    pub secure_port: i64,
}

/// A cluster's DNS service.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dns {
    /// Its address, within the range of services.
    pub ip: String,
}

/// The way into a cluster for HTTP traffic.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct IngressController {
    /// The controller's container.
    pub docker: DockerImage,
    /// The name at which clients reach it.
    pub domain: String,
    /// The port for HTTP.
    pub insecure_port: i64,
    /// The port for HTTPS.
    pub secure_port: i64,
    /// The wildcard name that points to it.
    pub wildcard_domain: String,
}

/// The agent on each node.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Kubelet {
    /// Further names for its certificate, separated by commas.
    pub alt_names: String,
    /// The name in its certificate.
    pub domain: String,
    /// Labels for the node, as `key=value` separated by commas.
    pub labels: String,
    /// The port of its API.
    pub port: i64,
}

/// How a node's network is prepared.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NetworkSetup {
    /// The container that does it.
    pub docker: DockerImage,
    /// The settings of kube-proxy.
    pub kube_proxy: KubeProxy,
}

/// The settings of kube-proxy.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KubeProxy {
    /// The most connections to track for each processor core.
    pub conntrack_max_per_core: i64,
}

/// Who may log in to the nodes.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ssh {
    /// The accounts to create on each node.
    #[serde(deserialize_with = "nil_as_empty")]
    pub user_list: Vec<SshUser>,
}

/// An account on the nodes.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SshUser {
    /// The login name.
    pub name: String,
    /// The key, as a line of `authorized_keys`.
    pub public_key: String,
}

/// A node of a cluster.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Node {
    /// The node's unique id.
    pub id: String,
}

/// The bounds on the number of workers.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scaling {
    /// The most workers.
    pub max: i64,
    /// The fewest workers.
    pub min: i64,
}
