//! Puts cases to the server: a CRD, and perhaps a create, an update or a write to `/status`.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use serde_json::{Value, json};

use crate::common::in_group;
use crate::server::{self, CRDS, Reply};

/// A new kind's first writes wait two seconds, so many cases are under way at once.
const AT_ONCE: usize = 40;

/// For each case, the refusal of its CRD, or else the reply to its write. The CRDs are removed.
pub(crate) fn replies(cases: &[Value]) -> Vec<Reply> {
    side_by_side(cases, reply)
}

pub(crate) fn side_by_side<C: Sync, R: Send>(cases: &[C], run: impl Fn(&C) -> R + Sync) -> Vec<R> {
    let together = |cases: &[C]| {
        thread::scope(|scope| {
            let started = Vec::from_iter(cases.iter().map(|case| scope.spawn(|| run(case))));
            Vec::from_iter(started.into_iter().map(|case| case.join().unwrap()))
        })
    };
    cases.chunks(AT_ONCE).flat_map(together).collect()
}

fn reply(case: &Value) -> Reply {
    static GROUPS: AtomicUsize = AtomicUsize::new(0);
    let admitted = server::dry_run(CRDS, &case["crd"]);
    let Some(object) = case.get("object").filter(|_| admitted.is_ok()) else {
        return admitted;
    };
    // Cases may share a group.
    let group = format!("case{}.example.com", GROUPS.fetch_add(1, Ordering::Relaxed));
    let crd = in_group(case["crd"].clone(), &group);
    let collection = server::collection(&crd, server::version_of(object));
    let sent = server::moved(object, &crd);
    let mut reply = match case.get("old") {
        Some(old) => {
            let stored = store_unchecked(&crd, &server::moved(old, &crd));
            update(&collection, &stored, sent, case["subresource"].as_str())
        }
        None => {
            server::install(&crd);
            server::dry_run(&collection, &sent)
        }
    };
    server::request("DELETE", &server::crd_path(&crd), None).ok();
    if reply.is_ok() {
        reply.body["apiVersion"] = object["apiVersion"].clone();
    }
    reply
}

/// Stores an object that need not be valid, and then puts the CRD in force.
fn store_unchecked(crd: &Value, object: &Value) -> Value {
    let anything = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let mut open = crd.clone();
    for version in open["spec"]["versions"].as_array_mut().unwrap() {
        *version = json!({
            "name": version["name"],
            "served": version["served"],
            "storage": version["storage"],
            "schema": {"openAPIV3Schema": anything},
        });
    }
    server::install(&open);
    let collection = server::collection(crd, server::version_of(object));
    let stored = server::create(&collection, object).ok();
    server::upgrade(crd);
    stored
}

fn update(collection: &str, stored: &Value, mut object: Value, subresource: Option<&str>) -> Reply {
    let metadata = &stored["metadata"];
    object["metadata"]["resourceVersion"] = metadata["resourceVersion"].clone();
    let parts = [Some(collection), metadata["name"].as_str(), subresource];
    let path = parts.into_iter().flatten().collect::<Vec<_>>().join("/");
    server::replace(&format!("{path}?dryRun=All"), &object)
}
