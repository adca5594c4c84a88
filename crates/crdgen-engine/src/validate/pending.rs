//! What a tool fills in before the server sees the object, so that nothing is known of it yet.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::Value;

use super::trail::Trail;
use crate::cel;
use crate::model::{Finding, ObjectRule, Path, Schema, Step, Type};

/// The parts of an object that a tool fills in later. Checks that depend on them are skipped.
#[derive(Default)]
pub struct Pending {
    /// The places of stand-ins, such as encrypted values.
    values: BTreeSet<Path>,
    patch: Option<Merge>,
}

/// How a patch goes into the object that it amends. A mapping is always merged, field by field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Merge {
    /// The patch replaces lists, so each list in the patch is complete, and so are its items.
    ReplacesLists,
    /// The patch merges lists, so a list in the patch and its items may be incomplete.
    MergesLists,
}

impl Pending {
    pub(crate) const NONE: &Self = &Self {
        values: BTreeSet::new(),
        patch: None,
    };

    /// `values` holds the paths of stand-ins, and `patch` is set if the object is only a patch.
    pub fn new(values: impl IntoIterator<Item = Path>, patch: Option<Merge>) -> Self {
        let values = values.into_iter().collect();
        Self { values, patch }
    }

    /// Whether the object is complete as it is.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.patch.is_none()
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        self.values.contains(path)
    }

    /// Whether the value at `path` is part of a patch, and is merged with the patched object's.
    pub fn is_merged(&self, path: &Path) -> bool {
        let is_in_list = path.steps().iter().any(|s| matches!(s, Step::Index(_)));
        self.patch
            .is_some_and(|merge| merge == Merge::MergesLists || !is_in_list)
    }

    /// Whether the real object may not have this error.
    pub(super) fn excuses(&self, finding: &Finding, root: &Schema) -> bool {
        finding.is_error()
            && (self.is_from_stand_in(finding, root) || self.is_from_patching(finding, root))
    }

    fn is_from_stand_in(&self, finding: &Finding, root: &Schema) -> bool {
        use ObjectRule::{AnyOf, Duplicate, Not, OneOf};
        let is_from_branches = [AnyOf, OneOf, Not].iter().any(|&rule| finding.is(rule));
        let is_cause = |path: &Path| {
            *path == finding.path || is_from_branches && picks_a_branch(root, path.steps(), false)
        };
        // Equal placeholders are real duplicates, unless each replaces a whole object and so hides
        // its key.
        let has_key = || {
            root.at(&finding.path)
                .is_some_and(|item| item.is(Type::Object))
        };
        self.within(&finding.path).any(is_cause) && (!finding.is(Duplicate) || has_key())
    }

    fn is_from_patching(&self, finding: &Finding, root: &Schema) -> bool {
        use ObjectRule::{AnyOf, MinItems, MinProperties, OneOf, Required};
        if !self.is_merged(&finding.path) {
            return false;
        }
        let lacks_parts = [AnyOf, MinItems, MinProperties, OneOf].map(|rule| finding.is(rule));
        let is_partial = root.at(&finding.path).is_none_or(|schema| match schema.ty {
            Some(Type::Array) => self.patch == Some(Merge::MergesLists),
            Some(ty) => ty == Type::Object,
            None => !schema.int_or_string,
        });
        finding.is(Required) || lacks_parts.contains(&true) && is_partial
    }

    /// Whether rules can say nothing of `value`: it is a stand-in, or only part of the real value.
    pub(super) fn hides(&self, value: &Value, at: &Trail) -> bool {
        match value {
            _ if self.is_empty() => false,
            Value::Object(_) => self.is_merged(&at.path()),
            Value::Array(_) => self.patch == Some(Merge::MergesLists),
            _ => self.has(&at.path()),
        }
    }

    /// A patch does not show which stored object its result replaces, if any.
    pub(super) fn hides_transitions(&self) -> bool {
        self.patch.is_some()
    }

    /// `object` with each stand-in marked, so that a rule cannot read it.
    pub(super) fn marked<'v>(&self, object: &'v Value) -> Cow<'v, Value> {
        let mut object = Cow::Borrowed(object);
        for path in &self.values {
            let mut steps = path.steps().iter();
            let found = steps.try_fold(object.to_mut(), |value, step| match step {
                Step::Field(name) => value.get_mut(name),
                Step::Index(index) => value.get_mut(index),
                _ => None,
            });
            if let Some(Value::String(text)) = found {
                text.insert_str(0, cel::UNKNOWN_MARK);
            }
        }
        object
    }

    fn within<'p>(&'p self, place: &'p Path) -> impl Iterator<Item = &'p Path> {
        // In sorted order, the descendants of a path come straight after that path.
        (self.values.range(place..)).take_while(move |path| path.starts_with(place))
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
