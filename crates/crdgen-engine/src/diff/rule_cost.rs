//! Whether a new rule can pass the server's run-time cost limits on an old object. The limits for
//! installing a CRD are ten times as high, so a rule that is always true can still refuse one.

use std::cell::OnceCell;

use crate::Target;
use crate::cel::{self, Bound, Bounds, CALL_LIMIT, OBJECT_LIMIT, Ty, Variables, View};
use crate::model::{Rule, Schema};

/// A rule that costs less than this on a whole object is not blamed for what all rules cost
/// together. Otherwise no rule could be added to a CRD whose estimates are already high.
const NEGLIGIBLE: u64 = OBJECT_LIMIT / 100;

/// Prices the rules of a new schema on the largest objects that the old schema allows.
pub(super) struct RuleCosts<'s> {
    old_root: &'s Schema,
    new_root: &'s Schema,
    target: Target,
    bounds: OnceCell<Bounds>,
    total: OnceCell<u64>,
}

impl<'s> RuleCosts<'s> {
    pub(super) fn new((old_root, new_root): (&'s Schema, &'s Schema), target: Target) -> Self {
        Self {
            old_root,
            new_root,
            target,
            bounds: OnceCell::new(),
            total: OnceCell::new(),
        }
    }

    /// `lineage` holds the new schema's nodes from the root to the node with the rule. A rule adds no
    /// risk if it costs no more than the rule that it replaces.
    pub(super) fn may_pass_limit(
        &self,
        rule: &Rule,
        replaced: Option<&Rule>,
        lineage: &[&Schema],
    ) -> bool {
        let Some((node, above)) = lineage.split_last() else {
            return false;
        };
        let Some(view) = View::typed(node, above.is_empty()) else {
            return false;
        };
        let cost = self.of_one_call(rule, view);
        if replaced.is_some_and(|replaced| cost <= self.of_one_call(replaced, view)) {
            return false;
        }
        let is_container =
            |schema: &&Schema| matches!(Bound::of(schema), Some(Bound::Items | Bound::Properties));
        let containers = Vec::from_iter(above.iter().copied().filter(is_container));
        let on_object = cost.saturating_mul(self.bounds().runs(view, &containers));
        cost > CALL_LIMIT || on_object > NEGLIGIBLE && self.total() > OBJECT_LIMIT
    }

    /// Nothing for a rule that does not compile, since the server refuses its CRD.
    fn of_one_call(&self, rule: &Rule, view: View) -> u64 {
        let variables = Variables {
            view,
            optional_old_self: rule.optional_old_self == Some(true),
            target: self.target,
        };
        let checked = cel::compile(&rule.rule, variables, &Ty::Bool);
        checked.map_or(0, |checked| checked.estimate(self.bounds()).cost)
    }

    /// What all the rules cost on one object.
    fn total(&self) -> u64 {
        *self.total.get_or_init(|| {
            let mut total = 0_u64;
            self.new_root.walk(|node| {
                if !node.schema.rules.is_empty()
                    && let Ok(view) = View::of(node)
                {
                    let runs = self.bounds().runs(view, &Bound::containers(node));
                    for rule in &node.schema.rules {
                        let cost = self.of_one_call(rule, view).saturating_mul(runs);
                        total = total.saturating_add(cost);
                    }
                }
            });
            total
        })
    }

    fn bounds(&self) -> &Bounds {
        self.bounds.get_or_init(|| {
            let mut bounds = Bounds::default();
            narrow(&mut bounds, self.old_root, self.new_root);
            bounds
        })
    }
}

/// Lowers the bounds of `new` and the nodes below it to the sizes that old values can have.
fn narrow(bounds: &mut Bounds, old: &Schema, new: &Schema) {
    if let Some(before) = bounds.of(old)
        && Bound::of(old) == Bound::of(new)
        && bounds.of(new).is_none_or(|after| before < after)
    {
        bounds.set(new, before);
    }
    let is_closed = !old.preserve_unknown_fields
        && !old.embedded_resource
        && old.additional_properties.is_none();
    for (edge, child) in new.children().filter(|(edge, _)| !edge.is_junctor()) {
        match old.child(&edge.step()) {
            Some(before) => narrow(bounds, before, child),
            // No old object has this field.
            None if is_closed && child.default.is_none() => {
                child.walk(|node| bounds.set(node.schema, 0));
            }
            None => {}
        }
    }
}
