//! Replays the recorded verdicts and our witnesses, so that a new Kubernetes shows what changed.

use serde_json::{Value, json};

use crate::common::{body, changes, in_group, recorded};
use crate::server::{self, CRDS};

fn version(object: &Value) -> &str {
    let api_version = object["apiVersion"].as_str().unwrap();
    api_version.rsplit('/').next().unwrap()
}

/// Where the CRD keeps objects of this one's version.
fn collection(crd: &Value, object: &Value) -> String {
    server::collection(crd, version(object))
}

fn moved(object: &Value, crd: &Value) -> Value {
    let version = version(object);
    let mut object = object.clone();
    object["apiVersion"] = json!(format!(
        "{}/{version}",
        crd["spec"]["group"].as_str().unwrap()
    ));
    object
}

#[test]
fn the_server_still_admits_the_same_crds() {
    let differs = |case: &Value| server::dry_run(CRDS, &case["crd"]).is_ok() != case["accepted"];
    let changed: Vec<_> = recorded("admission")
        .into_iter()
        .filter(differs)
        .map(|mut case| case["id"].take())
        .collect();
    assert_eq!(changed, [""; 0]);
}

#[test]
fn the_server_still_gives_the_same_verdicts_on_creates() {
    let mut cases = recorded("objects");
    cases.retain(|case| case.get("old").is_none());
    let mut crds: Vec<_> = cases.iter().map(|case| &case["crd"]).collect();
    crds.sort_by_key(|crd| crd["metadata"]["name"].as_str());
    crds.dedup();
    crds.iter()
        .for_each(|crd| drop(server::create(CRDS, crd).ok()));
    let differs = |case: &&Value| {
        server::served(&case["crd"]);
        let reply = server::dry_run(&collection(&case["crd"], &case["object"]), &case["object"]);
        reply.is_ok() != case["accepted"]
            || reply.is_ok() && body(&reply.body) != body(&case["stored"])
    };
    assert_eq!(
        cases
            .iter()
            .filter(differs)
            .map(|case| case["id"].as_str().unwrap())
            .collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn every_witness_holds_on_the_server() {
    let mut claims = Vec::new();
    for case in recorded("compat")
        .iter()
        .filter(|case| case["family"] != "conversion")
    {
        let witnesses: Vec<_> = changes(&case["old"], &case["new"])
            .iter()
            .map(|change| change["witness"].clone())
            .filter(Value::is_object)
            .collect();
        if !witnesses.is_empty() {
            let id = case["id"].as_str().unwrap();
            let sides = ["old", "new"]
                .map(|side| in_group(case[side].clone(), &format!("{side}.{id}.example.com")));
            sides
                .iter()
                .for_each(|crd| drop(server::create(CRDS, crd).ok()));
            claims.push((sides, witnesses));
        }
    }
    assert!(claims.len() > 40);
    for (sides, witnesses) in claims {
        for witness in witnesses {
            let [before, after] = sides.each_ref().map(|crd| {
                server::served(crd);
                // The old CRD's plural, as its clients would use it.
                let mut place = crd.clone();
                place["spec"]["names"] = sides[0]["spec"]["names"].clone();
                let mut reply =
                    server::dry_run(&collection(&place, &witness), &moved(&witness, crd));
                reply.body["apiVersion"].take();
                reply.is_ok().then(|| body(&reply.body))
            });
            assert!(before.is_some() && before != after, "{witness}");
        }
    }
}
