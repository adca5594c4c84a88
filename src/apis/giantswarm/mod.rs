//! `provider.giantswarm.io/v1alpha1`: a Kubernetes cluster whose nodes are KVM guests.

mod cluster;
mod kvm;
mod status;

use kube::CustomResource;
use kube::core::ObjectList;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use cluster::{
    Calico, Cluster, Customer, Dns, Docker, DockerDaemon, DockerImage, Etcd, IngressController,
    KubeProxy, Kubelet, Kubernetes, KubernetesApi, NetworkSetup, Node, Scaling, Ssh, SshUser,
};
pub use kvm::{
    EndpointUpdater, Flannel, K8sKvm, Kvm, KvmNetwork, KvmNode, NodeController, PortMapping,
};
pub use status::{
    ClusterCondition, ClusterStatus, KVMConfigStatus, KvmStatus, NetworkStatus, NodeStatus,
    ResourceStatus, ScalingStatus, VersionStatus,
};

/// The cluster to create, and the virtual machines that it runs on.
#[crdgen::api]
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(
    group = "provider.giantswarm.io",
    version = "v1alpha1",
    kind = "KVMConfig"
)]
#[kube(namespaced, status = "KVMConfigStatus", storage = true)]
#[kube(category = "giantswarm", category = "kvm")]
#[kube(doc = "A tenant Kubernetes cluster whose nodes are KVM guests.")]
#[kube(
    schema = "disabled",
    derive = "JsonSchema",
    derive = "PartialEq",
    derive = "Default"
)]
#[serde(rename_all = "camelCase")]
pub struct KVMConfigSpec {
    /// The settings that every provider shares.
    pub cluster: Cluster,
    /// The settings that only KVM has.
    pub kvm: Kvm,
    /// Which release of the operator manages the cluster.
    pub version_bundle: VersionBundle,
}

/// What a list request for [`KVMConfig`] returns.
pub type KVMConfigList = ObjectList<KVMConfig>;

/// A release of the operator and of the components that it installs.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VersionBundle {
    /// The release's semantic version.
    pub version: String,
}

/// The CRD of [`KVMConfig`], as the registry builds it.
///
/// # Errors
///
/// If the types have been given markers that the server would refuse.
pub fn kvm_config_crd() -> Result<
    k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition,
    crate::BuildError,
> {
    Ok(crate::registry![KVMConfig]
        .crds_as()?
        .pop()
        .unwrap_or_default())
}
