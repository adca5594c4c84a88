//! Shares one budget among all the searches for witnesses in a run.
//!
//! Each change gets a quick search. Those that need more get a thorough one, while the budget
//! lasts. Searches run in batches of a fixed size, so the result is the same on any number of cores.

use super::witness::{Sides, WitnessSearch};
use super::{Change, Impact, Proof, UnprovenChange, Witness};
use crate::sample::weight;
use crate::threads;

/// The steps of the whole run: some seconds of work.
const STEPS: usize = 40_000_000;
/// A witness is kept to the end, and this charge keeps all of them to about 150 MiB.
const STEPS_PER_WEIGHT_KEPT: usize = 32;

struct Round {
    steps_each: usize,
    batch: usize,
    /// The steps of the budget that must be left unspent.
    reserve: usize,
}

const QUICK: Round = Round {
    steps_each: 4_000,
    batch: 256,
    reserve: STEPS / 2,
};
const THOROUGH: Round = Round {
    steps_each: 4_000_000,
    batch: 4,
    reserve: 0,
};

struct Case<'a, 'c> {
    sides: &'a Sides<'c>,
    unproven: UnprovenChange<'c>,
    search: WitnessSearch,
}

/// Judges the changes of each CRD. A change becomes breaking if a witness is found for it.
pub(super) fn judge<'c>(crds: Vec<(Sides<'c>, Vec<UnprovenChange<'c>>)>) -> Vec<Change> {
    let (sides, changes): (Vec<_>, Vec<_>) = crds.into_iter().unzip();
    let mut crds: Vec<Vec<Case>> = (sides.iter().zip(changes))
        .map(|(sides, changes)| {
            changes
                .into_iter()
                .map(|change| Case::new(sides, change))
                .collect()
        })
        .collect();
    let mut left = STEPS;
    QUICK.run(
        crds.iter_mut().flat_map(|cases| undecided(cases)).collect(),
        &mut left,
    );
    let hard = crds.iter_mut().flat_map(|cases| {
        // A change that arithmetic decides needs its witness least.
        let mut cases = Vec::from_iter(undecided(cases));
        cases.sort_by_cached_key(|case| case.sides.refused_by_bound(&case.unproven).is_some());
        let searches = thorough_searches(cases.len());
        cases.into_iter().take(searches).enumerate()
    });
    // CRDs take turns, so that the first cannot use up the budget.
    let mut hard: Vec<_> = hard.collect();
    hard.sort_by_key(|&(turn, _)| turn);
    THOROUGH.run(hard.into_iter().map(|(_, case)| case).collect(), &mut left);
    crds.into_iter().flatten().map(Case::verdict).collect()
}

/// A thorough search may check the whole CRD many times, so the number of such searches is limited. A
/// CRD with over 1,000 undecided changes gets fewer, since each step is slower there.
fn thorough_searches(undecided: usize) -> usize {
    (100_000 / undecided.max(1)).clamp(10, 100)
}

fn undecided<'l, 'a, 'c>(
    cases: &'l mut [Case<'a, 'c>],
) -> impl Iterator<Item = &'l mut Case<'a, 'c>> {
    cases.iter_mut().filter(|case| case.search.is_cut_short)
}

impl Round {
    fn run(&self, mut cases: Vec<&mut Case>, left: &mut usize) {
        for batch in cases.chunks_mut(self.batch) {
            if *left <= self.reserve {
                return;
            }
            let spent = threads::map(batch, |case| {
                case.search = case.sides.search(&case.unproven, self.steps_each);
                case.search.steps + case.search.witness.as_ref().map_or(0, steps_to_keep)
            });
            *left = left.saturating_sub(spent.into_iter().sum());
        }
    }
}

fn steps_to_keep(witness: &Witness) -> usize {
    STEPS_PER_WEIGHT_KEPT
        * match &witness.proof {
            Proof::Create(object) | Proof::Status(object) => weight(object),
            Proof::Update { from, to } | Proof::StatusUpdate { from, to } => {
                weight(from) + weight(to)
            }
        }
}

impl<'a, 'c> Case<'a, 'c> {
    fn new(sides: &'a Sides<'c>, unproven: UnprovenChange<'c>) -> Self {
        let search = WitnessSearch {
            is_cut_short: unproven.needs_witness(),
            ..WitnessSearch::default()
        };
        Self {
            sides,
            unproven,
            search,
        }
    }

    fn verdict(self) -> Change {
        if self.search.is_cut_short
            && let Some(value) = self.sides.refused_by_bound(&self.unproven)
        {
            let change = Change {
                severity: Impact::Breaking,
                ..self.unproven.change
            };
            return change.with_consequence(&format!("{value} is now refused"));
        }
        let change = self.unproven.change;
        match self.search.witness {
            witness @ Some(_) => Change {
                severity: Impact::Breaking,
                witness,
                ..change
            },
            None if self.search.is_cut_short => {
                change.with_consequence("the search for a witness reached its limit")
            }
            None => change,
        }
    }
}
