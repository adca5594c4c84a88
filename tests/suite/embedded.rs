//! Markers on types that are someone else's.

use crdgen::marker::{
    At, DropFields, Immutable, KeepFields, MaxLength, OptionalFields, Required, Schemaless,
};
use k8s_openapi::api::core::v1::{Container, PodSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{assert_has, only_finding, spec};

#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "App")]
struct AppSpec {
    #[schemars(transform = KeepFields(&["affinity", "containers", "hostname", "nodeSelector"]))]
    #[schemars(transform = OptionalFields(&["containers"]))]
    #[schemars(transform = At("affinity", Schemaless))]
    #[schemars(transform = At("containers[]", DropFields(&["ports"])))]
    #[schemars(transform = At(".containers.image", MaxLength(9)), transform = At("containers[].image", Required))]
    #[schemars(transform = At("hostname", Immutable), transform = At("nodeSelector{}", MaxLength(5)))]
    pod: Option<PodSpec>,
    untouched: Container,
}

fn names(schema: &Value) -> Vec<&String> {
    schema["properties"].as_object().unwrap().keys().collect()
}

#[test]
fn markers_reach_into_an_embedded_type_and_leave_its_other_uses_alone() {
    for registry in [crdgen::registry![App], crdgen::registry![App].like_kube()] {
        let spec = spec(&registry);
        let (pod, untouched) = (&spec["properties"]["pod"], &spec["properties"]["untouched"]);
        let fields = &pod["properties"];
        let container = &fields["containers"]["items"];
        assert_eq!(
            names(pod),
            ["affinity", "containers", "hostname", "nodeSelector"]
        );
        assert_eq!(pod.get("required"), None);
        assert_eq!(fields["affinity"].get("properties"), None);
        assert_eq!(
            fields["affinity"]["x-kubernetes-preserve-unknown-fields"],
            true
        );
        assert_eq!(names(container).len() + 1, names(untouched).len());
        assert_eq!(container["properties"]["image"]["maxLength"], 9);
        assert!(
            container["required"]
                .as_array()
                .unwrap()
                .contains(&json!("image"))
        );
        assert_eq!(
            fields["nodeSelector"]["additionalProperties"]["maxLength"],
            5
        );
        assert_has(&fields["hostname"].to_string(), &["self == oldSelf"]);
        assert_has(
            &pod["x-kubernetes-validations"].to_string(),
            &["hostname is immutable once set"],
        );
        assert_eq!(untouched["properties"]["image"].get("maxLength"), None);
    }
}

#[test]
fn a_path_that_reaches_nothing_is_an_error_with_the_nearest_name() {
    for (registry, parts) in [
        (
            spec!(#[schemars(transform = At("containers[].imgae", MaxLength(1)))] a: PodSpec),
            [".spec.a.containers[]", "did you mean `image`"],
        ),
        (
            spec!(#[schemars(transform = DropFields(&["host_network"]))] a: PodSpec),
            ["unknown-marker-field", "`hostNetwork`"],
        ),
        (
            spec!(#[schemars(transform = At("hostname[]", MaxLength(1)))] a: PodSpec),
            ["goes on a list", "this is a string"],
        ),
        (
            spec!(#[schemars(transform = At("a..b", MaxLength(1)))] a: PodSpec),
            ["`a..b`", "not a path"],
        ),
        (
            spec!(#[schemars(transform = At("hostPID", MaxLength(1)))] a: PodSpec),
            [".spec.a.hostPID", "goes on a string"],
        ),
        (
            spec!(#[schemars(transform = KeepFields(&["name"]))] a: Vec<Container>),
            ["goes on a struct", "#[crd(items(..))]"],
        ),
    ] {
        assert_has(&only_finding(&registry), &parts);
    }
}

#[test]
fn a_field_that_serde_needs_or_always_writes_cannot_go_in_silence() {
    let needed =
        spec!(#[schemars(transform = OptionalFields(&["lastTransitionTime"]))] a: Condition);
    assert_has(
        &only_finding(&needed),
        &["error[needed-field]", "without `lastTransitionTime`"],
    );
    assert!(serde_json::from_value::<Condition>(json!({})).is_err());

    let written = spec!(#[schemars(transform = KeepFields(&["hostname"]))] a: PodSpec);
    assert_has(
        &only_finding(&written),
        &["warning[lost-value]", "always writes `containers`"],
    );
    let pod: PodSpec = serde_json::from_value(json!({})).unwrap();
    assert_eq!(json!(pod), json!({"containers": []}));
}
