//! The bundled APIs.

use crdgen::apis::helm::{AppCondition, AppConditionStatus, AppConditionType, AppStatus};
use crdgen::apis::{self, giantswarm, rainbond};
use fastrand::Rng;
use kube::core::DynamicObject;
use serde_json::{Value, json};

use crate::common::{body, bundled, root_schema, validated};

#[test]
fn the_bundled_apis_have_no_findings() {
    assert_eq!(crate::findings(&apis::registry()), [""; 0]);
}

#[test]
fn every_field_that_a_schema_has_survives_its_rust_type() {
    for kind in bundled::all() {
        let full = kind.object(1.0, &mut Rng::with_seed(1));
        let rewritten =
            (kind.rewrite)(&full).unwrap_or_else(|error| panic!("{}: {error}", kind.kind()));
        assert!(
            body(&rewritten) == body(&full),
            "{} loses something",
            kind.kind()
        );
    }
}

#[test]
fn objects_as_go_writes_them_are_read_and_accepted() {
    for kind in bundled::all() {
        let rewritten = (kind.rewrite)(&kind.from_go).unwrap();
        assert!(
            validated(&kind.crd, &[kind.from_go.clone(), rewritten])
                .iter()
                .all(Option::is_some),
            "{}",
            kind.kind()
        );
    }
}

#[test]
fn every_field_has_a_description() {
    fn check(schema: &Value, path: &str) {
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            assert!(
                field.get("description").is_some() || name == "metadata",
                "{path}.{name}"
            );
            check(field, &format!("{path}.{name}"));
        }
        ["items", "additionalProperties"]
            .iter()
            .filter_map(|key| schema.get(key))
            .for_each(|inner| check(inner, path));
    }
    bundled::all()
        .iter()
        .for_each(|kind| check(root_schema(&kind.crd), kind.kind()));
}

#[test]
fn a_package_needs_no_spec() {
    let package = json!({"apiVersion": "rainbond.io/v1alpha1", "kind": "RainbondPackage", "metadata": {"name": "a"}});
    assert_eq!(
        json!(serde_json::from_value::<rainbond::RainbondPackage>(package.clone()).unwrap()),
        package
    );
}

#[test]
fn the_kvm_config_crd_can_be_looked_up() {
    assert_eq!(
        giantswarm::kvm_config_crd()
            .unwrap()
            .spec
            .names
            .categories
            .unwrap(),
        ["giantswarm", "kvm"]
    );
}

#[test]
fn a_helm_status_goes_to_a_map_and_comes_back_from_an_untyped_object() {
    let object = |status| {
        serde_json::from_value::<DynamicObject>(json!({"metadata": {}, "status": status})).unwrap()
    };
    let mut status = AppStatus::default();
    status.set_condition(AppCondition::new(
        AppConditionType::Deployed,
        AppConditionStatus::True,
    ));
    assert_eq!(
        AppStatus::status_for(&object(json!(status.to_map().unwrap()))),
        status
    );
    assert!(
        status
            .remove_condition(AppConditionType::Deployed)
            .condition(AppConditionType::Deployed)
            .is_none()
    );

    let malformed = object(json!({"conditions": 1}));
    assert_eq!(AppStatus::status_for(&malformed), AppStatus::default());
    assert!(AppStatus::try_status_for(&malformed).is_err());
    assert_eq!(
        AppStatus::try_status_for(&object(Value::Null)).unwrap(),
        AppStatus::default()
    );
}
