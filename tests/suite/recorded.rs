//! Verdicts recorded from kube-apiserver 1.34.3. See `tests/data/README.md`.

use std::collections::HashSet;

use serde_json::Value;

use crate::common::{Sandbox, body, changes, recorded, stream};

#[test]
fn lint_reports_an_error_exactly_where_the_server_refused() {
    let cases = recorded("admission");
    let sandbox = Sandbox::new().file("crds.json", stream(cases.iter().map(|case| &case["crd"])));
    let report = sandbox
        .run(&["lint", "crds.json", "-o=json"])
        .exits(1)
        .json();
    let errors = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["severity"] == "error");
    let refused: HashSet<_> = errors
        .map(|finding| finding["line"].as_u64().unwrap())
        .collect();
    for (line, case) in (1..).zip(&cases) {
        assert_eq!(!refused.contains(&line), case["accepted"], "{}", case["id"]);
    }
}

#[test]
fn validate_gives_the_servers_verdict_and_stored_object() {
    for case in recorded("objects") {
        let sandbox = ["crd", "object", "old"]
            .iter()
            .fold(Sandbox::new(), |sandbox, name| {
                sandbox.file(name, case[name].to_string())
            });
        let args = [
            "validate",
            "object",
            "--crds=crd",
            "--unknown-fields=warn",
            "-o=json",
            "--old=old",
        ];
        let result = sandbox
            .run(&args[..5 + usize::from(case.get("old").is_some())])
            .json()["objects"][0]
            .take();
        assert_eq!(result["valid"], case["accepted"], "{}", case["id"]);
        assert_eq!(
            body(&result["stored"]),
            body(&case["stored"]),
            "{}",
            case["id"]
        );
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
