//! One service of a stack.

use std::collections::BTreeMap;
use std::num::TryFromIntError;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DeployConfig;

/// A container, and how to run it.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ServiceConfig {
    /// The service's name, by which the others reach it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Linux capabilities to grant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cap_add: Option<Vec<String>>,
    /// Linux capabilities to take away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cap_drop: Option<Vec<String>>,
    /// Arguments that replace the image's `CMD`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<Vec<String>>,
    /// The stack's configuration files to mount.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configs: Option<Vec<FileReferenceConfig>>,
    /// How many copies run, where, and with what resources.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deploy: Option<DeployConfig>,
    /// A command that replaces the image's `ENTRYPOINT`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entrypoint: Option<Vec<String>>,
    /// Environment variables. Null declares a variable without giving it a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<BTreeMap<String, Option<String>>>,
    /// Entries to add to `/etc/hosts`, each as `host:address`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra_hosts: Option<Vec<String>>,
    /// The container's host name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hostname: Option<String>,
    /// How to tell that the container is healthy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health_check: Option<HealthCheckConfig>,
    /// The image to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// The IPC namespace. `host` shares the node's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ipc: Option<String>,
    /// Labels to put on the containers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<BTreeMap<String, String>>,
    /// The process namespace. `host` shares the node's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<String>,
    /// The ports to expose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ports: Option<Vec<ServicePortConfig>>,
    /// Whether the container has full access to the node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub privileged: Option<bool>,
    /// Whether the root file system is read-only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_only: Option<bool>,
    /// The stack's secrets to mount.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secrets: Option<Vec<FileReferenceConfig>>,
    /// Whether standard input stays open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdin_open: Option<bool>,
    /// How long the container may take to stop before it is killed, in nanoseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_grace_period: Option<Nanoseconds>,
    /// Paths at which to mount a file system held in memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tmpfs: Option<Vec<String>>,
    /// Whether the container gets a terminal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tty: Option<bool>,
    /// The id of the user that the process runs as.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<i64>,
    /// The volumes to mount.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volumes: Option<Vec<ServiceVolumeConfig>>,
    /// The folder that the process starts in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub working_dir: Option<String>,
}

/// A port that a service exposes.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ServicePortConfig {
    /// `ingress` to balance over all copies, or `host` to open the port on each node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// The port inside the container.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<u32>,
    /// The port that clients connect to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published: Option<u32>,
    /// `tcp` or `udp`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<String>,
}

/// A secret or a configuration file, mounted in a container.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileReferenceConfig {
    /// Its key in the stack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Its path in the container.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The id of the user who owns the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    /// The id of the group that owns the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gid: Option<String>,
    /// The file's permission bits as a number: 292 is octal 444.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<u32>,
}

/// A command that tells whether a container is healthy.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HealthCheckConfig {
    /// `CMD` and a command with its arguments, `CMD-SHELL` and a shell line, or `NONE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<Vec<String>>,
    /// How long one check may take, in nanoseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Nanoseconds>,
    /// The time between checks, in nanoseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<Nanoseconds>,
    /// How many checks in a row must fail before the container is unhealthy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retries: Option<u64>,
}

/// A volume mounted in a container.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ServiceVolumeConfig {
    /// `volume` for a named volume, or `bind` for a path on the node.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_: Option<String>,
    /// The volume's name, or the path on the node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The path in the container.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// Whether the container may only read it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_only: Option<bool>,
}

/// A length of time as Go writes a `time.Duration`: a whole number of nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Nanoseconds(pub i64);

impl TryFrom<Duration> for Nanoseconds {
    type Error = TryFromIntError;

    fn try_from(duration: Duration) -> Result<Self, Self::Error> {
        duration.as_nanos().try_into().map(Self)
    }
}

impl TryFrom<Nanoseconds> for Duration {
    type Error = TryFromIntError;

    fn try_from(nanoseconds: Nanoseconds) -> Result<Self, Self::Error> {
        nanoseconds.0.try_into().map(Self::from_nanos)
    }
}
