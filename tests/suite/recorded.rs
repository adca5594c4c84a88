//! Verdicts recorded from real API servers. See `tests/data/README.md`.

use std::collections::HashMap;

use crdgen::{Finding, Target, Targets};
use regex::Regex;
use serde_json::Value;

use crate::common::{body, cases, changes, recorded};

/// What the server adds to other causes, and is no reason by itself.
const SUMMARIES: [&str; 2] = ["rules were not checked", "must validate all the schemas"];

/// Holds each verdict to the server's, and each of the server's causes to one of our errors.
fn assert_same_reasons(name: &str) {
    let table = cases::data(&format!("{name}-causes.tsv"));
    let rows = table.lines().map(|row| row.split_once('\t').unwrap());
    let wording: HashMap<_, _> = rows
        .map(|(rule, pattern)| (rule, Regex::new(pattern).unwrap()))
        .collect();
    let explains = |error: &Finding, cause: &str| {
        let is_quoted = error.rule() == "rule" && cause.contains(error.message());
        let is_worded = wording[error.rule()].is_match(cause);
        (is_quoted || is_worded) && is_at(error, cause)
    };
    let mut wrong = Vec::new();
    for case in recorded(name) {
        let errors = cases::refusals(&case, Target::V1_34);
        assert_eq!(errors.is_empty(), case["accepted"], "{}", case["id"]);
        assert_eq!(errors.is_empty(), case["causes"].is_null());
        let causes = case["causes"].as_array().into_iter().flatten();
        for cause in causes.filter_map(Value::as_str) {
            let is_summary = SUMMARIES.iter().any(|summary| cause.contains(summary));
            if !is_summary && !errors.iter().any(|error| explains(error, cause)) {
                wrong.push(format!("{}: {cause}", case["id"]));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

/// Whether the field that a cause names in a schema is on the error's path.
fn is_at(error: &Finding, cause: &str) -> bool {
    let (place, _) = cause.split_once(": ").unwrap_or_default();
    let is_shared = cause.contains("contributed to");
    let field = place.rsplit_once(".properties[").filter(|_| !is_shared);
    let name = field.and_then(|(_, rest)| rest.split(']').next());
    name.is_none_or(|name| error.to_string().contains(name))
}

#[test]
fn lint_refuses_what_the_server_refused_and_for_its_reasons() {
    assert_same_reasons("admission");
}

#[test]
fn validate_refuses_what_the_server_refused_and_for_its_reasons() {
    assert_same_reasons("objects");
}

#[test]
fn validate_stores_what_the_server_stored() {
    let objects = recorded("objects");
    for case in objects.iter().filter(|case| case["accepted"] == true) {
        let stored = cases::validate(case, Target::V1_34).stored;
        assert_eq!(body(&stored), body(&case["stored"]), "{}", case["id"]);
    }
}

#[test]
fn each_kubernetes_version_gets_its_own_verdict() {
    for case in recorded("versions") {
        for (version, accepted) in case["accepted"].as_object().unwrap() {
            let target: Target = version.parse().unwrap();
            let refusing = case["crd_refused"].as_array();
            let is_crd_refused = match case.get("object") {
                Some(_) => refusing.is_some_and(|all| all.iter().any(|one| one == version)),
                None => accepted == false,
            };
            let ours = (
                cases::lint(&case, target).iter().any(Finding::is_error),
                cases::refusals(&case, target).is_empty(),
            );
            let theirs = (is_crd_refused, accepted == true);
            assert_eq!(ours, theirs, "{} on {version}", case["id"]);
        }
    }
}

#[test]
fn each_server_after_1_34_differs_from_it_where_crdgen_does() {
    let sets = cases::SETS.map(|set| (set, cases::replayed(set)));
    let count: usize = sets.iter().map(|(_, cases)| cases.len()).sum();
    for target in Targets::new(Target::V1_35..).unwrap().iter() {
        let mut ours = String::new();
        for (set, cases) in &sets {
            for case in cases {
                let is_accepted = cases::refusals(case, target).is_empty();
                if is_accepted != cases::is_accepted_by_1_34(case) {
                    ours += &cases::verdict_line(set, case, is_accepted);
                }
            }
        }
        let table = cases::data(&format!("servers/{target}.tsv"));
        let (header, theirs) = table.split_once('\n').unwrap();
        assert!(
            header.ends_with(&format!(" {count} cases")),
            "{header}: record it again"
        );
        assert_eq!(ours, theirs, "on {target}");
    }
}

#[test]
fn a_range_refuses_what_one_of_its_versions_refuses() {
    for case in recorded("versions") {
        let is_refused = |targets: Targets| !cases::refusals(&case, targets).is_empty();
        for range in [Targets::default(), Targets::all()] {
            let by_one = range.iter().any(|target| is_refused(target.into()));
            assert_eq!(is_refused(range), by_one, "{} on {range}", case["id"]);
        }
    }
}

#[test]
fn diff_classifies_each_upgrade_and_has_a_witness_where_one_exists() {
    for case in recorded("compat") {
        let changes = changes(&case["old"], &case["new"]);
        let worst = changes
            .first()
            .map_or("compatible", |change| change["severity"].as_str().unwrap());
        let is_open = case["judgement"] == true && worst == "review";
        assert!(
            worst == case["verdict"] || worst == case["truth"] || is_open,
            "{}: {changes:#?}",
            case["id"]
        );
        let has_witness = changes
            .iter()
            .any(|change| change["witness"] != Value::Null);
        assert!(
            has_witness || case["witness"].is_null() || case["verdict"] != "breaking",
            "{}",
            case["id"]
        );
    }
}
