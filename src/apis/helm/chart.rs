//! A Helm 2 chart, as a release records it.

use std::collections::BTreeMap;

use k8s_openapi::ByteString;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A package of templates, with its default values.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Chart {
    /// The content of `Chart.yaml`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<ChartMetadata>,
    /// The files under `templates/`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub templates: Option<Vec<Template>>,
    /// The charts that this one includes.
    #[serde(skip_serializing_if = "Option::is_none")]
    // Helm wrote these, so what lies too deep for the schema needs no check.
    #[crd(allow("loose-schema"))]
    pub dependencies: Option<Vec<Chart>>,
    /// The default values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Config>,
    /// The remaining files, such as the README.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<ChartFile>>,
}

/// What a chart says about itself.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChartMetadata {
    /// The chart's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The URL of the project's home page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub home: Option<String>,
    /// The URLs of its source code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sources: Option<Vec<String>>,
    /// The chart's semantic version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// What the chart installs, in a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Words to find it by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keywords: Option<Vec<String>>,
    /// Who looks after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maintainers: Option<Vec<Maintainer>>,
    /// The template engine. Helm assumes `gotpl`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    /// The URL of an icon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub icon: Option<String>,
    /// The version of the chart format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_version: Option<String>,
    /// The path of the value that switches this chart on as a dependency.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// The tags that switch this chart on as a dependency.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<String>,
    /// The version of the application inside.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app_version: Option<String>,
    /// Whether the chart should no longer be used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<bool>,
    /// The range of Tiller versions that it works with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiller_version: Option<String>,
    /// Notes for other tools, which Helm does not read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<BTreeMap<String, String>>,
    /// The range of Kubernetes versions that it works with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kube_version: Option<String>,
}

/// Someone who looks after a chart.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Maintainer {
    /// A person's or an organisation's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Their email address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    /// Their web page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// One of a chart's templates.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Template {
    /// Its path in the chart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its content, in base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    #[crd(format = "byte")]
    pub data: Option<ByteString>,
}

/// A file in a chart that is not a template.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ChartFile {
    /// Its path in the chart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub type_url: Option<String>,
    /// Its content, in base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    #[crd(format = "byte")]
    pub value: Option<ByteString>,
}

/// Values for a chart's templates.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Config {
    /// The values as YAML text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw: Option<String>,
    /// Single values, by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<BTreeMap<String, ConfigValue>>,
}

/// One value for a chart's templates.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ConfigValue {
    /// The value as text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}
