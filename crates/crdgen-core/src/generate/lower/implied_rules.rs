//! Adds the CEL rules that a type implies, wherever the server would take them.

use std::collections::BTreeMap;

use crdgen_engine::model::{Finding, Path, Schema};
use crdgen_engine::{Targets, lint};

use super::cel_text;
use super::draft::{ImpliedRule, loose_schema};

/// An implied rule may cost half the server's limit for one rule. Together they may cost a quarter
/// of the limit for a schema, which leaves most of it for the author's own rules.
pub(super) const EACH: u64 = 5_000_000;
const TOGETHER: u64 = 25_000_000;

/// Gives a warning for each rule that is left out.
pub(super) fn add_affordable(
    root: &mut Schema,
    rules: BTreeMap<Path, Vec<ImpliedRule>>,
    targets: Targets,
) -> Vec<Finding> {
    let (mut left, mut affordable, mut warnings) = (TOGETHER, Vec::new(), Vec::new());
    root.walk_while(|node| {
        let path = node.path();
        for implied in rules.get(&path).into_iter().flatten() {
            let cost = lint::rule_cost(&implied.rule, node, targets);
            match cost.filter(|&cost| cost <= EACH.min(left)) {
                Some(cost) => {
                    left -= cost;
                    affordable.push((path.clone(), cel_text::rule(&implied.rule, &implied.message)));
                }
                None => warnings.push(loose_schema(
                    path.clone(),
                    &format!("{}, since the server would not take the rule for that here", implied.otherwise),
                    "bound this field, and the lists and maps around it, with `MaxItems` and `MaxProperties`",
                )),
            }
        }
        // The paths below a path sort straight after it.
        let next = rules.range(&path..).next();
        next.is_some_and(|(next, _)| next.starts_with(&path))
    });
    for (path, rule) in affordable {
        if let Some(schema) = root.at_mut(&path) {
            schema.rules.push(rule);
        }
    }
    warnings
}
