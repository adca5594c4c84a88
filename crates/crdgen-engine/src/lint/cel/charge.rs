//! The estimated cost of an expression, over all the values that it runs on.

use super::{Part, Site};
use crate::cel::{Bound, Bounds, Checked};
use crate::model::{Node, Schema};

/// An expression that counts against the limits.
pub(super) struct Charge<'s> {
    pub part: Part,
    pub source: &'s str,
    pub checked: Checked<'s>,
    /// The lists and maps around the expression, which runs once for each of their elements.
    pub containers: Vec<&'s Schema>,
    pub site: Site,
    pub cost: u64,
}

impl<'s> Charge<'s> {
    pub(super) fn new(
        part: Part,
        source: &'s str,
        checked: Checked<'s>,
        node: &Node<'s, '_>,
        site: Site,
    ) -> Self {
        let containers = match part {
            Part::Rule => Bound::containers(node),
            Part::Message => Vec::new(),
        };
        let mut charge = Self {
            part,
            source,
            checked,
            containers,
            site,
            cost: 0,
        };
        charge.cost = charge.cost_within(&Bounds::default());
        charge
    }

    pub(super) fn runs(&self, bounds: &Bounds) -> u64 {
        bounds.runs(self.checked.view, &self.containers)
    }

    pub(super) fn cost_within(&self, bounds: &Bounds) -> u64 {
        self.checked
            .estimate(bounds)
            .cost
            .saturating_mul(self.runs(bounds))
    }
}

pub(super) fn total(costs: impl Iterator<Item = u64>) -> u64 {
    costs.fold(0, u64::saturating_add)
}
