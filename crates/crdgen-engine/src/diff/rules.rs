//! Changes to CEL rules. Whether one rule implies another cannot be decided, so a new rule is for
//! review unless a search finds what it refuses.

use super::ChangeKind;
use super::change::brief;
use super::rule_proof::always_holds;
use super::schema::Comparison;
use super::{Change, Impact, Probe};
use crate::cel;
use crate::model::{Rule, Schema};

impl<'s> Comparison<'s> {
    pub(super) fn rules(&mut self, old: &'s Schema, new: &'s Schema) {
        let mut gone: Vec<_> = old
            .rules
            .iter()
            .filter(|rule| !new.rules.iter().any(|other| same_check(rule, other)))
            .collect();
        for rule in new.rules.iter().filter(|rule| !old.rules.contains(rule)) {
            if let Some(twin) = old.rules.iter().find(|other| same_check(rule, other)) {
                if report(twin) != report(rule) {
                    let change = self.change(
                        ChangeKind::RuleMessageChanged,
                        Impact::Compatible,
                        "what a rule reports changed",
                    );
                    self.add(change.between(twin, rule));
                }
                continue;
            }
            let likeness = |other: &Rule| {
                strsim::sorensen_dice(&other.rule, &rule.rule)
                    + f64::from(other.message.is_some() && other.message == rule.message)
            };
            let nearest =
                (0..gone.len()).max_by(|&a, &b| likeness(gone[a]).total_cmp(&likeness(gone[b])));
            let before = nearest.filter(|&index| {
                old.rules.len() == 1 && new.rules.len() == 1 || likeness(gone[index]) > 0.5
            });
            let before = before.map(|index| &gone.remove(index).rule);
            let kind = if before.is_some() {
                ChangeKind::RuleChanged
            } else {
                ChangeKind::RuleAdded
            };
            let mut change = Change::of(
                kind,
                Impact::Review,
                self.path.clone(),
                "the rule",
                (before, &rule.rule),
            );
            if before == Some(&rule.rule) {
                let rule = brief(&change.new);
                change.message = format!("`optionalOldSelf` changed on the rule {rule}");
            }
            if always_holds(rule, old, new) {
                change.severity = Impact::Compatible;
                self.add(change.with_consequence("it only concerns what old objects cannot have"));
            } else {
                self.add(change.probe(Probe::Rule(new, rule)));
            }
        }
        for rule in gone {
            self.add(Change::of(
                ChangeKind::RuleRemoved,
                Impact::Compatible,
                self.path.clone(),
                "the rule",
                (&rule.rule, ()),
            ));
        }
    }
}

/// Whether two rules differ at most in spacing, quotes, brackets and what they report.
fn same_check(a: &Rule, b: &Rule) -> bool {
    let same_tree = || {
        cel::parse(&a.rule)
            .is_ok_and(|a| cel::parse(&b.rule).is_ok_and(|b| a.root.is_like(&b.root)))
    };
    a.optional_old_self.unwrap_or_default() == b.optional_old_self.unwrap_or_default()
        && (a.rule == b.rule || same_tree())
}

fn report(rule: &Rule) -> impl PartialEq {
    (
        &rule.message,
        &rule.message_expression,
        &rule.field_path,
        rule.reason.unwrap_or(crate::model::Reason::Invalid),
    )
}
