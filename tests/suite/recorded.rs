//! Verdicts recorded from kube-apiserver 1.34.3. See `tests/data/README.md`.

use crdgen::Crds;
use serde_json::Value;

use crate::common::{body, changes, recorded};

#[test]
fn lint_reports_an_error_exactly_where_the_server_refused() {
    for case in recorded("admission") {
        let findings = Crds::parse("crd", &case["crd"].to_string()).unwrap().lint();
        let is_accepted = !findings.iter().any(crdgen::Finding::is_error);
        assert_eq!(is_accepted, case["accepted"], "{}", case["id"]);
    }
}

#[test]
fn validate_gives_the_servers_verdict_and_stored_object() {
    for case in recorded("objects") {
        let crds = Crds::parse("crd", &case["crd"].to_string()).unwrap();
        let verdict = match case.get("old") {
            Some(old) => crds.validate_update(&case["object"], old),
            None => crds.validate(&case["object"]),
        };
        // The cases were recorded without strict field validation.
        let is_accepted = verdict
            .errors()
            .all(|error| error.rule() == "unknown-field");
        assert_eq!(is_accepted, case["accepted"], "{}", case["id"]);
        if is_accepted {
            assert_eq!(
                body(&verdict.stored),
                body(&case["stored"]),
                "{}",
                case["id"]
            );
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
