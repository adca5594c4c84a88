//! What the API server refuses in a CRD, and what it accepts and users regret.

use crate::model::{Crd, Finding, Problem, ProblemKind};
use crate::registry::Built;

/// Checks one CRD. `problems` are those from decoding it, if it came from a manifest.
pub(crate) fn check(crd: &Crd, problems: &[Problem]) -> Vec<Finding> {
    let finding = |problem: &Problem| {
        let (at, message) = (problem.at.clone(), &problem.message);
        let finding = match problem.kind {
            ProblemKind::WrongType => Finding::error("wrong-field-type", at, message),
            ProblemKind::UnknownValue => Finding::error("unsupported-value", at, message),
            ProblemKind::Forbidden => Finding::error("forbidden-keyword", at, message),
            ProblemKind::Ignored => Finding::warning("ignored-keyword", at, message),
        };
        Finding {
            resource: Some(crd.name().to_owned()),
            help: problem.help.clone(),
            ..finding
        }
    };
    problems.iter().map(finding).collect()
}

/// Everything there is to say about a registry's CRDs, but for the warnings in `allowed`.
pub(crate) fn check_built(built: &Built, allowed: &[String]) -> Vec<Finding> {
    let checked = built.crds.iter().flat_map(|crd| check(crd, &[]));
    let findings = built.findings.iter().cloned().chain(checked);
    findings
        .filter(|finding| finding.is_error() || !allowed.iter().any(|id| id == finding.rule))
        .collect()
}
