//! Proves that a new rule holds for every old value.
//!
//! The rule is run on a value that is not known. Whenever it asks something that the old schema
//! does not settle, such as whether a field is there, each answer is tried in turn. The rule is
//! proven if it is true in every case, or in every case in which an old rule is.

mod cases;
mod evaluate;
mod field;

use crate::cel::{self, Program};
use crate::model::{Rule, Schema};
use evaluate::{RuleProver, Val};
use field::Field;

pub(super) use field::Root;

/// How many of a node's other old rules are tried as premises.
const PREMISES: usize = 32;

/// Why a rule refuses no old value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proven {
    BySchema,
    ByOldRule,
}

/// `new` is the node that has the rule, and `old` what it was. `replaced` is the likeliest premise.
pub(super) fn prove(
    rule: &Rule,
    replaced: Option<&Rule>,
    old: &Schema,
    new: &Schema,
    root: Root,
) -> Option<Proven> {
    let goal = cel::parse(&rule.rule).ok()?;
    let is_optional = |rule: &Rule| rule.optional_old_self == Some(true);
    let holds_given = |premise: Option<&Program>| {
        RuleProver::default().in_every_case(&mut |prover| {
            let variable = |name| Field::variable(name, old, new, root);
            let this = prover.read(variable("self"));
            // The server reads an optional `oldSelf` without its schema.
            let previous = if goal.uses_old_self && !is_optional(rule) {
                prover.read(variable("oldSelf"))
            } else {
                Val::Unknown(0)
            };
            let scope = vec![("self", this), ("oldSelf", previous)];
            premise.is_some_and(|premise| prover.truth(&premise.root, &scope) != Some(true))
                || prover.truth(&goal.root, &scope) == Some(true)
        })
    };
    if holds_given(None) {
        return Some(Proven::BySchema);
    }
    // A transition rule says nothing of the writes on which it does not run.
    let others = replaced.into_iter().chain(old.rules.iter().take(PREMISES));
    let mut premises = others.filter_map(|other| {
        let program = cel::parse(&other.rule).ok()?;
        let runs_together = goal.uses_old_self && is_optional(other) == is_optional(rule);
        (!program.uses_old_self || runs_together).then_some(program)
    });
    premises
        .any(|premise| holds_given(Some(&premise)))
        .then_some(Proven::ByOldRule)
}
