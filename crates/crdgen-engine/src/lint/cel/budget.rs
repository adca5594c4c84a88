//! The server's limits on the estimated cost of one expression, and of all in a schema.

use std::cmp::Reverse;

use super::charge::{Charge, total};
use super::{advice, excerpt, fit};
use crate::Target;
use crate::cel::Bounds;
use crate::lint::sink::FindingSink;
use crate::model::{Finding, LintRule, Path, Schema};

/// The most that the server lets one expression cost, over all the values that it runs on.
pub const EXPRESSION_LIMIT: u64 = 10_000_000;
const SCHEMA_LIMIT: u64 = 100_000_000;
const UNREAL_SIZE: u64 = 100_000;

/// Writes a number with commas, as in `1,234,567`.
fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

pub(super) fn check(root: &Schema, charges: &[Charge], sink: &mut FindingSink) {
    let mut adviser = advice::Adviser::new(root);
    for charge in charges
        .iter()
        .filter(|charge| charge.cost > EXPRESSION_LIMIT / 2)
    {
        if charge.cost <= EXPRESSION_LIMIT && is_only_theoretical(&[charge], EXPRESSION_LIMIT / 2) {
            continue;
        }
        let runs = charge.runs(&Bounds::default());
        let cost = match charge.cost {
            u64::MAX => "has no bound".to_owned(),
            cost if runs > 1 => format!(
                "is {} ({} for each of {} values)",
                grouped(cost),
                grouped(cost / runs),
                grouped(runs)
            ),
            cost => format!("is {}", grouped(cost)),
        };
        let subject = format!(
            "the estimated cost of the {} `{}` {cost}",
            charge.part.key(),
            excerpt(charge.source, &(0..0))
        );
        let path = charge.site.path.clone();
        let (finding, goal) = judge(
            LintRule::CelCost,
            path,
            &subject,
            charge.cost,
            EXPRESSION_LIMIT,
        );
        let mut finding = adviser.advise(finding, &[charge], goal);
        let is_cheap = |&target: &Target| {
            let estimate = charge.checked.estimate_on(target, &Bounds::default());
            estimate.cost.saturating_mul(runs) <= goal
        };
        if let Some(since) = sink.target.later().find(is_cheap) {
            let help = finding.help.unwrap_or_default();
            finding.help = Some(format!(
                "Kubernetes prices it low enough from {since}. For older servers: {help}"
            ));
        }
        charge.site.report(charge.part.key(), finding, sink);
    }
    // What is over its own limit has been reported, and will shrink to at most that.
    let within: Vec<_> = charges
        .iter()
        .filter(|charge| charge.cost <= EXPRESSION_LIMIT)
        .collect();
    check_total(within, &mut adviser, sink);
}

/// Whether the cost is high only for sizes that no real object has, so that a warning is noise.
fn is_only_theoretical(charges: &[&Charge], goal: u64) -> bool {
    fit::find(charges, goal).is_some_and(|fit| fit.bound >= UNREAL_SIZE)
}

/// An error over `limit`, or else a warning; and the cost that would silence it.
fn judge(rule: LintRule, path: Path, subject: &str, cost: u64, limit: u64) -> (Finding, u64) {
    let shown = grouped(limit);
    if cost > limit {
        (
            Finding::new(rule, path, format!("{subject}, over the limit of {shown}")),
            limit,
        )
    } else {
        let message = format!("{subject}, over half the limit of {shown}");
        (
            Finding::new(LintRule::CelNearLimit, path, message),
            limit / 2,
        )
    }
}

fn check_total<'s>(
    mut charges: Vec<&Charge<'s>>,
    adviser: &mut advice::Adviser<'s>,
    sink: &mut FindingSink,
) {
    let cost = total(charges.iter().map(|charge| charge.cost));
    if cost <= SCHEMA_LIMIT / 2 {
        return;
    }
    charges.sort_by_key(|charge| Reverse(charge.cost));
    let subject = format!(
        "the estimated cost of the schema's {} expressions together is {}",
        charges.len(),
        grouped(cost)
    );
    let (finding, goal) = judge(
        LintRule::CelTotalCost,
        Path::root(),
        &subject,
        cost,
        SCHEMA_LIMIT,
    );
    // The most costly few make up the excess, by shrinking to half their cost if there are enough.
    let mut most_costly = 0;
    let count = charges.iter().position(|charge| {
        most_costly += charge.cost;
        most_costly >= 2 * (cost - goal)
    });
    charges.truncate(count.map_or(charges.len(), |last| last + 1));
    let goal = goal - (cost - most_costly);
    if finding.is_error() || !is_only_theoretical(&charges, goal) {
        sink.at_schema(adviser.advise(finding, &charges, goal));
    }
}
