//! How a service is deployed.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How many copies of a service run, where, and with what resources.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeployConfig {
    /// `replicated` for a set number of copies, or `global` for one on each node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// How many copies run, in `replicated` mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicas: Option<u64>,
    /// Labels to put on the service, not on its containers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<BTreeMap<String, String>>,
    /// How a change is rolled out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub update_config: Option<UpdateConfig>,
    /// The processor time and memory of each copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<Resources>,
    /// What happens when a container exits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restart_policy: Option<RestartPolicy>,
    /// Which nodes may run the service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement: Option<Placement>,
}

/// How a change to a service is rolled out.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UpdateConfig {
    /// How many copies are updated at once. The name is misspelt on the wire.
    #[serde(rename = "paralellism", skip_serializing_if = "Option::is_none")]
    pub parallelism: Option<u64>,
}

/// The resources of one container.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Resources {
    /// The most that it may use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<Resource>,
    /// What is set aside for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reservations: Option<Resource>,
}

/// An amount of processor time and memory.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Resource {
    /// A number of processors, such as `0.5`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpus: Option<String>,
    /// Memory, in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<i64>,
}

/// What happens when a container exits.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RestartPolicy {
    /// When to start it again: `none`, `on-failure` or `any`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

/// Which nodes may run a service.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Placement {
    /// What a node must satisfy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constraints: Option<Constraints>,
}

/// What a node must satisfy. The names are capitalised, and an unset one is null.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct Constraints {
    /// A test of the node's operating system.
    pub operating_system: Option<Constraint>,
    /// A test of the node's processor architecture.
    pub architecture: Option<Constraint>,
    /// A test of the node's name.
    pub hostname: Option<Constraint>,
    /// Tests of the node's labels, by key.
    pub match_labels: Option<BTreeMap<String, Constraint>>,
}

/// A comparison with one property of a node.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct Constraint {
    /// The value to compare with.
    pub value: String,
    /// `==` or `!=`.
    pub operator: String,
}
