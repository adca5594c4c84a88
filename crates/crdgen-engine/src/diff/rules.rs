//! Changes to CEL rules. A new rule is for review, unless it is proven harmless or a search finds
//! what it refuses.

use std::collections::BTreeSet;

use super::change::brief;
use super::reads::reads;
use super::rule_proof::{Proven, prove};
use super::schema::Comparison;
use super::{Change, ChangeKind, Impact, Probe};
use crate::cel;
use crate::model::{Rule, Schema};

/// Two rules that are less alike than this are not one rule that has changed.
const LEAST_LIKENESS: f64 = 0.5;

impl<'s> Comparison<'s> {
    pub(super) fn rules(&mut self, old: &'s Schema, new: &'s Schema) {
        for rule in new.rules.iter().filter(|rule| !old.rules.contains(rule)) {
            let twin = old.rules.iter().find(|other| same_check(rule, other));
            if let Some(twin) = twin.filter(|twin| report(twin) != report(rule)) {
                let change = self.change(
                    ChangeKind::RuleMessageChanged,
                    Impact::Compatible,
                    "what a rule reports changed",
                );
                self.add(change.between(twin, rule));
            }
        }
        let (gone, added) = (lacking(old, new), lacking(new, old));
        let is_alone = old.rules.len() == 1 && new.rules.len() == 1;
        let pairs = pair(&gone, &added, if is_alone { -1.0 } else { LEAST_LIKENESS });
        for (rule, before) in added.iter().zip(&pairs) {
            self.new_rule(rule, before.map(|index| gone[index]), old, new);
        }
        for (index, rule) in gone.iter().enumerate() {
            if !pairs.contains(&Some(index)) {
                let (kind, path) = (ChangeKind::RuleRemoved, self.path.clone());
                self.add(Change::of(
                    kind,
                    Impact::Compatible,
                    path,
                    "the rule",
                    (&rule.rule, ()),
                ));
            }
        }
    }

    fn new_rule(&mut self, rule: &'s Rule, before: Option<&Rule>, old: &Schema, new: &'s Schema) {
        let kind = before.map_or(ChangeKind::RuleAdded, |_| ChangeKind::RuleChanged);
        let texts = (before.map(|before| &before.rule), &rule.rule);
        let mut change = Change::of(kind, Impact::Review, self.path.clone(), "the rule", texts);
        if texts.0 == Some(texts.1) {
            let rule = brief(&change.new);
            change.message = format!("`optionalOldSelf` changed on the rule {rule}");
        }
        let Some(proven) = prove(rule, old, new, self.root()) else {
            let change = change.about(rule.optional_old_self.unwrap_or_default());
            return self.add(change.probe(Probe::Rule(new, rule)));
        };
        change.severity = Impact::Compatible;
        self.add(change.with_consequence(match proven {
            Proven::BySchema => "it only concerns what old objects cannot have",
            Proven::ByOldRule => "it allows all that an old rule did",
        }));
    }
}

/// The rules of `these` that `those` does not have.
fn lacking<'s>(these: &'s Schema, those: &Schema) -> Vec<&'s Rule> {
    let is_kept = |rule| {
        those.rules.contains(rule) || those.rules.iter().any(|other| same_check(rule, other))
    };
    these.rules.iter().filter(|rule| !is_kept(rule)).collect()
}

/// For each added rule, the one that it replaces. The pairs that are most alike are made first.
fn pair(gone: &[&Rule], added: &[&Rule], least: f64) -> Vec<Option<usize>> {
    let mut candidates = Vec::new();
    for (to, new) in added.iter().enumerate() {
        let scored = gone
            .iter()
            .enumerate()
            .map(|(from, old)| (likeness(old, new), from, to));
        candidates.extend(scored.filter(|(likeness, ..)| *likeness > least));
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut pairs = vec![None; added.len()];
    for (_, from, to) in candidates {
        if pairs[to].is_none() && !pairs.contains(&Some(from)) {
            pairs[to] = Some(from);
        }
    }
    pairs
}

/// From 0 to 1 by their texts and the fields that they read, and 1 more for the same message.
fn likeness(a: &Rule, b: &Rule) -> f64 {
    let [ours, theirs] =
        [a, b].map(|rule| BTreeSet::from_iter(reads(rule).into_iter().map(|read| read.path)));
    let fields =
        ours.intersection(&theirs).count() as f64 / ours.union(&theirs).count().max(1) as f64;
    (strsim::sorensen_dice(&a.rule, &b.rule) + fields) / 2.0
        + f64::from(a.message.is_some() && a.message == b.message)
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
