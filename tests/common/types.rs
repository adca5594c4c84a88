//! A `Widget` around any Rust type, without a derive for each.

use std::borrow::Cow;

use crdgen::Registry;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::CustomResourceExt;
use kube::core::{ApiResource, GroupVersionKind};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::widgets;

#[derive(Serialize, Deserialize)]
pub(crate) struct Widget<T> {
    spec: T,
}

impl<T: JsonSchema> JsonSchema for Widget<T> {
    fn schema_name() -> Cow<'static, str> {
        "Widget".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({"type": "object", "required": ["spec"], "properties": {"spec": generator.subschema_for::<T>()}})
    }
}

impl<T> CustomResourceExt for Widget<T> {
    fn crd() -> CustomResourceDefinition {
        serde_json::from_value(widgets(json!({}))).unwrap()
    }

    fn crd_name() -> &'static str {
        "widgets.example.com"
    }

    fn api_resource() -> ApiResource {
        ApiResource::from_gvk(&GroupVersionKind::gvk("example.com", "v1", "Widget"))
    }

    fn shortnames() -> &'static [&'static str] {
        &[]
    }
}

pub(crate) fn registry<T: JsonSchema + Serialize + DeserializeOwned>() -> Registry {
    crdgen::registry![Widget<T>]
}

#[track_caller]
pub(crate) fn only_crd(registry: &Registry) -> Value {
    let crds = registry
        .crds_as::<Value>()
        .unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(crds.len(), 1);
    crds[0].clone()
}
