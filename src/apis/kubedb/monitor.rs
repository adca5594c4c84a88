//! How a database's metrics are collected.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{EnvVar, ResourceRequirements, SecurityContext};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a database's metrics are collected.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AgentSpec {
    /// The collector, such as `prometheus.io/operator` or `prometheus.io/builtin`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The settings for Prometheus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prometheus: Option<PrometheusSpec>,
}

/// How Prometheus gets a database's metrics.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PrometheusSpec {
    /// The sidecar that serves the metrics.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exporter: Option<PrometheusExporterSpec>,
    /// The ServiceMonitor to create, for the Prometheus operator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_monitor: Option<ServiceMonitorSpec>,
}

/// The sidecar that serves a database's metrics.
#[crdgen::api]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PrometheusExporterSpec {
    /// The port that it listens on.
    #[crd(default = DEFAULT_PORT)]
    pub port: i32,
    /// Further arguments for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Vec<String>>,
    /// Its environment variables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub env: Option<Vec<EnvVar>>,
    /// Its processor time and memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<ResourceRequirements>,
    /// Its privileges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub security_context: Option<SecurityContext>,
}

impl Default for PrometheusExporterSpec {
    fn default() -> Self {
        Self {
            port: DEFAULT_PORT,
            args: None,
            env: None,
            resources: None,
            security_context: None,
        }
    }
}

const DEFAULT_PORT: i32 = 56790;

/// A ServiceMonitor for the Prometheus operator.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ServiceMonitorSpec {
    /// The labels by which a Prometheus selects it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<BTreeMap<String, String>>,
    /// The time between scrapes, such as `30s`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<String>,
}
