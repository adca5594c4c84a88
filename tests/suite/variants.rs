//! A variant of an enum takes its own fields and no others, and says which field is at fault.

use crdgen::marker::{self, Addition};
use crdgen::{Registry, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::types::registry;
use crate::common::widget;
use crate::spec;

types! {
    #[serde(tag = "type")]
    enum Storage { Ephemeral { limit: Option<String> }, Persistent { #[serde(alias = "Size")] size: String }, Shared }
    struct Spec { storage: Storage }
}

fn verdict(registry: &Registry, spec: Value) -> Verdict {
    registry.build().unwrap().validate(&widget(spec))
}

fn errors(registry: &Registry, storage: Value) -> Vec<String> {
    let verdict = verdict(registry, json!({"storage": storage}));
    Vec::from_iter(
        verdict
            .errors()
            .map(|error| format!("{}: {}", error.path(), error.message())),
    )
}

#[test]
fn the_message_names_the_field_that_is_missing_or_of_another_variant() {
    types! {
        #[serde(tag = "type")]
        enum Storage { Ephemeral { limit: Option<String> }, Persistent { size: String }, Shared }
        struct Spec { storage: Storage }
    }
    let registry = registry::<Spec>();
    assert_eq!(registry.findings(), []);
    assert_eq!(
        errors(&registry, json!({"type": "Persistent"})),
        [".spec.storage.size: size is required when type is Persistent"]
    );
    assert_eq!(
        errors(&registry, json!({"type": "Ephemeral", "size": "100Gi"})),
        [".spec.storage.size: size is not allowed when type is Ephemeral or Shared"]
    );
    // Rust wrote this null for the earlier variant, and a merge patch has left it there.
    assert_eq!(
        errors(
            &registry,
            json!({"type": "Persistent", "size": "1Gi", "limit": null})
        ),
        [""; 0]
    );
}

#[test]
fn a_field_of_another_variant_is_refused_under_its_alias_and_without_rules() {
    for registry in [
        registry::<Spec>(),
        registry::<Spec>().without(&[Addition::ImpliedRules]),
    ] {
        assert_eq!(
            errors(&registry, json!({"type": "Persistent", "Size": "1Gi"})),
            [""; 0]
        );
        for refused in [
            json!({"type": "Shared", "size": "1Gi"}),
            json!({"type": "Shared", "Size": "1Gi"}),
            json!({"type": "Persistent"}),
        ] {
            assert_ne!(errors(&registry, refused), [""; 0]);
        }
    }
}

#[test]
fn the_addition_can_be_left_out_everywhere_or_below_a_field() {
    let below = spec!(#[schemars(transform = marker::Without(&[Addition::VariantFields]))] storage: Storage);
    for registry in [
        registry::<Spec>().without(&[Addition::VariantFields]),
        below,
    ] {
        assert_eq!(
            errors(&registry, json!({"type": "Ephemeral", "size": "100Gi"})),
            [""; 0]
        );
        assert_eq!(
            spec(&registry)["properties"]["storage"]["x-kubernetes-validations"],
            Value::Null
        );
    }
}

#[test]
fn an_untagged_variant_refuses_only_the_fields_that_serde_ignores() {
    types! {
        #[serde(untagged)]
        enum Source { Git { url: String }, Image { image: String } }
        #[serde(tag = "type")]
        enum Probe { Http { name: Option<String>, path: String }, Tcp }
        struct Named { name: String, #[serde(flatten)] probe: Probe }
    }
    let sources = registry::<Source>();
    assert!(verdict(&sources, json!({"image": "i"})).is_accepted());
    assert!(!verdict(&sources, json!({"url": "u", "image": "i"})).is_accepted());
    let named = registry::<Named>();
    let stored = verdict(&named, json!({"type": "Tcp", "name": "n"}));
    assert!(stored.is_accepted(), "{}", spec(&named));
}

#[test]
fn the_status_keeps_the_fields_that_a_merge_patch_leaves_behind() {
    types! {
        #[serde(tag = "type")]
        enum Phase { Ready, Failed { reason: String } }
        struct Status { storage: Storage, phase: Phase }
    }
    #[derive(kube::CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug)]
    #[kube(
        group = "example.com",
        version = "v1",
        kind = "Widget",
        status = "Status",
        schema = "disabled",
        derive = "JsonSchema"
    )]
    struct WidgetSpec {}
    let crds = crdgen::registry![Widget].build().unwrap();
    let (old, mut new) = (widget(json!({})), widget(json!({})));
    new["status"] = json!({"storage": {"type": "Ephemeral", "size": "100Gi"}, "phase": {"type": "Ready", "reason": "old"}});
    let verdict = crds.validate_status(&new, &old);
    assert_eq!(verdict.stored().unwrap()["status"], new["status"]);
}
