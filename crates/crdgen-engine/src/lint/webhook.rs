//! What the server has against the parts of an admission webhook that need its machinery.

use crate::Targets;
use crate::cel::match_condition;
use crate::model::{Finding, LintRule, Path, Schema, across_targets};

/// The error for a match condition that does not compile; or a warning if it reads a field that
/// none of `kinds` has. Leave `kinds` empty unless all of the webhook's are known.
pub fn check_match_condition(
    expression: &str,
    kinds: &[&Schema],
    targets: Targets,
) -> Vec<Finding> {
    let refusals = across_targets(targets, |target| {
        let finding = match_condition::refusal(expression, target).map(|error| Finding {
            help: error.help,
            ..Finding::new(
                LintRule::InvalidWebhook,
                Path::root(),
                format!(
                    "the match condition `{expression}` does not compile: {}",
                    error.message
                ),
            )
        });
        Vec::from_iter(finding)
    });
    let missing =
        |kind: &&Schema| match_condition::missing_field(expression, kind, targets.newest());
    let missing: Option<Vec<_>> = kinds.iter().map(missing).collect();
    match missing.into_iter().flatten().next() {
        Some(error) if refusals.is_empty() => {
            let message = format!("in the match condition `{expression}`, {}", error.message);
            let finding = Finding::new(LintRule::MatchConditionField, Path::root(), message);
            vec![Finding {
                help: error.help,
                ..finding
            }]
        }
        _ => refusals,
    }
}
