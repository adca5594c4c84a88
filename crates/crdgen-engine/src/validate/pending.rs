//! Values that a tool fills in before the server sees the object, so that nothing is known of them.

use std::collections::BTreeSet;

use super::place::Place;
use crate::cel::reads::{Read, reads};
use crate::model::{Finding, ObjectRule, Path, Rule, Schema, Step, Type};

/// Their places in the object.
#[derive(Default)]
pub struct Pending(BTreeSet<Path>);

impl FromIterator<Path> for Pending {
    fn from_iter<I: IntoIterator<Item = Path>>(paths: I) -> Self {
        Self(paths.into_iter().collect())
    }
}

impl Pending {
    pub const NONE: &Self = &Self(BTreeSet::new());

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        self.0.contains(path)
    }

    /// Whether the real values may make this error go away.
    pub(super) fn excuses(&self, finding: &Finding, root: &Schema) -> bool {
        use ObjectRule::{AnyOf, Duplicate, Not, OneOf};
        let is_from_branches = [AnyOf, OneOf, Not].iter().any(|&rule| finding.is(rule));
        let is_cause = |path: &Path| {
            *path == finding.path || is_from_branches && picks_a_branch(root, path.steps(), false)
        };
        // Equal stand-ins stay equal, but one for a whole item does not show the item's key.
        let has_key = || {
            root.at(&finding.path)
                .is_some_and(|item| item.is(Type::Object))
        };
        finding.is_error()
            && self.within(&finding.path).any(is_cause)
            && (!finding.is(Duplicate) || has_key())
    }

    /// Whether the rule at `at` looks at one of the values, and not only at whether it is there.
    pub(super) fn is_read_by(&self, rule: &Rule, at: &Place) -> bool {
        self.any_read(rule, at, Read::depends_on)
    }

    /// Whether the rule comes across one at all. Even `has()` fails on a value of the wrong type.
    pub(super) fn is_met_by(&self, rule: &Rule, at: &Place) -> bool {
        self.any_read(rule, at, |read, steps| {
            read.passes(steps) || read.encloses(steps)
        })
    }

    fn any_read(&self, rule: &Rule, at: &Place, counts: fn(&Read, &[Step]) -> bool) -> bool {
        if self.is_empty() {
            return false;
        }
        let at = at.path();
        let mut below = self.within(&at).peekable();
        let reads = below.peek().map(|_| reads(rule)).unwrap_or_default();
        below.any(|path| {
            let steps = &path.steps()[at.steps().len()..];
            reads.iter().any(|read| counts(read, steps))
        })
    }

    fn within<'p>(&'p self, place: &'p Path) -> impl Iterator<Item = &'p Path> {
        // The paths below a path sort straight after it.
        (self.0.range(place..)).take_while(move |path| path.starts_with(place))
    }
}

/// Whether an `anyOf`, `oneOf` or `not` says anything of the value at `steps`.
fn picks_a_branch(schema: &Schema, steps: &[Step], is_in_branch: bool) -> bool {
    if is_in_branch && (steps.is_empty() || !schema.enum_values.is_empty()) {
        return true;
    }
    let inner = match steps.first() {
        Some(Step::Field(name)) => schema.member(name),
        Some(_) => schema.items.as_deref(),
        None => None,
    };
    let mut choices = (schema.any_of.iter().chain(&schema.one_of)).chain(schema.not.as_deref());
    inner.is_some_and(|inner| picks_a_branch(inner, &steps[1..], is_in_branch))
        || choices.any(|branch| picks_a_branch(branch, steps, true))
        || (schema.all_of.iter()).any(|part| picks_a_branch(part, steps, is_in_branch))
}
