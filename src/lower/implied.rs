//! Adds the CEL rules that a type implies, wherever the server would take them.

use super::hints;
use crate::cel::{self, Bound, Bounds, Ty, Variables, View};
use crate::model::{Node, Note, Schema};

/// Half the server's limit for one rule, and a quarter of that for a schema, so that most of the
/// budget is left for the author's own rules.
const EACH: u64 = 5_000_000;
const TOGETHER: u64 = 25_000_000;

pub(super) fn add_affordable_rules(root: &mut Schema) {
    let mut left = TOGETHER;
    let mut verdicts = Vec::new();
    root.walk(|node| {
        for note in &node.schema.origin.notes {
            if let Note::Implied {
                rule,
                message,
                otherwise,
            } = note
            {
                let cost = cost(rule, node).filter(|&cost| cost <= EACH.min(left));
                left -= cost.unwrap_or(0);
                verdicts.push((
                    node.path(),
                    cost.map(|_| hints::rule(rule, message)).ok_or(*otherwise),
                ));
            }
        }
    });
    for (path, verdict) in verdicts {
        match (root.at_mut(&path), verdict) {
            (Some(schema), Ok(rule)) => schema.rules.push(rule),
            (Some(schema), Err(what)) => schema.loosen(
                &format!("{what}, since the server would not take the rule for that here"),
                "bound this field, and the lists and maps around it, with `MaxItems` and `MaxProperties`",
            ),
            (None, _) => {}
        }
    }
}

fn cost(rule: &str, node: &Node) -> Option<u64> {
    let view = View::of(node).ok()?;
    let variables = Variables {
        view,
        optional_old_self: false,
    };
    let checked = cel::compile(rule, variables, &Ty::Bool).ok()?;
    let bounds = Bounds::default();
    Some(
        checked
            .estimate(&bounds)
            .cost
            .saturating_mul(bounds.runs(view, &Bound::containers(node))),
    )
}
