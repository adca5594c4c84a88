//! Counts what evaluation costs, and stops it at the limits.

use std::cell::Cell;

use super::Fault;
use crate::Target;
use crate::server_version::{Asked, Feature};

pub(crate) const CALL_LIMIT: u64 = 1_000_000;
pub(crate) const OBJECT_LIMIT: u64 = 10_000_000;
pub(super) const NEW_LIST: u64 = 10;
pub(super) const NEW_MAP: u64 = 30;

/// The server prices some long operations at 1, and relies on a timeout. Here they count as steps
/// of work too: one for each value or 64 bytes read, and one for each 8 bytes allocated.
const WORK_LIMIT: usize = 40_000_000;

/// What the rules of one object have used.
#[derive(Default)]
pub(crate) struct Meter {
    call: Cell<u64>,
    object: Cell<u64>,
    work: Cell<usize>,
    /// The features that changed the price of a call so far.
    repricing: Cell<Asked>,
    /// The most that those calls may have cost more on another server.
    margin: Cell<u64>,
}

impl Meter {
    pub(super) fn start_call(&self) {
        self.call.set(0);
    }

    /// The price on `target` of a call whose price changed with `feature`. A price matters only near
    /// a limit, so until then the feature does not count as asked about.
    pub(super) fn price_on(&self, target: Target, feature: Feature, old: u64, new: u64) -> u64 {
        self.repricing.update(|asked| asked.and(feature));
        self.margin
            .update(|sum| sum.saturating_add(old.abs_diff(new)));
        if target >= feature.since() { new } else { old }
    }

    pub(super) fn charge(&self, cost: u64) -> Result<(), Fault> {
        self.call.update(|spent| spent.saturating_add(cost));
        self.object.update(|spent| spent.saturating_add(cost));
        if self.object.get().saturating_add(self.margin.get()) > CALL_LIMIT {
            self.repricing.get().record();
        }
        if self.object.get() > OBJECT_LIMIT {
            Err(Fault::ObjectLimit)
        } else if self.call.get() > CALL_LIMIT {
            Err(Fault::CallLimit)
        } else {
            Ok(())
        }
    }

    pub(super) fn for_free<T>(&self, work: impl FnOnce() -> T) -> T {
        let (call, object) = (self.call.take(), self.object.take());
        let result = work();
        self.call.set(call);
        self.object.set(object);
        result
    }

    pub(super) fn scan(&self, bytes: usize) -> Result<(), Fault> {
        self.work(1 + bytes / 64)
    }

    pub(super) fn allocate(&self, bytes: usize) -> Result<(), Fault> {
        self.work(1 + bytes / 8)
    }

    fn work(&self, steps: usize) -> Result<(), Fault> {
        self.work.update(|done| done.saturating_add(steps));
        (self.work.get() <= WORK_LIMIT)
            .then_some(())
            .ok_or(Fault::WorkLimit)
    }
}
