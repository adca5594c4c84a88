//! Asks serde what a type really reads and writes, since schemars is often wrong about it.
//!
//! The probe builds a small object that reaches one field, and puts values there: present, absent
//! and null, each variant, the edges of bounds, odd strings and keys. Each object goes through the
//! type's `Deserialize` and `Serialize`, and the validator judges what went in and what came out.
//!
//! Where a schema could say what serde does, the probe proposes a [`Repair`]. One object is weak
//! evidence, so [`examples`] gathers the objects that the repair could affect, and [`safety`] holds
//! the repaired schema to them. Every fault that is not repaired becomes a warning with its value.
//!
//! Kubernetes' own types are not entered, and a `String` or an `i32` needs no values, so most of a
//! schema costs a few objects for each struct.

mod aliases;
mod answer;
mod apply;
mod batch;
mod change;
mod examples;
mod fields;
mod key;
mod log;
mod maps;
mod order;
mod output;
mod place;
mod prober;
mod readable;
mod reader;
mod repair;
mod rust_type;
mod safety;
mod scalars;
#[cfg(test)]
mod tests;
mod trial;
mod walk;
mod warnings;

use std::collections::HashSet;

use crdgen_engine::Target;
use crdgen_engine::model::{Crd, Finding, Path, Schema};

use crate::marker::Addition;
use change::Change;
use prober::{Prober, add_if_new};
use repair::{Example, Repair};
use walk::Walk;

pub(crate) use place::value_at;
pub(crate) use reader::{RoundTrip, rewritten, round_trip};

/// One repair can uncover the next: a map that gets named keys has new fields to probe.
const ROUNDS: usize = 4;

/// What the probe may do to the schema.
#[derive(Clone, Copy)]
pub(crate) enum AllowedRepairs<'a> {
    /// The schema is kube's own, so the probe only warns.
    None,
    /// Every repair, except that an addition is made only at the paths for which this holds.
    Adding(&'a dyn Fn(Addition, &Path) -> bool),
}

impl AllowedRepairs<'_> {
    fn includes(self, repair: &Repair) -> bool {
        match self {
            // It only silences a warning, and so leaves even kube's schema as it is.
            _ if repair.change == Change::MarkEmpty => true,
            Self::None => false,
            Self::Adding(adds) => {
                (repair.change.additions().iter()).all(|&addition| adds(addition, &repair.path))
            }
        }
    }
}

/// Repairs the schema of the CRD's only version, and gives the warnings that remain.
pub(crate) fn probe(
    crd: &mut Crd,
    round_trip: RoundTrip,
    allowed: AllowedRepairs,
    target: Target,
) -> Vec<Finding> {
    let Some(version) = crd.versions.first_mut() else {
        return Vec::new();
    };
    // Without the subresource, the validator judges the status too.
    let has_status = std::mem::take(&mut version.subresources.status);
    let mut repairer = Repairer {
        allowed,
        has_status,
        target,
        made: HashSet::new(),
        warnings: Vec::new(),
    };
    for round in 1..=ROUNDS {
        let is_wanted = |repair: &Repair| repair.evidence.is_some() || allowed.includes(repair);
        let Walk {
            warnings,
            mut repairs,
            field_orders,
        } = Prober::run(crd, round_trip, target, &is_wanted);
        repairer.warnings = warnings;
        let Some(root) = &mut crd.versions[0].schema else {
            break;
        };
        order::record(root, field_orders);
        // An alias is a copy of its field, so it waits until that field is finished.
        let is_alias =
            |(repair, _): &mut (Repair, _)| matches!(repair.change, Change::AliasField { .. });
        let mut aliases: Vec<_> = repairs.extract_if(.., is_alias).collect();
        // Removing a branch renumbers the later ones, which other repairs name by their numbers.
        repairs.sort_by_key(|(repair, _)| repair.change.removes_branches());
        let mut is_finished = true;
        for (repair, examples) in repairs {
            let may_uncover = repair.change.may_uncover_more();
            is_finished &= !(repairer.attempt(root, repair, &examples) && may_uncover);
        }
        if is_finished || round == ROUNDS {
            aliases.sort_by(|(a, _), (b, _)| b.path.cmp(&a.path));
            for (alias, examples) in aliases {
                repairer.attempt(root, alias, &examples);
            }
            break;
        }
    }
    crd.versions[0].subresources.status = has_status;
    repairer.warnings
}

struct Repairer<'a> {
    allowed: AllowedRepairs<'a>,
    has_status: bool,
    target: Target,
    made: HashSet<(Path, Change)>,
    warnings: Vec<Finding>,
}

impl Repairer<'_> {
    /// Makes the repair if it is safe and allowed, and otherwise warns. True if it was made.
    fn attempt(&mut self, root: &mut Schema, repair: Repair, examples: &[Example]) -> bool {
        let key = (repair.path.clone(), repair.change.clone());
        // A repair that is proposed again has been undone by what another variant needs.
        let checked = if self.made.contains(&key) {
            Err(None)
        } else {
            safety::checked(root, &repair, examples, self.has_status, self.target)
        };
        let warning = match checked {
            Ok(repaired) if self.allowed.includes(&repair) => {
                *root = repaired;
                self.made.insert(key);
                return true;
            }
            Ok(_) => repair.evidence,
            Err(harmed) => {
                let help = warnings::harmless_help(root, &repair, harmed);
                repair.evidence.map(|evidence| evidence.with_help(help))
            }
        };
        add_if_new(&mut self.warnings, warning);
        false
    }
}
