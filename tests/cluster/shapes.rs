//! The promise on a real server.

use k8s_openapi::api::core::v1::PodSpec;
use serde_json::{Value, json};

use crate::common::{in_group, shapes, types};
use crate::server::{self, CRDS};

fn widget(crd: &Value, spec: &Value) -> Value {
    let api_version = format!("{}/v1", crd["spec"]["group"].as_str().unwrap());
    json!({"apiVersion": api_version, "kind": "Widget", "metadata": {"name": "a"}, "spec": spec})
}

fn apply(collection: &str, query: &str, object: &Value) -> server::Reply {
    server::request(
        "PATCH",
        &format!("{collection}/a?{query}"),
        Some(("application/apply-patch+yaml", object)),
    )
}

#[test]
fn what_serde_writes_is_kept_and_what_it_cannot_read_is_refused() {
    let shapes = shapes::all();
    let crds: Vec<_> = (shapes.iter().enumerate())
        .map(|(index, shape)| in_group(shape.crd.clone(), &format!("shape{index}.example.com")))
        .collect();
    crds.iter()
        .for_each(|crd| drop(server::create(CRDS, crd).ok()));
    for (shape, crd) in shapes.iter().zip(&crds) {
        let collection = server::served(crd);
        let spec = |mut reply: server::Reply| reply.is_ok().then(|| reply.body["spec"].take());
        shape.keeps_the_promise(12, |specs| {
            specs
                .iter()
                .map(|one| spec(server::dry_run(&collection, &widget(crd, one))))
                .collect()
        });
        shape.keeps_the_promise(6, |specs| {
            specs
                .iter()
                .map(|one| {
                    spec(apply(
                        &collection,
                        "fieldManager=a&dryRun=All",
                        &widget(crd, one),
                    ))
                })
                .collect()
        });
    }
}

#[test]
fn two_managers_can_share_containers() {
    let crd = in_group(
        types::only_crd(&types::registry::<PodSpec>()),
        "pods.example.com",
    );
    let collection = server::install(&crd);
    let own = |name| {
        apply(
            &collection,
            &format!("fieldManager={name}"),
            &widget(&crd, &json!({"containers": [{"name": name}]})),
        )
        .ok()
    };
    own("a");
    assert_eq!(
        own("b")["spec"]["containers"],
        json!([{"name": "a"}, {"name": "b"}])
    );
}
