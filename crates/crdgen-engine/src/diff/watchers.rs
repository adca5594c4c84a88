//! The checks around a field that notice a change in it, though they have not changed themselves.

use super::read_index::Reader;
use super::schema::Comparison;
use super::{Change, Impact, Probe, UnprovenChange};
use crate::cel::reads::Read;
use crate::model::{ListType, Path, Schema, Step};

/// What an object holds under the new CRD, where it held nothing under the old.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gain {
    Default,
    Null,
}

impl<'s> Comparison<'s> {
    /// Marks a change for review if a rule reads the field, although the change itself refuses no
    /// value.
    pub(super) fn unless_read(&self, change: Change) -> UnprovenChange<'s> {
        if !self.is_read(|read, steps| read.passes(steps) || read.encloses(steps)) {
            return change.into();
        }
        let change = Change {
            severity: Impact::Review,
            ..change
        };
        change
            .with_consequence("a rule reads this field")
            .probe(Probe::Present)
    }

    /// Whether a rule at or above the current node has a read that passes `test`, which also gets
    /// the steps from that rule to here.
    pub(super) fn is_read(&self, test: impl Fn(&Read, &[Step]) -> bool) -> bool {
        self.above.iter().enumerate().any(|(depth, owner)| {
            let steps = &self.path.steps()[depth..];
            self.reads.any(owner, steps, |reader, read| {
                reader != Reader::Branch && test(read, steps)
            })
        })
    }

    /// The nodes whose checks notice a gain at `path`, each with its path. The innermost is first.
    pub(super) fn watchers(&self, path: &Path, gain: Gain) -> Vec<(Path, &'s Schema)> {
        let steps = path.steps();
        let notices = |&(depth, owner): &(usize, &&'s Schema)| {
            let below = &steps[depth..];
            !owner.enum_values.is_empty()
                || owner.list_type == Some(ListType::Set)
                || below.len() == 1 && owner.max_properties.is_some()
                || self.reads.any(owner, below, |reader, read| {
                    read_notices(reader, read, below, gain)
                })
        };
        let owners = self.above.iter().enumerate().take(steps.len()).rev();
        (owners.filter(notices))
            .map(|(depth, &owner)| (steps[..depth].iter().cloned().collect(), owner))
            .collect()
    }
}

/// Whether `read` can see `gain` at `steps`. A rule that names a new field is itself new, and is
/// reported separately.
fn read_notices(reader: Reader, read: &Read, steps: &[Step], gain: Gain) -> bool {
    match (reader, gain) {
        (Reader::Branch, _) => read.passes(steps) || read.encloses(steps),
        // Every value of one type gains the same default, so only a rule that compares two types
        // notices.
        (Reader::Rule, Gain::Default) => false,
        (Reader::Rule | Reader::DynamicRule, _) => {
            // A rule takes a null field for absent, but not a null in a map.
            let is_in_map = steps.last() == Some(&Step::Values);
            read.encloses(steps) || is_in_map && read.passes(steps)
        }
    }
}
