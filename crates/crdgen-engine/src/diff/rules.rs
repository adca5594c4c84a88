//! Changes to CEL rules. A new rule is for review, unless it is proven harmless or a search finds
//! what it refuses.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::change::brief;
use super::rule_proof::{Proven, prove};
use super::schema::Comparison;
use super::{Change, ChangeKind, Impact, Probe};
use crate::cel::reads::reads;
use crate::cel::{self, ast::Expr};
use crate::model::{Rule, Schema};

/// Two rules that are less alike than this count as a removed rule and an added rule.
const LEAST_LIKENESS: f64 = 0.5;
/// Nor are two that are further apart than this among the changed rules.
const FURTHEST_MOVE: usize = 16;

impl<'s> Comparison<'s> {
    pub(super) fn rules(&mut self, old: &'s Schema, new: &'s Schema) {
        if old.rules == new.rules {
            return;
        }
        let (before, after) = (checks(old), checks(new));
        let unchanged: HashSet<_> = old.rules.iter().collect();
        for rule in new.rules.iter().filter(|rule| !unchanged.contains(rule)) {
            if let Some(&twin) = before
                .get(&check(rule))
                .filter(|twin| report(twin) != report(rule))
            {
                let change = self.change(
                    ChangeKind::RuleMessageChanged,
                    Impact::Compatible,
                    "what a rule reports changed",
                );
                self.add(change.between(twin, rule));
            }
        }
        let (gone, added) = (lacking(old, &after), lacking(new, &before));
        let is_alone = old.rules.len() == 1 && new.rules.len() == 1;
        let pairs = pair(&gone, &added, if is_alone { -1.0 } else { LEAST_LIKENESS });
        for (rule, before) in added.iter().zip(&pairs) {
            self.new_rule(rule, before.map(|index| gone[index]), old, new);
        }
        let replaced: HashSet<_> = pairs.iter().flatten().collect();
        for (index, rule) in gone.iter().enumerate() {
            if !replaced.contains(&index) {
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
        let subject = rule.optional_old_self.unwrap_or_default();
        let Some(proven) = prove(rule, before, old, new, self.root()) else {
            return self.add(change.about(subject).probe(Probe::Rule(new, rule)));
        };
        if self.costs.may_pass_limit(rule, before, &self.above) {
            return self.add(change.about(subject).with_consequence(
                "it is true of every old object, but may pass the run-time cost limit on a large one",
            ));
        }
        change.severity = Impact::Compatible;
        self.add(change.with_consequence(match proven {
            Proven::BySchema => "it only concerns what old objects cannot have",
            Proven::ByOldRule => "it allows all that an old rule did",
        }));
    }
}

/// Groups the node's rules by what they check. If several rules check the same, the first is kept.
fn checks(schema: &Schema) -> HashMap<Check, &Rule> {
    (schema.rules.iter().rev())
        .map(|rule| (check(rule), rule))
        .collect()
}

fn lacking<'s>(these: &'s Schema, those: &HashMap<Check, &Rule>) -> Vec<&'s Rule> {
    (these.rules.iter())
        .filter(|rule| !those.contains_key(&check(rule)))
        .collect()
}

/// Finds the removed rule that each added rule replaces. The most similar rules are paired first.
fn pair(gone: &[&Rule], added: &[&Rule], least: f64) -> Vec<Option<usize>> {
    let mut candidates = Vec::new();
    for (to, new) in added.iter().enumerate() {
        let centre = to * gone.len() / added.len();
        let near = centre.saturating_sub(FURTHEST_MOVE)..gone.len().min(centre + FURTHEST_MOVE);
        let scored = near.map(|from| (likeness(gone[from], new), from, to));
        candidates.extend(scored.filter(|(likeness, ..)| *likeness > least));
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut pairs, mut taken) = (vec![None; added.len()], HashSet::new());
    for (_, from, to) in candidates {
        if pairs[to].is_none() && taken.insert(from) {
            pairs[to] = Some(from);
        }
    }
    pairs
}

/// Scores two rules from 0 to 1 by their texts and the fields that they read. An equal message adds 1.
fn likeness(a: &Rule, b: &Rule) -> f64 {
    let [ours, theirs] =
        [a, b].map(|rule| BTreeSet::from_iter(reads(rule).into_iter().map(|read| read.path)));
    let fields =
        ours.intersection(&theirs).count() as f64 / ours.union(&theirs).count().max(1) as f64;
    (strsim::sorensen_dice(&a.rule, &b.rule) + fields) / 2.0
        + f64::from(a.message.is_some() && a.message == b.message)
}

/// What a rule checks, without regard to spacing, quotes, brackets or the rule's message.
#[derive(PartialEq, Eq, Hash)]
struct Check {
    optional_old_self: bool,
    /// Each expression's label and number of operands.
    tree: Vec<(String, usize)>,
}

fn check(rule: &Rule) -> Check {
    let node = |expr: &Expr| (expr.label(), expr.children().len());
    Check {
        optional_old_self: rule.optional_old_self.unwrap_or_default(),
        tree: match cel::parse(&rule.rule) {
            Ok(program) => program.root.descendants().map(node).collect(),
            Err(_) => vec![(rule.rule.clone(), usize::MAX)],
        },
    }
}

fn report(rule: &Rule) -> impl PartialEq {
    (
        &rule.message,
        &rule.message_expression,
        &rule.field_path,
        rule.reason.unwrap_or(crate::model::Reason::Invalid),
    )
}
