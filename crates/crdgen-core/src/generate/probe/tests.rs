use std::net::SocketAddr;

use crdgen_engine::model::{Crd, Schema};
use crdgen_engine::validate::check_value;
use crdgen_engine::{Target, Targets};
use k8s_openapi::api::core::v1::{ContainerPort, PodSpec, Secret};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::JSON;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{FieldsV1, MicroTime, Time};
use k8s_openapi::apimachinery::pkg::runtime::RawExtension;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::readable::PARSED_STRINGS;
use super::scalars::{ODD_INTEGERS, ODD_NUMBERS, ODD_STRINGS, ODD_TIMES};
use super::{AllowedRepairs, probe, round_trip};
use crate::generate::lower::{Lowering, SchemarsOutput, lower};

#[derive(Serialize, Deserialize, JsonSchema)]
struct Resource<T> {
    spec: T,
}

fn lowered<T: JsonSchema>() -> Schema {
    let source = SchemarsOutput::new("Resource", Resource::<T>::json_schema);
    lower(&source, false, &Lowering::default(), Targets::default()).schema
}

/// The repaired schema of a spec, and each warning as `rule path`.
fn probed<T: JsonSchema + Serialize + DeserializeOwned>() -> (Schema, Vec<String>) {
    let (names, version) = (json!({"kind": "Widget"}), json!({"name": "v1"}));
    let spec = json!({"group": "example.com", "names": names, "versions": [version]});
    let mut crd = Crd::decode(&json!({"spec": spec})).value;
    crd.versions[0].schema = Some(lowered::<T>());
    let every_addition = AllowedRepairs::Adding(&|_, _| true);
    let warnings = probe(
        &mut crd,
        round_trip::<Resource<T>>,
        every_addition,
        Target::default(),
    );
    let told = warnings
        .iter()
        .map(|warning| format!("{} {}", warning.rule(), warning.path()));
    let root = crd.versions[0].schema.as_ref().unwrap();
    (root.properties["spec"].clone(), told.collect())
}

#[test]
fn what_the_author_requires_stays_required() {
    fn free_form(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[schemars(required)]
        #[serde(skip_serializing_if = "Option::is_none")]
        by_attribute: Option<String>,
        #[schemars(transform = crate::marker::Required, schema_with = "free_form")]
        by_marker: Option<Value>,
        #[schemars(schema_with = "free_form")]
        by_accident: Option<Value>,
    }
    assert_eq!(probed::<Spec>().0.required, ["by_attribute", "by_marker"]);
}

#[test]
fn one_unreadable_field_hides_no_other() {
    fn never<'de, D: serde::Deserializer<'de>>(_: D) -> Result<String, D::Error> {
        Err(serde::de::Error::custom("never"))
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(tag = "type")]
    enum Peer {
        At { from: SocketAddr, to: SocketAddr },
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[serde(deserialize_with = "never")]
        a: String,
        list: Vec<SocketAddr>,
        peer: Option<Peer>,
    }
    let paths = [
        ".spec.a",
        ".spec.list[]",
        ".spec.peer.from",
        ".spec.peer.to",
    ];
    assert_eq!(
        probed::<Spec>().1,
        paths.map(|path| format!("loose-schema {path}"))
    );
}

/// Puts each odd value into a `T` with `place`. Gives how many the server stores, all of which
/// serde must read, and write again so that the server stores them.
fn stored_odd_values<T: JsonSchema + Serialize + DeserializeOwned>(
    place: fn(Value) -> Value,
) -> usize {
    let root = lowered::<T>();
    let store = |value: &Value| check_value(&root.properties["spec"], value, Target::default());
    let edges = [
        "9999-12-30T22:00:00.999999999Z",
        "9999-12-30T22:00:01Z",
        "9999-12-29T23:59:59-23:59",
        "9998-12-31T23:59:59-23:59",
        "0001-01-01T00:00:00Z",
        "aGk",
        "aGl=",
    ];
    let strings = [&ODD_STRINGS[..], &ODD_TIMES, &PARSED_STRINGS, &edges].concat();
    let odd = (strings.into_iter().map(Value::from))
        .chain(ODD_INTEGERS.map(Value::from))
        .chain(ODD_NUMBERS.map(Value::from))
        .chain([json!(i64::MAX), json!(true), json!({}), json!({"a": [1]})]);
    let stored = odd.filter_map(|value| store(&place(value)).stored().cloned());
    let check = |stored: &Value| {
        let name = std::any::type_name::<T>();
        let read: T = serde_json::from_value(stored.clone())
            .unwrap_or_else(|error| panic!("{name} of {stored}: {error}"));
        assert!(
            store(&json!(read)).is_accepted(),
            "{name} writes {}",
            json!(read)
        );
    };
    stored.inspect(check).count()
}

/// The probe does not enter Kubernetes' own types, so their scalars meet its odd values here.
#[test]
fn kubernetes_scalars_read_every_odd_value_that_the_server_stores() {
    let itself = |value| value;
    let counts = [
        stored_odd_values::<Time>(itself),
        stored_odd_values::<MicroTime>(itself),
        stored_odd_values::<Quantity>(itself),
        stored_odd_values::<IntOrString>(itself),
        stored_odd_values::<RawExtension>(itself),
        stored_odd_values::<FieldsV1>(itself),
        stored_odd_values::<JSON>(itself),
        stored_odd_values::<ContainerPort>(|int32| json!({"containerPort": int32})),
        stored_odd_values::<PodSpec>(
            |int64| json!({"containers": [], "activeDeadlineSeconds": int64}),
        ),
        stored_odd_values::<Secret>(
            |bytes| json!({"apiVersion": "v1", "kind": "Secret", "metadata": {}, "data": {"a": bytes}}),
        ),
    ];
    assert!(counts.iter().all(|&count| count > 1), "{counts:?}");
}
