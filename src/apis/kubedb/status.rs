//! What the operator has observed of a database.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::apis::nil_as_empty;

/// What the operator has observed of a database.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MemcachedStatus {
    /// The state in one word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<DatabasePhase>,
    /// The `metadata.generation` that the operator last acted on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// The observations behind the phase, one for each type.
    #[serde(
        default,
        deserialize_with = "nil_as_empty",
        skip_serializing_if = "Vec::is_empty"
    )]
    #[crd(list_map_keys("type"))]
    pub conditions: Vec<DatabaseCondition>,
}

/// The state of a database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum DatabasePhase {
    /// It is being set up.
    Provisioning,
    /// Its data is being restored from a backup.
    DataRestoring,
    /// Every instance accepts connections.
    Ready,
    /// It accepts connections, but some instances are down.
    Critical,
    /// It accepts no connections.
    NotReady,
    /// It has been stopped on purpose.
    Halted,
}

/// One observation about a database.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DatabaseCondition {
    /// What was observed, such as `Ready`.
    pub type_: String,
    /// Whether it holds: `True`, `False` or `Unknown`.
    pub status: String,
    /// The `metadata.generation` that the observation is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// When the status last changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[crd(required)]
    pub last_transition_time: Option<Time>,
    /// Why the status last changed, in one word for programs.
    pub reason: String,
    /// Why the status last changed, for people.
    pub message: String,
}
