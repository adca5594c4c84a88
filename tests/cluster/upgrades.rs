//! Random upgrades of a CRD that has objects. The server must do what `diff` said it would.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::common::random::{Random, rounds};
use crate::common::{Sandbox, body, in_group, keeps};
use crate::replay::side_by_side;
use crate::server;

const OBJECTS: usize = 10;

#[test]
fn an_upgrade_does_to_stored_objects_what_diff_foretold() {
    let seeds = Vec::from_iter(0..80 * rounds());
    let (mut seen, mut wrong) = (BTreeMap::<_, usize>::new(), Vec::new());
    for (seed, outcomes) in seeds
        .iter()
        .zip(side_by_side(&seeds, |&seed| upgrade(seed)))
    {
        for Outcome {
            foretold,
            observed,
            object,
        } in outcomes
        {
            if foretold != observed {
                wrong.push(format!("seed {seed}: {foretold}, but {observed}: {object}"));
            }
            *seen.entry(observed).or_default() += 1;
        }
    }
    println!("{seen:?}");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    for verdict in [
        "unaffected",
        "changed",
        "loses-data",
        "invalid",
        "unserved",
        "taken",
    ] {
        assert!(
            seen.keys().any(|seen| seen.starts_with(verdict)),
            "no {verdict} in {seen:?}"
        );
    }
}

struct Outcome {
    foretold: String,
    observed: String,
    object: Value,
}

fn upgrade(seed: u64) -> Vec<Outcome> {
    let mut random = Random::new(seed);
    let [old, mut new] = random
        .upgrade()
        .map(|crd| in_group(crd, &format!("upgrade{seed}.example.com")));
    if seed % 20 == 19 {
        serve_only_a_new_version(&mut new);
    }
    let strict = without_ratcheting(&new, seed);
    server::install(&old);
    server::install(&strict);
    let sent = Vec::from_iter((0..OBJECTS).map(|nth| random.object(&old, &format!("n{nth}"))));
    let created = side_by_side(&sent, |object| create_anew(&old, object));
    let stored = Vec::from_iter(
        side_by_side(&sent, |object| store(&old, object))
            .into_iter()
            .flatten(),
    );

    let export = json!({"apiVersion": "v1", "kind": "List", "items": stored});
    let sandbox = Sandbox::new()
        .file("old", old.to_string())
        .file("new", new.to_string())
        .file("objects", export.to_string());
    let version = format!("--kubernetes={}", server::target());
    let report = sandbox
        .run(&[
            "diff",
            "old",
            "new",
            "--objects=objects",
            &version,
            "-o=json",
        ])
        .json();
    server::upgrade(&new);

    let foretold = report["objects"].as_array().unwrap();
    assert_eq!(foretold.len(), stored.len());
    let mut outcomes =
        Vec::from_iter(
            stored
                .iter()
                .zip(foretold)
                .map(|(object, foretold)| Outcome {
                    foretold: describe(visible_verdict(foretold), foretold["updatable"] == true),
                    observed: fate(object, &new, &strict),
                    object: object.clone(),
                }),
        );
    let mut changes = report["changes"].as_array().unwrap().iter();
    if changes.all(|change| change["severity"] == "compatible") {
        for (object, was) in sent.into_iter().zip(created) {
            let Some(was) = was else { continue };
            let is_kept = create_anew(&new, &object).is_some_and(|is| keeps(&was, &is));
            let observed = if is_kept { "taken" } else { "not taken" }.to_owned();
            outcomes.push(Outcome {
                foretold: "taken".to_owned(),
                observed,
                object,
            });
        }
    }
    for crd in [&new, &strict] {
        server::request("DELETE", &server::crd_path(crd), None).ok();
    }
    outcomes
}

/// A risk to a later write is not to be seen in the object, which only reads as before or not.
fn visible_verdict(object: &Value) -> &str {
    let mut findings = object["findings"].as_array().unwrap().iter();
    match object["verdict"].as_str().unwrap() {
        "at-risk" if findings.any(|finding| finding["rule"] == "value-changed") => "changed",
        "at-risk" => "unaffected",
        verdict => verdict,
    }
}

/// Random edits seldom come to this.
fn serve_only_a_new_version(crd: &mut Value) {
    let versions = crd["spec"]["versions"].as_array_mut().unwrap();
    let mut added = versions[0].clone();
    for version in versions.iter_mut() {
        version["served"] = json!(false);
    }
    (added["name"], added["served"], added["storage"]) = (json!("v9"), json!(true), json!(false));
    versions.push(added);
}

/// A twin of the CRD in which a create checks all of an object, its status too.
fn without_ratcheting(crd: &Value, seed: u64) -> Value {
    let mut twin = in_group(crd.clone(), &format!("strict{seed}.example.com"));
    for version in twin["spec"]["versions"].as_array_mut().unwrap() {
        version["subresources"]
            .as_object_mut()
            .map(|all| all.remove("status"));
    }
    twin
}

fn path(crd: &Value, object: &Value) -> String {
    let collection = server::collection(crd, server::version_of(object));
    format!(
        "{collection}/{}",
        object["metadata"]["name"].as_str().unwrap()
    )
}

/// What a create of the object under an unused name would store.
fn create_anew(crd: &Value, object: &Value) -> Option<Value> {
    let mut copy = server::moved(object, crd);
    copy["metadata"] = json!({"name": "unused"});
    let reply = server::dry_run(&server::collection(crd, server::version_of(object)), &copy);
    reply.is_ok().then(|| body(&reply.body))
}

/// Creates the object, with its status if that is valid, and gives it as a client gets it.
fn store(crd: &Value, object: &Value) -> Option<Value> {
    let created = server::create(&server::collection(crd, server::version_of(object)), object);
    let mut created = created.is_ok().then_some(created.body)?;
    created["status"] = object["status"].clone();
    server::replace(&format!("{}/status", path(crd, object)), &created);
    let stored = server::get(&path(crd, object)).ok();
    // Defaults can make an object invalid under its own CRD, and then no upgrade is to blame.
    create_anew(crd, &stored).map(|_| stored)
}

fn fate(before: &Value, crd: &Value, strict: &Value) -> String {
    let read = server::get(&path(crd, before));
    if read.code == 404 {
        return describe("unserved", false);
    }
    let mut touched = read.ok();
    touched["metadata"]["labels"] = json!({"touched": "yes"});
    let update = server::replace(&format!("{}?dryRun=All", path(crd, before)), &touched);
    let (before, after) = (
        body(before),
        body(if update.is_ok() {
            &update.body
        } else {
            &touched
        }),
    );
    let verdict = match create_anew(strict, &touched) {
        None => "invalid",
        Some(_) if before == after => "unaffected",
        Some(_) if has_every_field(&before, &after) => "changed",
        Some(_) => "loses-data",
    };
    describe(verdict, update.is_ok())
}

fn describe(verdict: &str, is_updatable: bool) -> String {
    format!("{verdict}{}", if is_updatable { "" } else { " and stuck" })
}

fn has_every_field(before: &Value, after: &Value) -> bool {
    match before {
        Value::Object(members) => (members.iter())
            .all(|(name, was)| after.get(name).is_some_and(|is| has_every_field(was, is))),
        Value::Array(items) => {
            (items.iter().enumerate()).all(|(nth, was)| has_every_field(was, &after[nth]))
        }
        _ => true,
    }
}
