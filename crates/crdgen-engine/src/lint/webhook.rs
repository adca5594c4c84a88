//! What the server has against the parts of an admission webhook that need its machinery.

use crate::Targets;
use crate::cel::ast::Kind;
use crate::cel::null_variables::{MatchedRequest, null_read};
use crate::cel::{match_condition, parse};
use crate::model::{Finding, LintRule, Path, Schema, across_targets};

const USE_A_SELECTOR: &str = "use `namespace_selector`, or `request.namespace`";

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

/// Checks a webhook's match conditions against the variables that are null in its `requests`. It is
/// an error if every request of an operation fails, and a warning if some may.
pub fn check_null_variables(conditions: &[&str], requests: &[MatchedRequest]) -> Option<Finding> {
    let programs = conditions.iter().map(|condition| parse(condition).ok());
    let programs = programs.collect::<Option<Vec<_>>>()?;
    let roots = Vec::from_iter(programs.iter().map(|program| &program.root));
    let reads = requests
        .iter()
        .filter_map(|&request| Some((request, null_read(&roots, request)?)));
    let Some((request, (index, read))) = reads.min_by_key(|(_, (_, read))| !read.is_certain) else {
        let variable = Kind::Ident("namespaceObject".to_owned());
        let index = roots
            .iter()
            .position(|root| root.descendants().any(|expr| expr.kind == variable))?;
        let message = format!(
            "the match condition `{}` uses `namespaceObject`, which is always null there",
            conditions[index]
        );
        return Some(
            Finding::new(LintRule::MatchConditionNull, Path::root(), message)
                .with_help(USE_A_SELECTOR),
        );
    };
    let (variable, operation) = (read.variable, request.operation);
    let (when, help) = match variable {
        "namespaceObject" => ("always null there".to_owned(), USE_A_SELECTOR.to_owned()),
        _ => (
            format!("null on a {operation}"),
            format!(
                "start the condition with `{variable} == null ||` or `{variable} != null &&`, or remove the operation"
            ),
        ),
    };
    let (rule, outcome) = match read.is_certain {
        true => (LintRule::InvalidWebhook, "fails"),
        false => (LintRule::MatchConditionNull, "may fail"),
    };
    let message = format!(
        "the match condition `{}` {outcome}, because it reads `{variable}`, which is {when}",
        conditions[index]
    );
    Some(Finding::new(rule, Path::root(), message).with_help(help))
}
