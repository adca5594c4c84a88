//! Finds Kubernetes' own types in a CRD from a manifest, which has lost their names.

use std::sync::LazyLock;

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::model::{Crd, Keyword, Schema};

struct Known {
    name: String,
    /// With every type below it inlined.
    schema: Value,
}

/// Types that operators embed, and whose fields no other type has by chance.
static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| {
    vec![
        known::<core::Affinity>(),
        known::<core::Container>(),
        known::<core::EnvFromSource>(),
        known::<core::EnvVar>(),
        known::<core::EphemeralContainer>(),
        known::<core::EphemeralVolumeSource>(),
        known::<core::Lifecycle>(),
        known::<core::NodeAffinity>(),
        known::<core::PersistentVolumeClaimSpec>(),
        known::<core::PersistentVolumeClaimStatus>(),
        known::<core::PodDNSConfig>(),
        known::<core::PodSecurityContext>(),
        known::<core::PodSpec>(),
        known::<core::PodTemplateSpec>(),
        known::<core::Probe>(),
        known::<core::ProjectedVolumeSource>(),
        known::<core::ResourceRequirements>(),
        known::<core::SecurityContext>(),
        known::<core::ServiceSpec>(),
        known::<core::Toleration>(),
        known::<core::TopologySpreadConstraint>(),
        known::<core::Volume>(),
        known::<core::VolumeMount>(),
        known::<meta::Condition>(),
        known::<meta::LabelSelector>(),
    ]
});

/// A type with fewer fields than this, at any depth, could be anyone's.
const FEWEST_FIELDS: usize = 3;

fn known<T: JsonSchema>() -> Known {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    Known {
        name: T::schema_name().into_owned(),
        schema: T::json_schema(&mut settings.into_generator()).to_value(),
    }
}

/// Names the nodes that have the shape of a known type, as if they came from Rust.
pub(crate) fn kubernetes_types(crd: &mut Crd) {
    let roots = crd.versions.iter_mut().flat_map(|v| &mut v.schema);
    for (_, top) in roots.flat_map(Schema::children_mut) {
        top.walk_mut(&mut |schema| {
            if let Some(known) = best_match(schema) {
                schema.origin.type_name = Some(known.name.clone());
                let description = known.schema["description"].as_str();
                schema.origin.type_doc = description.map(str::to_owned);
            }
        });
    }
}

/// A CRD built with an older Kubernetes lacks the newest fields, so two thirds of them will do.
fn best_match(schema: &Schema) -> Option<&'static Known> {
    let found = schema.properties.len();
    if found == 0 {
        return None;
    }
    let fields = |known: &Known| {
        known.schema["properties"]
            .as_object()
            .map_or(0, |p| p.len())
    };
    KNOWN
        .iter()
        .filter(|known| found <= fields(known) && found * 3 >= fields(known) * 2)
        .filter(|known| shared_fields(schema, &known.schema) >= Some(FEWEST_FIELDS))
        .min_by_key(|known| fields(known))
}

/// How many fields `schema` has at any depth, if `known` has them all with the same types.
fn shared_fields(schema: &Schema, known: &Value) -> Option<usize> {
    if let (Some(ty), Some(known)) = (schema.ty, known["type"].as_str())
        && ty.as_str() != known
    {
        return None;
    }
    let mut count = 0;
    for (name, field) in &schema.properties {
        // A link would hide the author's own rules.
        let known = known["properties"]
            .get(name)
            .filter(|_| field.rules.is_empty())?;
        count += 1 + shared_fields(field, known)?;
    }
    if let Some(items) = &schema.items {
        count += shared_fields(items, known.get("items")?)?;
    }
    Some(count)
}
