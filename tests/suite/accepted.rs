//! An entry of `accepted` passes the change that was accepted, and nothing else.

use std::process::Command;

use serde_json::{Value, json};

use crate::assert_has;
use crate::change_report::{STORAGE_MOVE, stored_without};
use crate::common::{Sandbox, in_group};
use crate::diff::{between, fields};
use crate::release_gate::{at_most, gate, tightened};

const CONFIG: &str = ".crdgen.yaml";

fn size(schema: Value) -> Value {
    fields(json!({"size": schema}))
}

#[test]
fn an_accepted_type_change_hides_no_later_change_at_or_below_the_field() {
    let object = |a: Value| size(json!({"type": "object", "properties": {"a": a}}));
    let sandbox = between(
        &size(json!({"type": "string"})),
        &object(json!({"type": "integer"})),
    );
    sandbox.run(&gate(&["--accept=meant"])).exits(0);
    let reworded = object(json!({"type": "integer", "description": "A size."}));
    let sandbox = sandbox.file("new.json", reworded.to_string());
    assert_eq!(sandbox.run(&gate(&[])).exits(0).stderr, "");
    let bounded = object(json!({"type": "integer", "maximum": 3}));
    let sandbox = sandbox.file("new.json", bounded.to_string());
    assert_has(
        &sandbox.run(&gate(&[])).exits(1).stdout,
        &["[type-changed]", "matches no change"],
    );
}

/// Users keep these ids, so neither may ever change. The first is as an earlier release recorded it.
#[test]
fn a_type_change_that_an_earlier_release_recorded_still_matches_and_gets_a_stricter_id() {
    let (recorded, stricter) = ("3e7018d63adeed38", "df9b9d0a130681c2");
    let entry = |id| {
        format!(
            "accepted:\n  - crd: widgets.example.com\n    version: v1\n    path: .spec.size\n    rule: type-changed\n    change: the type changed from `number` to `integer`\n    id: {id}\n    reason: no fractions\n"
        )
    };
    let new = size(json!({"type": "integer", "minimum": 0}));
    let sandbox = between(&size(json!({"type": "number"})), &new).file(CONFIG, entry(recorded));
    let run = sandbox.run(&gate(&[])).exits(0);
    assert_has(&run.stdout, &["1 accepted"]);
    assert_has(&run.stderr, &["passes any later change", stricter]);
    let sandbox = sandbox.file(CONFIG, entry(stricter));
    assert_eq!(sandbox.run(&gate(&[])).exits(0).stderr, "");
}

#[test]
fn an_accepted_default_of_a_new_storage_version_hides_no_other_default() {
    let old = size(json!({"type": "integer"}));
    let stored_with = |default: u8| {
        let mut crd = old.clone();
        let mut storage =
            size(json!({"type": "integer", "default": default}))["spec"]["versions"][0].take();
        storage["name"] = json!("v2");
        crd["spec"]["versions"][0]["storage"] = json!(false);
        crd["spec"]["versions"]
            .as_array_mut()
            .unwrap()
            .push(storage);
        crd
    };
    let sandbox = between(&old, &stored_with(1));
    sandbox.run(&gate(&["--accept=meant"])).exits(0);
    sandbox.run(&gate(&[])).exits(0);
    let sandbox = sandbox.file("new.json", stored_with(2).to_string());
    assert_has(
        &sandbox.run(&gate(&[])).exits(1).stdout,
        &["[storage-loses-data]", "matches no change"],
    );
}

#[test]
fn the_alpha_policy_does_not_accept_the_removal_of_a_stable_crd_that_is_not_served() {
    let mut old = at_most(10);
    old["spec"]["versions"][0]["served"] = json!(false);
    let sandbox =
        between(&old, &in_group(at_most(10), "other.com")).file(CONFIG, "alphaMayBreak: true");
    assert_has(&sandbox.run(&gate(&[])).exits(1).stdout, &["[crd-removed]"]);
}

#[test]
fn an_entry_is_for_one_field_of_one_version_of_one_crd() {
    let sandbox = tightened();
    sandbox.run(&gate(&["--accept=meant"])).exits(0);
    let config = sandbox.read(CONFIG);
    for (from, to) in [
        ("size", "count"),
        ("\"v1\"", "\"v2\""),
        ("example.com", "example.org"),
    ] {
        let [old, new] = [10, 5].map(|most| at_most(most).to_string().replace(from, to));
        let other = Sandbox::new().file("old.json", old).file("new.json", new);
        let run = other.file(CONFIG, &config).run(&gate(&[])).exits(1);
        assert_has(&run.stdout, &["[bound-changed]", "matches no change"]);
    }
}

#[test]
fn runs_at_once_lose_no_entry_and_repeat_none() {
    let mut sandbox = Sandbox::new();
    for (number, most) in (0..4).flat_map(|number| [(number, 10), (number, 5)]) {
        let crd = in_group(at_most(most), &format!("group{number}.example.com"));
        sandbox = sandbox.file(&format!("{number}-{most}.json"), crd.to_string());
    }
    std::thread::scope(|scope| {
        for number in (0..4).chain(0..4) {
            let (sandbox, [old, new]) = (
                &sandbox,
                [10, 5].map(|most| format!("{number}-{most}.json")),
            );
            scope.spawn(move || {
                sandbox
                    .run(&["diff", &old, &new, "--accept=meant"])
                    .exits(0)
            });
        }
    });
    assert_eq!(sandbox.read(CONFIG).matches("reason: meant").count(), 4);
}

#[test]
fn the_search_for_the_file_stops_at_the_top_of_the_repository() {
    let config = "accepted: [{crd: widgets.example.com, rule: bound-changed, reason: any}]";
    let code = |sandbox: &Sandbox| {
        let mut diff = Command::new(env!("CARGO_BIN_EXE_crdgen"));
        diff.args(["diff", "../../old.json", "../../new.json"]);
        let output = diff
            .current_dir(sandbox.path().join("repository/crds"))
            .output();
        output.unwrap().status.code()
    };
    // A linked working tree and a submodule have a file of this name, and not a folder.
    let sandbox = tightened()
        .file("repository/.git", "gitdir: elsewhere")
        .file("repository/crds/README", "")
        .file(CONFIG, config);
    assert_eq!(code(&sandbox), Some(1));
    assert_eq!(
        code(&sandbox.file("repository/.crdgen.yaml", config)),
        Some(0)
    );
}

#[test]
fn the_entries_that_the_last_release_wrote_for_a_storage_move_still_accept_it() {
    let entries = include_str!("../data/released/accepted-storage-move.yaml");
    let sandbox = Sandbox::new().with_inputs().file(CONFIG, entries);
    let diff = [&STORAGE_MOVE[..], &["--fail-on=review"]].concat();
    let run = sandbox.run(&diff).exits(0);
    assert_has(&run.stdout, &["Changes: 1 accepted, 1 compatible"]);
    assert!(!run.stdout.contains("matches no change") && run.stderr.is_empty());
}

#[test]
fn one_entry_accepts_a_storage_move_and_no_later_loss() {
    let [old, new] = stored_without(&["a", "b", "c"]);
    let sandbox = between(&old, &new);
    sandbox.run(&gate(&["--accept=meant"])).exits(0);
    // Users keep this file, so its hashes must never change.
    let config = sandbox.read(CONFIG);
    insta::assert_snapshot!(config);
    let later = |lost: &[&str]| {
        let [old, new] = stored_without(lost);
        between(&old, &new).file(CONFIG, &config).run(&gate(&[]))
    };
    later(&["a", "b", "c"]).exits(0);
    let fewer = later(&["c"]).exits(0).stdout;
    assert!(!fewer.contains("matches no change"), "{fewer}");
    assert_has(
        &later(&["a", "b", "c", "d"]).exits(1).stdout,
        &["breaking widgets.example.com\n  v1 .spec.d:", "2 accepted"],
    );
}

#[test]
fn one_entry_accepts_the_same_change_in_many_places_and_nowhere_else() {
    let release = |bounds: [u8; 3]| {
        let [a, b, c] = bounds.map(|most| json!({"type": "integer", "maximum": most}));
        let limits = json!({"type": "object", "properties": {"a": a, "b": b, "c": c}});
        let crd = fields(json!({"limits": limits}));
        crate::common::stream(&[in_group(crd.clone(), "other.com"), crd])
    };
    let mut sandbox = Sandbox::new()
        .file("old.json", release([9, 9, 9]))
        .file("new.json", release([5, 5, 9]));
    sandbox.run(&gate(&["--accept=meant"])).exits(0);
    let config = sandbox.read(CONFIG);
    assert_eq!(config.matches("reason:").count(), 1);
    assert_has(&config, &["(in 4 places)"]);
    sandbox.run(&gate(&[])).exits(0);
    for (later, open) in [([5, 5, 5], ".spec.limits.c"), ([5, 4, 9], ".spec.limits.b")] {
        sandbox = sandbox.file("new.json", release(later));
        let report = sandbox.run(&gate(&["-o=json"])).exits(1).json();
        let changes = report["changes"].as_array().unwrap().iter();
        let changes = changes.filter(|change| change["accepted"].is_null());
        assert_eq!(
            Vec::from_iter(changes.map(|change| &change["path"])),
            [open; 2]
        );
    }
}

#[test]
fn unrelated_changes_to_two_kinds_get_an_entry_each() {
    let sandbox = Sandbox::new().with_inputs();
    let sides = ["diff/grouping-old.yaml", "diff/grouping-new.yaml"];
    let accept = [&["diff", "--accept=meant"], &sides[..]].concat();
    sandbox.run(&accept).exits(0);
    assert_has(
        &sandbox.read(CONFIG),
        &["crd: logins.example.com", "crd: widgets.example.com"],
    );
}
