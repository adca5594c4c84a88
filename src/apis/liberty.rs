//! `liberty.ibm.com/v1alpha1`: a Liberty application, installed from a Helm chart.

use std::collections::BTreeMap;

use kube::CustomResource;
use kube::core::ObjectList;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::helm::AppStatus;

/// The values for the application's Helm chart, kept as written.
#[crdgen::api]
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "liberty.ibm.com", version = "v1alpha1", kind = "LibertyApp")]
#[kube(namespaced, status = "AppStatus")]
#[kube(
    doc = "An application on the Liberty server, which the operator installs as a Helm release."
)]
#[kube(
    schema = "disabled",
    derive = "JsonSchema",
    derive = "PartialEq",
    derive = "Default"
)]
#[crd(preserve_unknown_fields)]
pub struct LibertyAppSpec {
    /// What a `values.yaml` would hold.
    #[serde(flatten)]
    pub values: BTreeMap<String, Value>,
}

/// What a list request for [`LibertyApp`] returns.
pub type LibertyAppList = ObjectList<LibertyApp>;
