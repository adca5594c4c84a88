//! `kubedb.com/v1alpha2`: a Memcached database.

mod monitor;
mod status;
mod template;
mod tls;
mod volume;

use k8s_openapi::api::core::v1::LocalObjectReference;
use kube::CustomResource;
use kube::core::ObjectList;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use monitor::{AgentSpec, PrometheusExporterSpec, PrometheusSpec, ServiceMonitorSpec};
pub use status::{DatabaseCondition, DatabasePhase, MemcachedStatus};
pub use template::{
    NamedServiceTemplate, PodSettings, PodTemplate, ServiceAlias, ServicePort, ServiceSettings,
    TemplateMetadata,
};
pub use tls::{
    CertificatePrivateKey, CertificateSpec, KeyEncoding, MemcachedCertificateAlias, TlsConfig,
    X509Subject,
};
pub use volume::VolumeSource;

/// The fields of a `Memcached` beside its metadata and status.
#[expect(
    clippy::duplicated_attributes,
    reason = "two columns have the same type"
)]
#[crdgen::api]
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "kubedb.com", version = "v1alpha2", kind = "Memcached")]
#[kube(plural = "memcacheds", singular = "memcached", shortname = "mc")]
#[kube(
    category = "datastore",
    category = "kubedb",
    category = "appscode",
    category = "all"
)]
#[kube(namespaced, no_spec, status = "MemcachedStatus")]
#[kube(printcolumn(name = "Version", type_ = "string", json_path = ".spec.version"))]
#[kube(printcolumn(name = "Status", type_ = "string", json_path = ".status.phase"))]
#[kube(printcolumn(
    name = "Age",
    type_ = "date",
    json_path = ".metadata.creationTimestamp"
))]
#[kube(doc = "A Memcached database that KubeDB runs.")]
#[kube(
    schema = "disabled",
    derive = "JsonSchema",
    derive = "PartialEq",
    derive = "Default"
)]
pub struct MemcachedBody {
    /// The database to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<MemcachedSpec>,
}

/// What a list request for [`Memcached`] returns.
pub type MemcachedList = ObjectList<Memcached>;

/// A Memcached database to run.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MemcachedSpec {
    /// The version of Memcached, as KubeDB's catalogue names it.
    pub version: String,
    /// How many instances run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicas: Option<i32>,
    /// How the database's metrics are collected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monitor: Option<AgentSpec>,
    /// A Secret with a configuration file that replaces the default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config_secret: Option<LocalObjectReference>,
    /// A volume for each pod, mounted at `/data` and owned by Memcached's user.
    ///
    /// It is meant for persistent memory: set `memory-file` and `memory-limit` in the configuration
    /// to use it. Its content does not outlast a restart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_volume: Option<VolumeSource>,
    /// Settings for the database's pods.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod_template: Option<PodTemplate>,
    /// Settings for the Services in front of the database.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_templates: Option<Vec<NamedServiceTemplate>>,
    /// The certificates that secure connections.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tls: Option<TlsConfig>,
    /// Stops the database: its workloads and Services are deleted, and its volume claims stay.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub halted: Option<bool>,
    /// What happens when this object is deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub termination_policy: Option<TerminationPolicy>,
}

/// What deleting a database does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum TerminationPolicy {
    /// Deletes the workloads, and keeps the volume claims and Secrets.
    Halt,
    /// Deletes the workloads and volume claims, and keeps the Secrets.
    Delete,
    /// Deletes everything, backups included.
    WipeOut,
    /// Refuses the deletion.
    DoNotTerminate,
}
