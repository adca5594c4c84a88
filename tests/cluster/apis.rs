//! The bundled APIs on a real server.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::common::bundled::{self, Bundled};
use crate::common::{Sandbox, body, objects, validated};
use crate::server::{self, kubectl};

pub(crate) const GENERATED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/generated");

/// Each kind and its collection, installed by plain client-side apply with no warning.
pub(crate) static KINDS: LazyLock<Vec<(Bundled, String)>> = LazyLock::new(|| {
    assert_eq!(
        kubectl(&["apply", "-f", &format!("{GENERATED}/crds")])
            .ok()
            .matches("created")
            .count(),
        5
    );
    let with_collection = |kind: Bundled| {
        let collection = server::served(&kind.crd);
        (kind, collection)
    };
    bundled::all().into_iter().map(with_collection).collect()
});

fn named(object: &Value, name: &str) -> Value {
    let mut object = object.clone();
    object["metadata"] = json!({"name": name});
    object
}

/// Creates the object, then writes its status, and gives what the server holds.
fn created(collection: &str, object: &Value, name: &str) -> Value {
    let mut stored = server::create(collection, &named(object, name)).ok();
    if let Some(status) = object.get("status") {
        stored["status"] = status.clone();
    }
    server::replace(&format!("{collection}/{name}/status"), &stored).ok()
}

#[test]
fn emit_prints_what_generate_wrote() {
    LazyLock::force(&KINDS);
    let applied = server::run(
        "kubectl",
        &["apply", "-f", "-"],
        &Sandbox::new().run(&["emit"]).stdout,
    )
    .ok();
    assert_eq!(applied.matches("unchanged").count(), 5, "{applied}");
}

#[test]
fn a_crd_from_the_cluster_does_not_differ_from_the_registry() {
    let names: Vec<_> = KINDS
        .iter()
        .map(|(kind, _)| kind.crd["metadata"]["name"].as_str().unwrap())
        .collect();
    let live = kubectl(&[&["get", "crd", "-o=yaml"], &names[..]].concat()).ok();
    Sandbox::new()
        .pipe(&["diff", "-", "--bundled"], live)
        .exits(0);
}

#[test]
fn a_fully_populated_value_comes_back_equal_by_create_and_by_apply() {
    for (kind, collection) in KINDS.iter() {
        let full = (kind.rewrite)(&kind.object(1.0, &mut Rng::with_seed(1))).unwrap();
        assert!(full["status"].is_object() && full["spec"].is_object());
        assert!(
            body(&created(collection, &full, "created")) == body(&full),
            "{}",
            kind.kind()
        );
        let (path, applied) = (format!("{collection}/applied"), named(&full, "applied"));
        server::apply(&path, &applied).ok();
        assert!(
            body(&server::apply(&format!("{path}/status"), &applied).ok()) == body(&full),
            "{}",
            kind.kind()
        );
    }
}

#[test]
fn an_object_as_go_writes_it_reads_the_same_after_a_trip() {
    for (kind, collection) in KINDS.iter() {
        let read = |object: &Value| body(&(kind.rewrite)(object).unwrap());
        assert_eq!(
            read(&created(collection, &kind.from_go, "from-go")),
            read(&kind.from_go)
        );
    }
}

#[test]
fn wrong_values_are_refused() {
    let cases = [
        (
            "Memcached",
            json!({"version": "1", "terminationPolicy": "Never"}),
            "Unsupported value",
        ),
        ("Memcached", json!({}), "spec.version: Required value"),
        (
            "Stack",
            json!({"services": [{"name": "a", "deploy": {"replicas": -1}}]}),
            "greater than or equal to 0",
        ),
    ];
    for (name, spec, complaint) in cases {
        let (kind, collection) = KINDS.iter().find(|(kind, _)| kind.kind() == name).unwrap();
        let message = server::dry_run(collection, &kind.identify(json!({"spec": spec}))).refused();
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn kubectl_shows_the_columns_and_knows_the_categories() {
    for (kind, collection) in KINDS
        .iter()
        .filter(|(kind, _)| ["Memcached", "KVMConfig"].contains(&kind.kind()))
    {
        server::create(collection, &named(&kind.from_go, "listed")).ok();
    }
    let shows = |name, part: &str| {
        server::wait_until(name, || {
            kubectl(&["get", name])
                .stdout
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .contains(part)
        })
    };
    shows("mc", "NAME VERSION STATUS AGE");
    shows("kvm", "listed");
}

#[test]
fn the_server_accepts_every_sample() {
    LazyLock::force(&KINDS);
    let created = kubectl(&[
        "create",
        "--dry-run=server",
        "-f",
        &format!("{GENERATED}/samples"),
    ])
    .ok();
    assert_eq!(created.lines().count(), 5);
}

/// `METHOD path` to its operation id and the content types that it takes.
fn operations(document: &Value) -> BTreeMap<String, (Value, Vec<String>)> {
    let mut operations = BTreeMap::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods
            .as_object()
            .unwrap()
            .iter()
            .filter(|(key, _)| *key != "parameters")
        {
            let patches = operation["requestBody"]["content"]
                .as_object()
                .filter(|_| method == "patch");
            operations.insert(
                format!("{method} {path}"),
                (
                    operation["operationId"].clone(),
                    patches
                        .into_iter()
                        .flat_map(|types| types.keys().cloned())
                        .collect(),
                ),
            );
        }
    }
    operations
}

#[test]
fn our_openapi_has_the_servers_paths_methods_and_operation_ids() {
    let mut scaled = crate::common::in_group(
        crate::common::widgets(json!({"type": "string"})),
        "open-api.example.com",
    );
    scaled["spec"]["scope"] = json!("Cluster");
    scaled["spec"]["versions"][0]["subresources"] =
        json!({"scale": {"specReplicasPath": ".spec.a", "statusReplicasPath": ".status.a"}});
    server::install(&scaled);
    for crd in KINDS.iter().map(|(kind, _)| &kind.crd).chain([&scaled]) {
        let ours = Sandbox::new()
            .pipe(&["emit", "--crds=-", "--format=openapi"], crd.to_string())
            .json();
        let path = format!(
            "/openapi/v3/apis/{}",
            ours["info"]["title"].as_str().unwrap()
        );
        server::wait_until(&path, || server::get(&path).is_ok());
        assert_eq!(operations(&ours), operations(&server::get(&path).ok()));
    }
}

#[test]
fn validate_agrees_with_the_server_on_generated_objects() {
    for (kind, collection) in KINDS.iter() {
        let rng = &mut Rng::with_seed(2);
        let object = |round| {
            let object = kind.object(0.4, rng);
            named(
                &if round % 4 == 0 {
                    object
                } else {
                    kind.identify(objects::mutate(&object, rng))
                },
                "generated",
            )
        };
        let objects: Vec<_> = (0..120).map(object).collect();
        let ours = validated(&kind.crd, &objects);
        assert!(
            ours.iter().any(Option::is_some) && ours.iter().any(Option::is_none),
            "{}",
            kind.kind()
        );
        for (object, ours) in objects.iter().zip(ours) {
            let reply = server::dry_run(collection, object);
            assert_eq!(
                ours.as_ref().map(body),
                reply.is_ok().then(|| body(&reply.body)),
                "{object}: {}",
                reply.message()
            );
        }
    }
}
