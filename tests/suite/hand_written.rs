//! Schemas that the author writes or edits by hand, in code that was written for kube.

use k8s_openapi::api::core::v1::Container;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use kube::CustomResource;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::common::types::registry;
use crate::probe::assert_exact;
use crate::spec;

#[test]
fn code_that_expects_types_in_place_works_as_it_does_with_kube() {
    #[derive(Serialize, Deserialize, PartialEq)]
    struct One<T>(Vec<T>);
    impl<T: JsonSchema> JsonSchema for One<T> {
        fn schema_name() -> std::borrow::Cow<'static, str> {
            "One".into()
        }

        fn json_schema(generator: &mut SchemaGenerator) -> Schema {
            json_schema!({"type": "array", "maxItems": 1, "items": generator.subschema_for::<T>()})
        }
    }
    fn shorten(schema: &mut Schema) {
        if let Some(name) = schema.pointer_mut("/properties/name") {
            name["maxLength"] = 3.into();
        }
    }
    fn shortened(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = generator.subschema_for::<Container>();
        schema.get_mut("properties").unwrap()["name"]["maxLength"] = 3.into();
        schema
    }
    #[derive(Serialize, Deserialize, JsonSchema, PartialEq)]
    struct Generic {
        sizes: One<Quantity>,
        names: One<String>,
    }
    types! {
        struct Transformed { #[schemars(transform = shorten)] sidecar: Option<Container> }
        struct Edited { #[schemars(schema_with = "shortened")] sidecar: Container }
    }
    assert_exact::<Generic>(
        json!([{"sizes": ["1Gi"], "names": ["a"]}]),
        json!([{"sizes": [], "names": [1]}]),
    );
    let [transformed, edited] = [registry::<Transformed>(), registry::<Edited>()]
        .map(|registry| spec(&registry)["properties"]["sidecar"].take());
    assert_eq!(
        [
            &transformed["properties"]["name"]["maxLength"],
            &edited["properties"]["name"]["maxLength"]
        ],
        [3, 3]
    );
    assert_eq!(
        transformed["properties"]["env"]["x-kubernetes-list-type"],
        "map"
    );
}

#[test]
fn a_hand_written_root_keeps_its_limit_on_the_name() {
    #[derive(CustomResource, Serialize, Deserialize, Clone, Debug)]
    #[kube(group = "example.com", version = "v1", kind = "Job", schema = "manual")]
    struct JobSpec {}
    impl JsonSchema for Job {
        fn schema_name() -> std::borrow::Cow<'static, str> {
            "Job".into()
        }

        fn json_schema(_: &mut SchemaGenerator) -> Schema {
            let metadata = json!({"type": "object", "properties": {"name": {"type": "string", "maxLength": 3}}});
            json_schema!({"type": "object", "required": ["spec"], "properties": {"metadata": metadata, "spec": {"type": "object"}}})
        }
    }
    let crds = crdgen::registry![Job].build().unwrap();
    assert!(crds.validate(&Job::new("abc", JobSpec {})).is_accepted());
    assert_eq!(
        crds.validate(&Job::new("abcd", JobSpec {})).findings()[0].rule(),
        "max-length"
    );
}
