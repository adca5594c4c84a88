//! Replays the recorded cases and our witnesses, on whichever Kubernetes version is running.

use serde_json::Value;

use crate::common::{body, cases, changes, immutable, in_group, recorded};
use crate::replay;
use crate::server::{self, CRDS};

/// Where the server and crdgen, set to its version, differ in a verdict or in what is stored.
fn disagreements(cases: &[Value]) -> Vec<String> {
    let target = server::target();
    let differs = |(case, reply): &(&Value, server::Reply)| {
        let is_stored = reply.is_ok() && case.get("object").is_some();
        reply.is_ok() != cases::refusals(case, target).is_empty()
            || is_stored && body(&reply.body) != body(&cases::validate(case, target).stored)
    };
    let replies = cases.iter().zip(replay::replies(cases));
    let describe = |(case, reply): (&Value, server::Reply)| {
        format!("{}: {} {:.300}", case["id"], reply.code, reply.message())
    };
    replies.filter(differs).map(describe).collect()
}

#[test]
fn the_server_admits_the_crds_that_lint_does() {
    assert_eq!(disagreements(&recorded("admission")), [""; 0]);
}

#[test]
fn the_server_treats_objects_as_validate_does() {
    let mut cases = recorded("objects");
    cases.retain(|case| case["depends_on_go"] != true);
    assert_eq!(disagreements(&cases), [""; 0]);
}

#[test]
fn what_differs_between_versions_is_as_on_this_server() {
    assert_eq!(disagreements(&recorded("versions")), [""; 0]);
}

#[test]
fn immutable_refuses_a_change_and_nothing_else() {
    let cases = immutable::cases();
    for (case, reply) in cases.iter().zip(replay::replies(&cases)) {
        assert_eq!(reply.is_ok(), case["accepted"], "{reply:?}");
        assert!(reply.is_ok() || reply.message().contains("is immutable"));
    }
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
                let mut reply = server::dry_run(
                    &server::collection(&place, server::version_of(&witness)),
                    &server::moved(&witness, crd),
                );
                reply.body["apiVersion"].take();
                reply.is_ok().then(|| body(&reply.body))
            });
            assert!(before.is_some() && before != after, "{witness}");
        }
    }
}
