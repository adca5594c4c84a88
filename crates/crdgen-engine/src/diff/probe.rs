//! Where to look for proof that a change breaks something.

use serde_json::Value;

use super::{Change, Impact};
use crate::model::{Path, Rule, Schema};

pub(super) enum Probe<'s> {
    /// No object can show the change.
    None,
    /// Any object of the version may show the change.
    AnyObject,
    /// A value at the change's path that fails these keywords. Those listed are tried first.
    Failing(Box<Schema>, Vec<Value>),
    /// An object that has one of these values at this path; `None` leaves the field out.
    Holding(Path, Vec<Option<Value>>),
    /// An object that has one of these values at this path, and that the new CRD refuses.
    RefusedValue(Path, Vec<Option<Value>>),
    /// Any value at the change's path.
    Present,
    /// A value at this path that this node refuses.
    RefusedBy(Path, &'s Schema),
    /// A null at the change's path, for which one of these nodes refuses the value at its own path.
    NullSeenBy(Vec<(Path, &'s Schema)>),
    /// An object without the field at the change's path, which is created and then sent again.
    LeftOutOfUpdate,
    /// A value, or an update, that this rule of this node refuses.
    Rule(&'s Schema, &'s Rule),
    /// A list whose items this node takes for duplicates.
    Repeats(&'s Schema),
}

/// A change that is compatible by proof, or else has the severity that holds unless its probe finds
/// a witness. That no witness is found never makes it compatible.
pub(super) struct UnprovenChange<'s> {
    pub change: Change,
    pub probe: Probe<'s>,
}

impl UnprovenChange<'_> {
    pub(super) fn needs_witness(&self) -> bool {
        !matches!(self.probe, Probe::None) && self.change.severity != Impact::Compatible
    }
}

impl Change {
    pub(super) fn probe(self, probe: Probe<'_>) -> UnprovenChange<'_> {
        UnprovenChange {
            change: self,
            probe,
        }
    }
}

impl From<Change> for UnprovenChange<'_> {
    fn from(change: Change) -> Self {
        change.probe(Probe::None)
    }
}
