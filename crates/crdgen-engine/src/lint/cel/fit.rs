//! Finds bounds under which expressions cost no more than a goal.

use std::collections::HashSet;
use std::ptr;

use super::charge::{Charge, total};
use crate::cel::{Bound, Bounds};
use crate::model::{Schema, Type};

/// The largest bound that is tried. No request holds more items or characters.
const LARGEST: u64 = 3 << 20;
/// If the new bound would be smaller than this, the search also tries to lower the declared bounds.
const ROOMY: u64 = 16;
/// The most nodes that are tested, one by one, for whether they need a bound.
const MOST_TESTED: usize = 32;

/// One bound for several nodes: the largest that fits.
pub(super) struct Fit<'s> {
    pub nodes: Vec<&'s Schema>,
    pub bound: u64,
}

struct BoundSearch<'c, 's> {
    charges: &'c [&'c Charge<'s>],
    goal: u64,
}

pub(super) fn declared(node: &Schema) -> Option<u64> {
    Bounds::default().of(node)
}

/// Finds bounds that meet `goal`, preferably on nodes that have none. Gives `None` if no bounds are
/// enough.
pub(super) fn find<'s>(charges: &[&Charge<'s>], goal: u64) -> Option<Fit<'s>> {
    let search = BoundSearch { charges, goal };
    let all = search.candidates();
    let unbounded = all.iter().copied().filter(|node| declared(node).is_none());
    let first = search.fit(unbounded.collect());
    match first {
        Some(fit) if fit.bound >= ROOMY => Some(fit),
        _ => [search.fit(all), first]
            .into_iter()
            .flatten()
            .max_by_key(|fit| fit.bound),
    }
}

impl<'s> BoundSearch<'_, 's> {
    /// The nodes whose bounds can change the cost. An enum already bounds a string.
    fn candidates(&self) -> Vec<&'s Schema> {
        let mut seen = HashSet::new();
        let nodes = self.charges.iter().flat_map(|charge| {
            let sized = charge.checked.estimate(&Bounds::default()).sized;
            let containers = charge.containers.iter().rev().copied();
            containers.chain(sized.into_iter().filter_map(|view| view.schema()))
        });
        let is_enum = |node: &Schema| node.is(Type::String) && !node.enum_values.is_empty();
        nodes
            .filter(|node| {
                Bound::of(node).is_some() && (!is_enum(node) || declared(node).is_some())
            })
            .filter(|node| seen.insert(ptr::from_ref(*node)))
            .collect()
    }

    fn fits(&self, nodes: &[&Schema], bound: u64) -> bool {
        let mut bounds = Bounds::default();
        for node in nodes {
            bounds.set(
                node,
                declared(node).map_or(bound, |declared| declared.min(bound)),
            );
        }
        total(
            self.charges
                .iter()
                .map(|charge| charge.cost_within(&bounds)),
        ) <= self.goal
    }

    fn largest(&self, nodes: &[&Schema]) -> Option<u64> {
        let (mut fitting, mut too_large) = (self.fits(nodes, 1).then_some(1)?, LARGEST + 1);
        while too_large - fitting > 1 {
            let middle = fitting.midpoint(too_large);
            *if self.fits(nodes, middle) {
                &mut fitting
            } else {
                &mut too_large
            } = middle;
        }
        Some(fitting)
    }

    /// Leaves a node unbounded if the bounds of the other nodes then shrink by no more than half.
    fn fit(&self, mut nodes: Vec<&'s Schema>) -> Option<Fit<'s>> {
        let floor = self.largest(&nodes)?.div_ceil(2);
        for index in (0..nodes.len().min(MOST_TESTED)).rev() {
            let node = nodes.remove(index);
            if !self.fits(&nodes, floor) {
                nodes.insert(index, node);
            }
        }
        let bound = self.largest(&nodes)?;
        nodes.retain(|node| declared(node).is_none_or(|declared| declared > bound));
        Some(Fit { nodes, bound })
    }
}
