//! A case is a CRD, and perhaps a write of an object. See `tests/data/README.md`.

use crdgen::{Crds, Finding, Targets, Verdict};
use serde_json::Value;

/// The cases in `tests/data/<name>.jsonl`.
pub(crate) fn recorded(name: &str) -> Vec<Value> {
    let text = data(&format!("{name}.jsonl"));
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The files whose cases have a server's verdict.
pub(crate) const SETS: [&str; 3] = ["admission", "objects", "versions"];

/// The cases of a set that every build of a Kubernetes version answers alike.
pub(crate) fn replayed(set: &str) -> Vec<Value> {
    let mut cases = recorded(set);
    cases.retain(|case| case["depends_on_go"] != true);
    cases
}

pub(crate) fn is_accepted_by_1_34(case: &Value) -> bool {
    case["accepted"].get("1.34").unwrap_or(&case["accepted"]) == true
}

/// A line of a table in `tests/data/servers`.
pub(crate) fn verdict_line(set: &str, case: &Value, is_accepted: bool) -> String {
    let verdict = if is_accepted { "accepted" } else { "refused" };
    format!("{set}\t{}\t{verdict}\n", case["id"].as_str().unwrap())
}

pub(crate) fn data(file: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn crds(case: &Value, target: impl Into<Targets> + Copy) -> Crds {
    let crds = Crds::parse("crd", &case["crd"].to_string()).unwrap();
    crds.with_target(target)
}

pub(crate) fn lint(case: &Value, target: impl Into<Targets> + Copy) -> Vec<Finding> {
    crds(case, target).lint()
}

pub(crate) fn validate(case: &Value, target: impl Into<Targets> + Copy) -> Verdict {
    let (crds, object) = (crds(case, target), &case["object"]);
    match case.get("old") {
        Some(old) if case["subresource"] == "status" => crds.validate_status(object, old),
        Some(old) => crds.validate_update(object, old),
        None => crds.validate(object),
    }
}

/// Why crdgen says that the server refuses the CRD, or else the object.
pub(crate) fn refusals(case: &Value, target: impl Into<Targets> + Copy) -> Vec<Finding> {
    let mut findings = lint(case, target);
    if !findings.iter().any(Finding::is_error) && case.get("object").is_some() {
        findings = validate(case, target).findings().to_vec();
    }
    // The cases are sent without strict field validation.
    findings.retain(|finding| finding.is_error() && finding.rule() != "unknown-field");
    findings
}
