//! `compose.docker.com/v1beta2`: a Compose application. Its fields are snake_case, as in a
//! Compose file.

mod deploy;
mod service;

use std::collections::BTreeMap;

use kube::CustomResource;
use kube::core::ObjectList;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use deploy::{
    Constraint, Constraints, DeployConfig, Placement, Resource, Resources, RestartPolicy,
    UpdateConfig,
};
pub use service::{
    FileReferenceConfig, HealthCheckConfig, Nanoseconds, ServiceConfig, ServicePortConfig,
    ServiceVolumeConfig,
};

/// The fields of a `Stack` beside its metadata and status.
#[crdgen::api]
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "compose.docker.com", version = "v1beta2", kind = "Stack")]
#[kube(namespaced, no_spec, status = "StackStatus")]
#[kube(doc = "A Compose application: services that are deployed and removed together.")]
#[kube(
    schema = "disabled",
    derive = "JsonSchema",
    derive = "PartialEq",
    derive = "Default"
)]
pub struct StackBody {
    /// What the stack consists of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<StackSpec>,
}

/// What a list request for [`Stack`] returns.
pub type StackList = ObjectList<Stack>;

/// What a stack consists of.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StackSpec {
    /// The containers to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub services: Option<Vec<ServiceConfig>>,
    /// The secrets that services may mount, by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secrets: Option<BTreeMap<String, FileObjectConfig>>,
    /// The configuration files that services may mount, by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configs: Option<BTreeMap<String, FileObjectConfig>>,
}

/// A secret or a configuration file.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileObjectConfig {
    /// Its name in the cluster, when that differs from its key in the stack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The file that holds its content.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Says that it exists already, and that the stack does not manage it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external: Option<External>,
    /// Labels to put on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<BTreeMap<String, String>>,
}

/// A reference to something that exists outside the stack.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct External {
    /// Deprecated: set `name` on the secret or configuration file itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Whether it is managed outside the stack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external: Option<bool>,
}

/// How a stack's deployment stands.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StackStatus {
    /// The state in one word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<StackPhase>,
    /// Details of the state, for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// The state of a stack's deployment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum StackPhase {
    /// Every service is running.
    Available,
    /// Services are being rolled out.
    Progressing,
    /// Part of the stack could not be created or deleted.
    Failure,
    /// The controller has not handled the stack yet.
    ReconciliationPending,
}
