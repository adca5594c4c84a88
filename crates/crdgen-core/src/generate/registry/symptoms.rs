//! Lowering, the probe and lint can each see the same fault. The author is told of it once.

use std::collections::HashSet;

use crdgen_engine::model::{Finding, LintRule};

/// A finding of the first rule only repeats a finding of the second rule about the same field.
const SYMPTOMS: [(LintRule, LintRule); 7] = [
    (LintRule::LostValue, LintRule::InvalidDefault),
    (LintRule::LostValue, LintRule::UncheckedDefault),
    (LintRule::LostValue, LintRule::UnreadableOutput),
    (LintRule::LostValue, LintRule::NullableEnum),
    (LintRule::NoAcceptedObject, LintRule::Unsatisfiable),
    (LintRule::RequiredStatus, LintRule::AcceptsNothing),
    (LintRule::Unsatisfiable, LintRule::AcceptsNothing),
];

pub(super) fn without(mut findings: Vec<Finding>) -> Vec<Finding> {
    let place = |finding: &Finding| {
        (
            finding.resource.clone(),
            finding.version.clone(),
            finding.path.clone(),
        )
    };
    let mut told = HashSet::new();
    for (_, cause) in SYMPTOMS {
        let causes = findings.iter().filter(|finding| finding.is(cause));
        told.extend(causes.map(|finding| (cause, place(finding))));
    }
    findings.retain(|finding| {
        let mut causes = SYMPTOMS.iter().filter(|(symptom, _)| finding.is(*symptom));
        !causes.any(|&(_, cause)| told.contains(&(cause, place(finding))))
    });
    findings
}
