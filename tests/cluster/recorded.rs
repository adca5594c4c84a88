//! Replays the recorded cases and our witnesses, on whichever Kubernetes version is running.

use crdgen::Target;
use serde_json::Value;

use crate::common::{assert_current, body, cases, changes_with, immutable, in_group, recorded};
use crate::replay;
use crate::server::{self, CRDS, Reply};

/// How the server and crdgen, set to its version, differ in a verdict or in what is stored.
fn disagreement(case: &Value, reply: &Reply, target: Target) -> Option<String> {
    let refusals = cases::refusals(case, target);
    let is_stored = reply.is_ok() && case.get("object").is_some();
    let differs = reply.is_ok() != refusals.is_empty()
        || is_stored && body(&reply.body) != body(&cases::validate(case, target).stored);
    let ours = refusals.first().map_or("", |error| error.message());
    let (id, theirs) = (&case["id"], reply.message());
    differs.then(|| format!("{id}: {} {theirs:.300}; crdgen: {ours:.300}", reply.code))
}

#[test]
fn the_server_and_crdgen_agree_on_every_recorded_case() {
    let target = server::target();
    let sets = replay::side_by_side(&cases::SETS, |set| {
        let cases = cases::replayed(set);
        let replies = replay::replies(&cases);
        (cases, replies)
    });
    let (mut count, mut unlike_1_34, mut wrong) = (0, String::new(), Vec::new());
    for (set, (cases, replies)) in cases::SETS.iter().zip(&sets) {
        for (case, reply) in cases.iter().zip(replies) {
            count += 1;
            wrong.extend(disagreement(case, reply, target));
            if reply.is_ok() != cases::is_accepted_by_1_34(case) {
                unlike_1_34 += &cases::verdict_line(set, case, reply.is_ok());
            }
        }
    }
    if target > Target::V1_34 {
        let release = server::release();
        let table = format!("# {release}, on {count} cases\n{unlike_1_34}");
        let remedy = format!("UPDATE_TABLES=1 make test-cluster KUBERNETES={target}");
        assert_current(&format!("tests/data/servers/{target}.tsv"), &table, &remedy);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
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
    let (mut claims, release) = (Vec::new(), server::release());
    for case in recorded("compat")
        .iter()
        .filter(|case| case["family"] != "conversion")
    {
        let witnesses: Vec<_> =
            changes_with(&case["old"], &case["new"], &["--kubernetes", &release])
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
