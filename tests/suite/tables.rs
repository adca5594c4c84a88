//! crdgen-core's tables of Kubernetes' own types say what k8s-openapi says. `make tables` writes them.

use k8s_openapi::api::autoscaling::v1::Scale;
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use crate::common::assert_current;

/// Generates the types into `$generator`, and gives their names.
macro_rules! add {
    ($generator:ident: $($ty:ty),+ $(,)?) => {
        [$({
            $generator.subschema_for::<$ty>();
            <$ty>::schema_name().into_owned()
        }),+]
    };
}

/// A JSON object with one type on each line.
fn assert_table(name: &str, types: Map<String, Value>) {
    let mut lines = Vec::from_iter(types.into_iter().map(|(name, mut schema)| {
        schema.sort_all_objects();
        format!("{}: {schema}", Value::from(name))
    }));
    lines.sort();
    let path = format!("crates/crdgen-core/src/generate/kubernetes/{name}");
    assert_current(
        &path,
        &format!("{{\n{}\n}}\n", lines.join(",\n")),
        "make tables",
    );
}

#[test]
fn the_openapi_components_are_k8s_openapis() {
    let mut generator = SchemaSettings::openapi3().into_generator();
    add!(generator: meta::DeleteOptions, meta::ListMeta, meta::ObjectMeta, meta::Status, Scale);
    assert_table("components.json", generator.take_definitions(true));
}

fn shape(schema: &Value) -> Value {
    let keywords = schema.as_object().into_iter().flatten();
    let kept = keywords.filter_map(|(keyword, value)| {
        let value = match keyword.as_str() {
            "type" => value.clone(),
            "$ref" => value.as_str()?.rsplit('/').next()?.into(),
            "items" => shape(value),
            "properties" => (value.as_object()?.iter())
                .map(|(name, field)| (name.clone(), shape(field)))
                .collect(),
            _ => return None,
        };
        Some((keyword.clone(), value))
    });
    kept.collect()
}

#[test]
fn the_shapes_of_embedded_types_are_k8s_openapis() {
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    let recognisable = add!(generator:
        core::Affinity, core::Container, core::EnvFromSource, core::EnvVar, core::EphemeralContainer,
        core::EphemeralVolumeSource, core::Lifecycle, core::NodeAffinity,
        core::PersistentVolumeClaimSpec, core::PersistentVolumeClaimStatus, core::PodDNSConfig,
        core::PodSecurityContext, core::PodSpec, core::PodTemplateSpec, core::Probe,
        core::ProjectedVolumeSource, core::ResourceRequirements, core::SecurityContext,
        core::ServiceSpec, core::Toleration, core::TopologySpreadConstraint, core::Volume,
        core::VolumeMount, meta::Condition, meta::LabelSelector,
    );
    let shapes = generator
        .take_definitions(false)
        .into_iter()
        .map(|(name, schema)| {
            let mut shape = shape(&schema);
            // A description marks the types that are looked for.
            if recognisable.contains(&name) {
                shape["description"] = schema["description"].clone();
            }
            (name, shape)
        });
    assert_table("shapes.json", shapes.collect());
}
