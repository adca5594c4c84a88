//! Every kind of change has an edit that raises it, and the common harmless ones are proved so.

use crdgen_engine::diff::ChangeKind;
use crdgen_engine::model::Keyword;
use serde_json::{Value, json};

use crate::common::{changes, widgets};
use crate::diff::{fields, verdicts};

const VERSION: &str = "/spec/versions/0";
const SPEC: &str = "/spec/versions/0/schema/openAPIV3Schema/properties/spec";

/// `crd` with these members at `pointer`. A null removes one.
fn with(crd: &Value, pointer: &str, members: Value) -> Value {
    let mut crd = crd.clone();
    let object = crd.pointer_mut(pointer).unwrap().as_object_mut().unwrap();
    object.extend(members.as_object().unwrap().clone());
    object.retain(|_, value| !value.is_null());
    crd
}

fn rules(rules: &[&str]) -> Value {
    json!({"x-kubernetes-validations": Vec::from_iter(rules.iter().map(|rule| json!({"rule": rule})))})
}

/// Two revisions that differ in this way, and the severity of that.
fn example(kind: ChangeKind) -> (Value, Value, &'static str) {
    use ChangeKind as Kind;
    let base = fields(json!({
        "size": {"type": "integer"},
        "name": {"type": "string"},
        "tags": {"type": "array", "items": {"type": "string"}},
    }));
    let adding =
        |pointer: &str, members, severity| (base.clone(), with(&base, pointer, members), severity);
    let removing =
        |pointer: &str, members, severity| (with(&base, pointer, members), base.clone(), severity);
    let [size, name, tags] =
        ["size", "name", "tags"].map(|field| format!("{SPEC}/properties/{field}"));
    let mut second = base["spec"]["versions"][0].clone();
    second["name"] = json!("v2");
    second["storage"] = json!(false);
    let versions = json!({"versions": [base["spec"]["versions"][0], second]});
    let two = with(&base, "/spec", versions.clone());
    let stored_in_v2 = with(&two, VERSION, json!({"storage": false}));
    let stored_in_v2 = with(&stored_in_v2, "/spec/versions/1", json!({"storage": true}));
    let mut other = with(&base, "/spec/names", json!({"plural": "others"}));
    other["metadata"]["name"] = json!("others.example.com");
    let scale = json!({"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.size"});
    let webhook =
        json!({"clientConfig": {"url": "https://example.com"}, "conversionReviewVersions": ["v1"]});
    let worded =
        |message| json!({"x-kubernetes-validations": [{"rule": "self > 0", "message": message}]});
    let changing =
        |old, new, severity| (with(&base, &size, old), with(&base, &size, new), severity);
    let open = json!({"x-kubernetes-preserve-unknown-fields": true});
    match kind {
        Kind::BoundChanged => adding(&size, json!({"maximum": 5}), "breaking"),
        Kind::CategoriesChanged => {
            removing("/spec/names", json!({"categories": ["all"]}), "breaking")
        }
        Kind::ColumnsChanged => {
            let column = json!({"name": "Size", "type": "integer", "jsonPath": ".spec.size"});
            adding(
                VERSION,
                json!({"additionalPrinterColumns": [column]}),
                "compatible",
            )
        }
        Kind::ConversionChanged => adding(
            "/spec",
            json!({"conversion": {"strategy": "Webhook", "webhook": webhook}}),
            "review",
        ),
        Kind::CrdAdded => (base, other, "compatible"),
        Kind::CrdRefused => adding(&size, json!({"default": "text"}), "breaking"),
        Kind::CrdRemoved => (base, other, "breaking"),
        Kind::CrdTooLarge => adding(
            &size,
            json!({"description": "a".repeat(300 << 10)}),
            "review",
        ),
        Kind::DefaultTripsRule => {
            let immutable = with(&base, SPEC, rules(&["self == oldSelf"]));
            let set = json!({"type": "array", "items": {"type": "number"}, "x-kubernetes-list-type": "set", "default": [1]});
            let new = with(
                &immutable,
                &format!("{SPEC}/properties"),
                json!({"set": set}),
            );
            (immutable, new, "breaking")
        }
        Kind::NameClash => adding("/spec/names", json!({"shortNames": ["widget"]}), "review"),
        Kind::StricterVersion => {
            let new = with(&two, &size.replace('0', "1"), json!({"maximum": 5}));
            (base, new, "review")
        }
        Kind::DefaultChanged => changing(json!({"default": 1}), json!({"default": 2}), "breaking"),
        Kind::DeprecationChanged => adding(VERSION, json!({"deprecated": true}), "compatible"),
        Kind::DescriptionChanged => adding(&size, json!({"description": "New."}), "compatible"),
        Kind::EmbeddedResourceChanged => adding(
            SPEC,
            json!({"x-kubernetes-embedded-resource": true}),
            "breaking",
        ),
        Kind::EnumChanged => adding(&name, json!({"enum": ["a"]}), "breaking"),
        Kind::FieldAdded => (fields(json!({})), base, "compatible"),
        Kind::FieldRemoved => (base, fields(json!({})), "breaking"),
        Kind::FormatChanged => adding(&name, json!({"format": "date"}), "breaking"),
        Kind::JunctorChanged => {
            adding(SPEC, json!({"anyOf": [{"required": ["size"]}]}), "breaking")
        }
        Kind::ListTypeChanged => {
            adding(&tags, json!({"x-kubernetes-list-type": "set"}), "breaking")
        }
        Kind::MapTypeChanged => {
            adding(SPEC, json!({"x-kubernetes-map-type": "atomic"}), "breaking")
        }
        Kind::MetadataChanged => adding("/metadata", json!({"labels": {"a": "b"}}), "compatible"),
        Kind::NameChanged => adding("/spec/names", json!({"singular": "gizmo"}), "breaking"),
        Kind::NullableChanged => removing(&size, json!({"nullable": true}), "breaking"),
        Kind::PatternChanged => adding(&name, json!({"pattern": "^a"}), "breaking"),
        Kind::RequiredAdded => adding(SPEC, json!({"required": ["size"]}), "breaking"),
        Kind::RequiredRemoved => removing(SPEC, json!({"required": ["size"]}), "compatible"),
        Kind::RuleAdded => adding(&size, rules(&["self > 0"]), "breaking"),
        Kind::RuleChanged => changing(rules(&["self > 0"]), rules(&["self > 1"]), "breaking"),
        Kind::RuleMessageChanged => changing(worded("old"), worded("new"), "compatible"),
        Kind::RuleRemoved => removing(&size, rules(&["self > 0"]), "compatible"),
        Kind::ScaleChanged => removing(
            VERSION,
            json!({"subresources": {"scale": scale}}),
            "breaking",
        ),
        Kind::ScopeChanged => adding("/spec", json!({"scope": "Cluster"}), "breaking"),
        Kind::SelectableFieldsChanged => removing(
            VERSION,
            json!({"selectableFields": [{"jsonPath": ".spec.name"}]}),
            "breaking",
        ),
        Kind::ShortNamesChanged => {
            removing("/spec/names", json!({"shortNames": ["w"]}), "breaking")
        }
        Kind::StatusChanged => {
            removing(VERSION, json!({"subresources": {"status": {}}}), "breaking")
        }
        Kind::StorageChanged => (two, stored_in_v2, "compatible"),
        Kind::StorageLosesData => {
            let without_size = |crd| {
                with(
                    crd,
                    &format!("{}/properties", SPEC.replace('0', "1")),
                    json!({"size": null}),
                )
            };
            (without_size(&two), without_size(&stored_in_v2), "breaking")
        }
        Kind::TypeChanged => adding(&size, json!({"type": "string"}), "breaking"),
        Kind::Unclassified => adding("/spec", json!({"preserveUnknownFields": true}), "review"),
        Kind::UnknownFieldsChanged => removing(SPEC, open, "breaking"),
        Kind::VersionAdded => adding("/spec", versions, "compatible"),
        Kind::VersionRemoved => removing("/spec", versions, "breaking"),
        Kind::VersionServedChanged => (
            two.clone(),
            with(&two, "/spec/versions/1", json!({"served": false})),
            "breaking",
        ),
    }
}

#[test]
fn every_kind_of_change_has_an_edit_that_raises_it() {
    let is_missed = |kind: &&ChangeKind| {
        let (old, new, severity) = example(**kind);
        let is_it =
            |change: &Value| change["rule"] == kind.as_str() && change["severity"] == severity;
        !changes(&old, &new).iter().any(is_it)
    };
    assert_eq!(
        Vec::from_iter(ChangeKind::ALL.iter().filter(is_missed)),
        [&ChangeKind::Unclassified; 0]
    );
}

#[test]
fn a_rule_that_every_old_object_meets_is_proved_compatible_and_its_near_miss_is_not() {
    let text = json!({"type": "string", "maxLength": 9});
    let old = fields(json!({
        "a": text,
        "mode": {"type": "string", "enum": ["A", "B"]},
        "tls": {"type": "object", "properties": {"key": text}},
    }));
    let old = with(&old, SPEC, json!({"required": ["mode"]}));
    let new = fields(json!({
        "a": text,
        "b": text,
        "mode": {"type": "string", "enum": ["A", "B", "C"]},
        "tls": {"type": "object", "properties": {"key": text, "ca": text}},
    }));
    let worst = |before: &[&str], after| {
        let [old, new] = [
            with(&old, SPEC, rules(before)),
            with(&new, SPEC, rules(&[after])),
        ];
        changes(&old, &new)[0]["severity"].clone()
    };
    let cases: [(&[&str], _, _); 5] = [
        (
            &["self.a in ['x', 'y']"],
            "self.a in ['x', 'y', 'z']",
            "self.a in ['x', 'z', 'w']",
        ),
        (
            &["self.a != 'x'"],
            "!has(self.a) || self.a != 'x'",
            "!has(self.a) || self.a == 'y'",
        ),
        (
            &[],
            "has(self.mode) || has(self.b)",
            "has(self.a) || has(self.b)",
        ),
        (
            &[],
            "self.mode != 'C' || has(self.b)",
            "self.mode != 'B' || has(self.b)",
        ),
        (
            &[],
            "!has(self.tls) || !has(self.tls.ca) || has(self.a)",
            "!has(self.tls) || !has(self.tls.key) || has(self.a)",
        ),
    ];
    for (before, harmless, harmful) in cases {
        assert_eq!(worst(before, harmless), "compatible", "{harmless}");
        assert_eq!(worst(before, harmful), "breaking", "{harmful}");
    }
}

#[test]
fn topology_below_an_atomic_parent_and_anything_in_a_list_without_items_is_no_change() {
    let list =
        |most: u8, item: Value| widgets(json!({"type": "array", "maxItems": most, "items": item}));
    let map = |map_type| json!({"type": "object", "x-kubernetes-map-type": map_type});
    assert_eq!(
        verdicts(&list(3, map("granular")), &list(3, map("atomic"))),
        [""; 0]
    );
    assert_eq!(
        verdicts(
            &list(0, map("granular")),
            &list(0, json!({"type": "string"}))
        ),
        [""; 0]
    );
    assert_eq!(
        verdicts(&widgets(map("granular")), &widgets(map("atomic"))),
        ["breaking map-type-changed .spec"]
    );
}

#[test]
fn a_changed_rule_shows_all_that_differs() {
    let rule = |letter: &str| format!("self != '{}'", letter.repeat(300));
    let [old, new] = ["x", "y"].map(|letter| {
        with(
            &widgets(json!({"type": "string"})),
            SPEC,
            rules(&[&rule(letter)]),
        )
    });
    let message = changes(&old, &new)[0]["message"].to_string();
    crate::assert_has(&message, &[&rule("x"), &rule("y")]);
}
