//! A CustomResourceDefinition, `apiextensions.k8s.io/v1`. Fields stand in the order in which
//! they are written, and whatever is empty is left out, so that GitOps tools see no drift.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Converter, Schema, keywords};

keywords! {
    /// Whether objects live in a namespace.
    #[derive(Default)]
    Scope { #[default] Namespaced = "Namespaced", Cluster = "Cluster" }
}

keywords! {
    /// How `kubectl get` shows a column.
    #[derive(Default)]
    ColumnType {
        #[default]
        String = "string",
        Integer = "integer",
        Number = "number",
        Boolean = "boolean",
        Date = "date",
    }
}

keywords! {
    /// How objects move between versions.
    #[derive(Default)]
    Strategy { #[default] None = "None", Webhook = "Webhook" }
}

/// A CustomResourceDefinition. Its fields, and those of its parts, mean what they mean in Kubernetes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Crd {
    pub metadata: Metadata,
    pub conversion: Option<Conversion>,
    pub group: String,
    pub names: Names,
    /// `spec.preserveUnknownFields`, a relic that the server refuses on new CRDs.
    pub preserve_unknown_fields: bool,
    pub scope: Scope,
    pub versions: Vec<Version>,
    /// `status.storedVersions`, when the CRD was read from a cluster. Never written.
    pub stored_versions: Vec<String>,
    /// What the conversion webhook does, for a registered kind. Never written.
    pub converter: Converter,
    /// Whether a patch adds a conversion webhook that the manifest lacks. Never written.
    pub has_patched_webhook: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Metadata {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    pub name: String,
    /// The other members of a manifest's metadata, such as `finalizers`. They are never written.
    #[serde(skip)]
    pub rest: BTreeMap<String, Value>,
}

/// `singular` and `list_kind` hold the server's defaults when a manifest leaves them out.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Names {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
    pub kind: String,
    pub list_kind: String,
    pub plural: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub short_names: Vec<String>,
    pub singular: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Version {
    #[serde(
        rename = "additionalPrinterColumns",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub columns: Vec<Column>,
    #[serde(skip_serializing_if = "Not::not")]
    pub deprecated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation_warning: Option<String>,
    pub name: String,
    /// `schema.openAPIV3Schema`. Absent only in a CRD that the server refuses.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "validation")]
    pub schema: Option<Schema>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub selectable_fields: Vec<SelectableField>,
    pub served: bool,
    pub storage: bool,
    #[serde(skip_serializing_if = "Subresources::is_empty")]
    pub subresources: Subresources,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Column {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    pub json_path: String,
    pub name: String,
    #[serde(skip_serializing_if = "is_zero")]
    pub priority: i32,
    #[serde(rename = "type")]
    pub ty: ColumnType,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SelectableField {
    pub json_path: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Subresources {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
    #[serde(skip_serializing_if = "Not::not", serialize_with = "empty_object")]
    pub status: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scale {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_selector_path: Option<String>,
    pub spec_replicas_path: String,
    pub status_replicas_path: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Conversion {
    pub strategy: Strategy,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub webhook: Option<Webhook>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_config: Option<ClientConfig>,
    pub conversion_review_versions: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClientConfig {
    /// The certificates in base64, as the manifest has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_bundle: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<Service>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Service {
    pub name: String,
    pub namespace: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<i32>,
}

impl Crd {
    /// A copy whose versions have no schemas, which are nearly all of a CRD's size.
    pub(crate) fn without_schemas(&self) -> Self {
        let bare = |version: &Version| Version {
            columns: version.columns.clone(),
            deprecation_warning: version.deprecation_warning.clone(),
            name: version.name.clone(),
            schema: None,
            selectable_fields: version.selectable_fields.clone(),
            subresources: version.subresources.clone(),
            ..*version
        };
        Self {
            metadata: self.metadata.clone(),
            conversion: self.conversion.clone(),
            group: self.group.clone(),
            names: self.names.clone(),
            versions: self.versions.iter().map(bare).collect(),
            stored_versions: self.stored_versions.clone(),
            converter: self.converter.clone(),
            ..*self
        }
    }

    pub const API_VERSION: &str = "apiextensions.k8s.io/v1";
    pub const KIND: &str = "CustomResourceDefinition";

    /// The CRD's full name, which should be `<plural>.<group>`.
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    /// Finds a version by its name.
    pub fn version(&self, name: &str) -> Option<&Version> {
        self.versions.iter().find(|version| version.name == name)
    }

    /// The version in which the server stores objects.
    pub fn storage_version(&self) -> Option<&Version> {
        self.versions.iter().find(|version| version.storage)
    }

    pub fn served_versions(&self) -> impl Iterator<Item = &Version> {
        self.versions.iter().filter(|version| version.served)
    }

    /// The schema, if every version has the same. The server then keeps only the first copy.
    pub(crate) fn shared_schema(&self) -> Option<&Schema> {
        let (first, others) = self.versions.split_first()?;
        let is_shared = others.iter().all(|other| other.schema == first.schema);
        is_shared.then_some(first.schema.as_ref()?)
    }

    /// The `apiVersion` of this kind's objects.
    pub fn api_version(&self, version: &Version) -> String {
        format!("{}/{}", self.group, version.name)
    }

    /// How the server converts objects between versions.
    pub fn strategy(&self) -> Strategy {
        if self.has_patched_webhook {
            return Strategy::Webhook;
        }
        self.conversion
            .as_ref()
            .map(|conversion| conversion.strategy)
            .unwrap_or_default()
    }
}

impl Subresources {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Serialize for Crd {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Manifest<'a> {
            api_version: &'a str,
            kind: &'a str,
            metadata: &'a Metadata,
            spec: Spec<'a>,
        }

        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Spec<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            conversion: Option<&'a Conversion>,
            group: &'a str,
            names: &'a Names,
            #[serde(skip_serializing_if = "Not::not")]
            preserve_unknown_fields: bool,
            scope: Scope,
            versions: &'a [Version],
        }

        Manifest {
            api_version: Self::API_VERSION,
            kind: Self::KIND,
            metadata: &self.metadata,
            spec: Spec {
                conversion: self.conversion.as_ref(),
                group: &self.group,
                names: &self.names,
                preserve_unknown_fields: self.preserve_unknown_fields,
                scope: self.scope,
                versions: &self.versions,
            },
        }
        .serialize(serializer)
    }
}

/// Lowers the case as Go does, where each character stays a single character.
pub(crate) fn lower_case(name: &str) -> String {
    let lower = |c: char| c.to_lowercase().next();
    name.chars().filter_map(lower).collect()
}

fn is_zero(number: &i32) -> bool {
    *number == 0
}

fn validation<S: Serializer>(schema: &Option<Schema>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("openAPIV3Schema", schema)])
}

fn empty_object<S: Serializer>(_: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    BTreeMap::<(), ()>::new().serialize(serializer)
}
