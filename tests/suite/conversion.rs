//! Declared conversions: what they do to objects, and the faults that `lint` finds in them.

use std::collections::BTreeMap;

use crdgen::{Conversion, Options, Registry, Webhook, conversion, marker};
use kube::CustomResource;
use kube::core::conversion::ConversionReview;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::manual::{blocks, read};
use crate::common::{Sandbox, stream};
use crate::{assert_has, findings, only_finding};

const KEPT: &str = "example.com/kept-values";

/// Declares a module with a `Queue` of this version, whose spec has these fields.
macro_rules! queue {
    ($module:ident $version:literal { $($field:tt)* }) => {
        mod $module {
            use super::*;
            #[derive(CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug)]
            #[kube(group = "example.com", version = $version, kind = "Queue", namespaced)]
            #[serde(rename_all = "camelCase")]
            pub(crate) struct QueueSpec { $($field)* }
        }
    };
}

types! {
    struct OldPort { name: String, number: u16 }
    struct NewPort {
        name: String,
        port: u16,
        #[serde(skip_serializing_if = "Option::is_none")]
        secure: Option<bool>,
    }
    struct Reference { name: String }
}

queue!(old "v1alpha1" {
    broker: String,
    #[schemars(range(max = 1000))]
    ttl_seconds: u16,
    #[schemars(length(max = 8), transform = marker::ListMapKeys(&["name"]))]
    ports: Vec<OldPort>,
    pools: BTreeMap<String, u8>,
});
queue!(new "v1" {
    broker_ref: Reference,
    #[schemars(range(max = 1_000_000))]
    ttl_millis: u32,
    #[schemars(length(max = 8), transform = marker::ListMapKeys(&["name"]))]
    endpoints: Vec<NewPort>,
    pools: BTreeMap<String, u8>,
});
queue!(long "v1alpha1" { #[schemars(length(max = 253))] host: String });
queue!(short "v1" { #[schemars(length(max = 63))] host: String });
queue!(alike "v1" { /** Only the description differs. */ #[schemars(length(max = 253))] host: String });
queue!(noted "v1" { #[schemars(length(max = 253))] host: String, note: Option<String> });
queue!(sized "v1" { #[schemars(length(max = 253))] host: String, size: u8 });
queue!(signed "v1alpha1" { size: i32 });
queue!(unsigned "v1" { size: u8 });

fn hooked() -> Options {
    Options::new()
        .storage()
        .conversion(Webhook::url("https://example.com/convert"))
}

fn to_millis(seconds: u16) -> u32 {
    u32::from(seconds) * 1000
}

fn to_seconds(millis: u32) -> Option<u16> {
    (millis / 1000).try_into().ok()
}

fn without_ttl() -> Conversion {
    conversion!(old::Queue => new::Queue)
        .moved(".spec.broker", ".spec.brokerRef.name")
        .moved(".spec.ports", ".spec.endpoints")
        .moved(".spec.ports[name].number", ".spec.endpoints[name].port")
        .added(".spec.endpoints[name].secure")
}

fn queues() -> Conversion {
    without_ttl().mapped(".spec.ttlSeconds", ".spec.ttlMillis", to_millis, to_seconds)
}

fn registry(conversion: Conversion) -> Registry {
    crdgen::registry![old::Queue, new::Queue => hooked()].conversion(conversion)
}

fn object(version: &str, spec: Value) -> Value {
    json!({"apiVersion": format!("example.com/{version}"), "kind": "Queue", "metadata": {"name": "a"}, "spec": spec})
}

fn rich() -> Value {
    let endpoints = json!([{"name": "a", "port": 1, "secure": true}, {"name": "b", "port": 2, "secure": false}]);
    object(
        "v1",
        json!({"brokerRef": {"name": "main"}, "ttlMillis": 1500, "endpoints": endpoints, "pools": {}}),
    )
}

fn review(objects: &[Value], to: &str) -> Value {
    let request =
        json!({"uid": "u", "desiredAPIVersion": format!("example.com/{to}"), "objects": objects});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview", "request": request})
}

fn told(registry: &Registry) -> String {
    Vec::from_iter(registry.findings().iter().map(ToString::to_string)).join("\n")
}

/// A registry for each rule about conversions.
pub(crate) fn registry_raising(rule: &str) -> Option<Registry> {
    let between = || Conversion::between("example.com", "Queue", "v1alpha1", "v1");
    Some(match rule {
        "incomplete-conversion" => registry(without_ttl()),
        "lossy-conversion" => {
            crdgen::registry![long::Queue, short::Queue => hooked()].conversion(between())
        }
        "large-kept-values" => crdgen::registry![long::Queue, noted::Queue => hooked()]
            .conversion(between().added(".spec.note")),
        _ => return None,
    })
}

#[test]
fn a_complete_conversion_is_clean_and_gives_back_the_original() {
    assert_eq!(told(&registry(queues())), "");
    let old = queues().convert(rich(), "v1alpha1").unwrap();
    let ports = json!([{"name": "a", "number": 1}, {"name": "b", "number": 2}]);
    assert_eq!(
        old["spec"],
        json!({"broker": "main", "ttlSeconds": 1, "ports": ports, "pools": {}})
    );
    assert_eq!(queues().convert(old, "example.com/v1").unwrap(), rich());
}

#[test]
fn the_annotation_keeps_its_format() {
    let old = queues().convert(rich(), "v1alpha1").unwrap();
    let kept: Value =
        serde_json::from_str(old["metadata"]["annotations"][KEPT].as_str().unwrap()).unwrap();
    let secure = |value| json!({"fields": {"secure": {"value": value}}});
    let spec = json!({
        "endpoints": {"items": {"\"a\"": secure(true), "\"b\"": secure(false)}},
        "ttlMillis": {"computed": 1000, "value": 1500},
    });
    assert_eq!(kept, json!({"v1": {"fields": {"spec": {"fields": spec}}}}));
}

#[test]
fn a_kept_value_follows_its_item_and_yields_to_an_edit() {
    let mut old = queues().convert(rich(), "v1alpha1").unwrap();
    old["spec"]["ports"] = json!([{"name": "c", "number": 3}, {"name": "b", "number": 9}]);
    old["spec"]["ttlSeconds"] = json!(5);
    let new = queues().convert(old, "v1").unwrap();
    assert_eq!(
        new["spec"]["endpoints"],
        json!([{"name": "c", "port": 3}, {"name": "b", "port": 9, "secure": false}])
    );
    assert_eq!(new["spec"]["ttlMillis"], 5000);
    assert_eq!(new["metadata"], json!({"name": "a"}));
}

#[test]
fn steps_reach_into_maps_and_unkeyed_lists_and_chains_compose() {
    let between = |old, new| Conversion::between("example.com", "Queue", old, new);
    let chain = between("v1", "v2")
        .moved(".spec.pools{}", ".spec.pools{}.size")
        .removed(".spec.rules[].note")
        .and(
            between("v2", "v3")
                .removed(".spec.pools")
                .moved(".spec.rules", ".spec.checks"),
        );
    let rules = json!([{"on": 1, "note": "first"}, {"on": 2, "note": "second"}]);
    let first = object("v1", json!({"pools": {"a.b": 1}, "rules": rules}));
    let second = chain.convert(first.clone(), "v2").unwrap();
    assert_eq!(second["spec"]["pools"], json!({"a.b": {"size": 1}}));
    let mut third = chain.convert(first.clone(), "v3").unwrap();
    assert_eq!(third["spec"], json!({"checks": [{"on": 1}, {"on": 2}]}));
    assert_eq!(chain.convert(third.clone(), "v1").unwrap(), first);
    third["spec"]["checks"] = json!([{"on": 2}]);
    assert_eq!(
        chain.convert(third, "v1").unwrap()["spec"]["rules"],
        json!([rules[1]])
    );
}

#[test]
fn partial_objects_and_nulls_come_back_as_they_were() {
    let specs = [
        json!(null),
        json!({}),
        json!({"brokerRef": {}}),
        json!({"brokerRef": null, "ttlMillis": null, "endpoints": [null, {}]}),
    ];
    for spec in specs {
        let old = queues()
            .convert(object("v1", spec.clone()), "v1alpha1")
            .unwrap();
        assert_eq!(old["spec"].get("brokerRef"), None);
        assert_eq!(queues().convert(old, "v1").unwrap(), object("v1", spec));
    }
    let bare = |version| json!({"apiVersion": version, "kind": "Queue", "metadata": {"annotations": null}, "status": null});
    assert_eq!(
        queues()
            .convert(bare("example.com/v1"), "v1alpha1")
            .unwrap(),
        bare("example.com/v1alpha1")
    );
}

#[test]
fn a_review_from_kube_with_mixed_versions_is_answered_in_order() {
    let old = object("v1alpha1", json!({"broker": "other"}));
    let request: ConversionReview = serde_json::from_value(review(&[old, rich()], "v1")).unwrap();
    let answer = queues().review(&request);
    let converted = [
        object("v1", json!({"brokerRef": {"name": "other"}})),
        rich(),
    ];
    assert_eq!(
        answer["response"],
        json!({"uid": "u", "result": {"status": "Success"}, "convertedObjects": converted})
    );
    assert!(
        serde_json::from_value::<ConversionReview>(answer)
            .unwrap()
            .response
            .is_some()
    );
}

#[test]
fn a_bad_object_gives_a_failure_that_names_the_field() {
    let failure = |conversion: Conversion, review: Value| {
        let result = conversion.review(&review)["response"]["result"].take();
        assert_eq!(result["status"], "Failure");
        result["message"].as_str().unwrap().to_owned()
    };
    let of_spec = |spec| review(&[object("v1alpha1", spec)], "v1");
    assert_has(
        &failure(queues(), of_spec(json!({"ttlSeconds": "soon"}))),
        &["Queue a", ".spec.ttlSeconds: invalid type"],
    );
    assert_has(
        &failure(queues(), of_spec(json!({"ports": [7]}))),
        &[".spec.ports[0]: expected an object"],
    );
    let panics = without_ttl().mapped(
        ".spec.ttlSeconds",
        ".spec.ttlMillis",
        |_: u16| -> u32 { panic!("no") },
        to_seconds,
    );
    assert_has(
        &failure(panics, of_spec(json!({"ttlSeconds": 1}))),
        &[".spec.ttlSeconds: the function panicked: no"],
    );
    let mut damaged = rich();
    damaged["metadata"]["annotations"] = json!({KEPT: "{"});
    assert_has(
        &failure(queues(), review(&[damaged], "v1alpha1")),
        &[KEPT, "damaged"],
    );
    assert_has(
        &failure(queues(), review(&[rich()], "v9")),
        &["to `example.com/v9`"],
    );
    assert_has(
        &failure(queues(), review(&[json!(1)], "v1")),
        &[".request.objects[0]"],
    );
    assert_has(&failure(queues(), json!([])), &["desiredAPIVersion"]);
}

#[test]
fn versions_that_nothing_converts_are_an_error_that_shows_an_object_and_can_be_allowed() {
    let stored = || Options::new().storage();
    let narrower = || crdgen::registry![long::Queue, short::Queue => stored()];
    let host = format!("\"host\":\"{}\"", "a".repeat(64));
    assert_has(
        &only_finding(&narrower()),
        &["error[lossy-versions]", ".spec.host", &host],
    );
    assert_has(
        &only_finding(&crdgen::registry![signed::Queue, unsigned::Queue => stored()]),
        &["error[lossy-versions]", "invalid in v1"],
    );
    assert_has(
        &only_finding(&crdgen::registry![long::Queue, noted::Queue => stored()]),
        &["error[lossy-versions]", ".spec.note", "smallest object"],
    );
    assert_eq!(
        findings(&crdgen::registry![long::Queue, sized::Queue => stored()]),
        ["lossy-versions .spec.size"]
    );
    assert_eq!(
        told(&crdgen::registry![long::Queue, alike::Queue => stored()]),
        ""
    );
    assert_eq!(
        told(&crdgen::registry![long::Queue, short::Queue => hooked()]),
        ""
    );
    assert!(narrower().build().is_err());
    assert!(narrower().allow("lossy-versions").build().is_ok());
}

#[test]
fn a_forgotten_field_is_an_error_whose_help_shows_the_step() {
    assert_has(
        &told(&registry(without_ttl())),
        &[
            "error[incomplete-conversion]",
            r#".added(".spec.ttlMillis")"#,
            r#".moved(".spec.ttlSeconds", ".spec.ttlMillis")"#,
        ],
    );
}

#[test]
fn a_lossy_function_is_an_error_unless_it_is_declared() {
    let rounds = |seconds: u16| to_millis(seconds / 60 * 60);
    let (old, new) = (".spec.ttlSeconds", ".spec.ttlMillis");
    assert_has(
        &only_finding(&registry(
            without_ttl().mapped(old, new, rounds, to_seconds),
        )),
        &["error[lossy-conversion]", old, "both directions"],
    );
    assert_eq!(
        told(&registry(
            without_ttl().approximated(old, new, rounds, to_seconds)
        )),
        ""
    );
}

#[test]
fn a_narrower_bound_needs_a_step() {
    let host = format!("\"host\":\"{}\"", "a".repeat(64));
    let unconverted = registry_raising("lossy-conversion").unwrap();
    assert_has(
        &only_finding(&unconverted),
        &["error[lossy-conversion]", &host, r#".mapped(".spec.host""#],
    );
    let cut = |host: String| String::from_iter(host.chars().take(63));
    let conversion = conversion!(long::Queue => short::Queue).mapped(
        ".spec.host",
        ".spec.host",
        cut,
        |host: String| host,
    );
    assert_eq!(
        told(&crdgen::registry![long::Queue, short::Queue => hooked()].conversion(conversion)),
        ""
    );
}

#[test]
fn a_new_required_field_needs_a_value() {
    let with = |conversion| {
        crdgen::registry![long::Queue, sized::Queue => hooked()].conversion(conversion)
    };
    let start = || conversion!(long::Queue => sized::Queue);
    assert_has(
        &only_finding(&with(start().added(".spec.size"))),
        &[r#".added_with(".spec.size""#],
    );
    assert_eq!(told(&with(start().added_with(".spec.size", 1))), "");
}

#[test]
fn an_unbounded_kept_value_is_a_warning() {
    let registry = registry_raising("large-kept-values").unwrap();
    assert_has(
        &only_finding(&registry),
        &["warning[large-kept-values]", "`.spec.note` of v1"],
    );
}

#[test]
fn mistakes_in_a_declaration_are_errors() {
    let has = |conversion, part| {
        assert_has(
            &told(&registry(conversion)),
            &["error[incomplete-conversion]", part],
        )
    };
    has(queues().removed(".spec.pols"), "did you mean `pools`?");
    has(queues().removed("spec"), "is not a path");
    has(queues().removed(".metadata.name"), "cannot change");
    has(queues().removed(".spec.broker"), "two steps name");
    has(
        queues().removed(".spec.ports[id].name"),
        "write `.spec.ports[name].name`",
    );
    has(queues().and(queues()), "already connected");
    has(
        conversion!(old::Queue => new::Queue).added(".spec.endpoints[].secure"),
        "write `.spec.endpoints[name].secure`",
    );
    let unhooked = crdgen::registry![old::Queue, new::Queue => Options::new().storage()];
    assert_has(&told(&unhooked.conversion(queues())), &["no webhook"]);
}

#[test]
fn an_authors_own_converter_gets_the_same_checks() {
    let own = |function: fn(Value, &str) -> Result<Value, String>| {
        told(&registry(conversion!(new::Queue, function)))
    };
    fn sound(object: Value, to: &str) -> Result<Value, String> {
        queues()
            .convert(object, to)
            .map_err(|error| error.to_string())
    }
    assert_eq!(own(sound), "");
    let needs_spec = own(|object, to| {
        object.get("spec").ok_or("missing field `spec`")?;
        sound(object, to)
    });
    assert_has(
        &needs_spec,
        &[
            "error[lossy-conversion]",
            "partial object",
            "missing field `spec`",
        ],
    );
    let forgets = own(|object, to| {
        let mut converted = sound(object, to)?;
        if let Some(pools) = converted.pointer_mut("/spec/pools") {
            *pools = json!({});
        }
        Ok(converted)
    });
    assert_has(&forgets, &[".spec.pools", "does not come back"]);
    let ignores_edits = own(|mut object, to| {
        if let Some(saved) = object["metadata"]["annotations"]["saved"].as_str() {
            return Ok(serde_json::from_str(saved).unwrap());
        }
        let saved = object.to_string();
        object = sound(object, to)?;
        object["metadata"]["annotations"]["saved"] = saved.into();
        Ok(object)
    });
    assert_has(&ignores_edits, &["is set to", "does not come back"]);
}

#[test]
fn an_authors_own_converter_cannot_rename_an_object() {
    let renames = |_: Value, _: &str| {
        Ok::<_, String>(json!({"metadata": {"name": "b", "labels": {"a": "b"}}}))
    };
    let converted = conversion!(new::Queue, renames)
        .convert(rich(), "v1alpha1")
        .unwrap();
    assert_eq!(
        converted["metadata"],
        json!({"name": "a", "labels": {"a": "b"}})
    );
    assert_eq!(converted["apiVersion"], "example.com/v1alpha1");
}

fn backup(version: &str, more: Value) -> Value {
    let mut backup = object(version, more);
    backup["kind"] = json!("Backup");
    backup["spec"]["schedule"] = json!("0 3 * * *");
    backup["spec"]["claimName"] = json!("data");
    backup
}

#[test]
fn convert_changes_the_registered_kinds_and_answers_a_review() {
    let old = backup("v1alpha1", json!({"bucket": "b"}));
    let new = backup(
        "v1",
        json!({"target": {"type": "S3", "bucket": "b"}, "keep": 7}),
    );
    let other = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}});
    let example = Sandbox::of_example().file("all.json", stream([&old, &other]));
    let yaml = example
        .run(&["convert", "all.json", "--to", "v1"])
        .exits(0)
        .stdout;
    let same = example
        .pipe(&["convert", "-", "--to=v1", "-o=json"], &yaml)
        .exits(0);
    assert_eq!(same.json()["items"], json!([new, other]));
    assert_has(
        &example
            .run(&["convert", "all.json", "--to=v2"])
            .exits(2)
            .stderr,
        &["example.com/v1alpha1", "nothing to convert"],
    );

    let bad = backup("v1alpha1", json!({"bucket": 1}));
    let refused = example
        .pipe(&["convert", "-", "--to=v1"], bad.to_string())
        .exits(2);
    assert_has(&refused.stderr, &[".spec.bucket"]);
    let answer = |object| {
        example.pipe(
            &["convert", "--review"],
            review(&[object], "v1").to_string(),
        )
    };
    assert_eq!(
        answer(old).exits(0).json()["response"]["convertedObjects"],
        json!([new])
    );
    assert_eq!(
        answer(bad).exits(1).json()["response"]["result"]["status"],
        "Failure"
    );
}

#[test]
fn validate_and_diff_convert_the_stored_objects() {
    let old = backup("v1alpha1", json!({"bucket": "b"}));
    let mut new = backup("v1", json!({"target": {"type": "S3", "bucket": "b"}}));
    let example = Sandbox::of_example().file("old.json", old.to_string());
    let update = |new: &Value| {
        example.pipe(
            &["validate", "-", "--old=old.json", "-o=json"],
            new.to_string(),
        )
    };
    assert_eq!(
        update(&new).exits(0).json()["objects"][0]["findings"],
        json!([])
    );
    new["spec"]["claimName"] = json!("other");
    assert_has(&update(&new).exits(1).stdout, &[".spec.claimName"]);

    let mut damaged = old.clone();
    damaged["metadata"]["annotations"] = json!({KEPT: "{"});
    assert_has(
        &example
            .pipe(&["validate", "-"], damaged.to_string())
            .exits(1)
            .stdout,
        &["conversion-failed"],
    );

    let mut released = example.run(&["emit", "-o=json"]).exits(0).json();
    let mut first = released["spec"]["versions"][1].take();
    first["storage"] = json!(true);
    released["spec"]["versions"] = json!([first]);
    released["spec"]
        .as_object_mut()
        .unwrap()
        .remove("conversion");
    let example = example.file("released.json", released.to_string());
    let diff = |object: &Value| {
        example
            .pipe(
                &["diff", "released.json", "--objects=-", "-o=json"],
                object.to_string(),
            )
            .stdout
    };
    assert_has(&diff(&damaged), &["conversion-failed"]);
    let sound = diff(&old);
    assert!(
        sound.contains("unaffected")
            && !sound.contains("conversion-failed")
            && !sound.contains("next-write"),
        "{sound}"
    );
}

#[test]
fn the_example_is_clean_and_the_manual_quotes_it() {
    let report = Sandbox::of_example()
        .run(&["lint", "-o=json"])
        .exits(0)
        .json();
    assert_eq!(report["findings"], json!([]));
    let source = ["conversion", "main", "webhook"]
        .map(|name| read(&format!("examples/operator/{name}.rs")))
        .concat();
    let quoted = blocks("docs/versions.md", "rust").concat();
    assert!(quoted.contains("conversion!"));
    for line in quoted.lines() {
        assert!(source.contains(line.trim()), "the example lacks {line:?}");
    }
}

#[test]
fn samples_are_valid_varied_and_seeded() {
    let registry = registry(queues());
    let samples = |seed| {
        Vec::from_iter(
            registry
                .samples::<new::Queue>(seed, 20)
                .unwrap()
                .iter()
                .map(|queue| json!(queue)),
        )
    };
    let (first, crds) = (samples(1), registry.build().unwrap());
    assert_eq!(first.len(), 20);
    assert!(first.iter().all(|queue| crds.validate(queue).is_accepted()));
    assert!(
        first
            .iter()
            .any(|queue| queue["spec"]["endpoints"][0].is_object())
    );
    assert_eq!(first, samples(1));
    assert_ne!(first, samples(2));
    assert_has(
        &registry
            .samples::<long::Queue>(1, 1)
            .unwrap_err()
            .to_string(),
        &["lacks", "long::Queue"],
    );
}

#[test]
fn a_patch_gets_the_servers_verdict() {
    use crdgen::Patch::{Json, Merge};
    let crd = Sandbox::of_example().run(&["emit"]).exits(0).stdout;
    let crds = crdgen::Crds::parse("backups", &crd).unwrap();
    let old = backup("v1", json!({"target": {"type": "S3", "bucket": "b"}}));
    let errors = |verdict: crdgen::Verdict| {
        Vec::from_iter(
            verdict
                .errors()
                .map(|one| format!("{} {}", one.rule(), one.path())),
        )
    };
    let patch = |patch| crds.validate_patch(&patch, &old);
    let status = |patch| crds.validate_status_patch(&patch, &old);
    assert_eq!(
        patch(Merge(json!({"spec": {"keep": 3}}))).stored().unwrap()["spec"]["keep"],
        3
    );
    assert_eq!(
        errors(patch(Merge(json!({"spec": {"schedule": null}})))),
        ["required .spec.schedule"]
    );
    assert_eq!(
        errors(patch(Json(
            json!([{"op": "add", "path": "/spec/keep", "value": 0}])
        ))),
        ["minimum .spec.keep"]
    );
    let time = "2030-01-01T00:00:00Z";
    assert!(status(Merge(json!({"status": {"lastSuccess": time}}))).is_accepted());
    assert_eq!(
        errors(status(Merge(json!({"status": {"last_success": time}})))),
        ["unknown-field .status.last_success"]
    );
    assert_eq!(
        errors(status(Json(
            json!([{"op": "add", "path": "/status/lastSuccess", "value": time}])
        ))),
        ["invalid-patch ."]
    );
}
