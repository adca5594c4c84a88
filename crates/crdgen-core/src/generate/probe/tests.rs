//! The probe does not enter Kubernetes' own types, so their scalars meet its odd values here.

use crdgen_engine::validate::check_value;
use crdgen_engine::{Target, Targets};
use k8s_openapi::api::core::v1::{ContainerPort, PodSpec, Secret};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::JSON;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{FieldsV1, MicroTime, Time};
use k8s_openapi::apimachinery::pkg::runtime::RawExtension;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::readable::PARSED_STRINGS;
use super::scalars::{ODD_INTEGERS, ODD_NUMBERS, ODD_STRINGS, ODD_TIMES};
use crate::generate::lower::{Lowering, SchemarsOutput, lower};

#[derive(JsonSchema)]
struct Resource<T> {
    #[allow(dead_code, reason = "only its schema is used")]
    spec: T,
}

/// Puts each odd value into a `T` with `place`. Gives how many the server stores, all of which
/// serde must read, and write again so that the server stores them.
fn stored_odd_values<T: JsonSchema + Serialize + DeserializeOwned>(
    place: fn(Value) -> Value,
) -> usize {
    let source = SchemarsOutput::new("Resource", Resource::<T>::json_schema);
    let root = lower(&source, false, &Lowering::default(), Targets::default()).schema;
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
