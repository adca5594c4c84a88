//! Which features a piece of work asked about, so that a range costs little more than one version.
//!
//! Work can only depend on its [`Target`] through [`Target::has`]. If it never asked about a
//! feature that is new in 1.35, then it would take the same steps on 1.35 as it took on 1.34, and
//! need not run again. So code that runs often should ask last, once it knows that the answer
//! matters: `is_too_large && target.has(..)`.

use std::cell::Cell;

use super::{Feature, Target};

thread_local!(static ASKED: Cell<Asked> = const { Cell::new(Asked(0)) });

/// A set of features. It keeps only the versions in which they are new, as one bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Asked(u64);

impl Asked {
    #[must_use]
    pub(crate) fn and(self, feature: Feature) -> Self {
        Self(self.0 | 1 << feature.since().minor)
    }

    /// Notes that the work on this thread depends on these features.
    pub(crate) fn record(self) {
        ASKED.set(Self(ASKED.get().0 | self.0));
    }

    /// Runs `work`, and gives what it asked about. That does not count for the work around this
    /// call, unless the caller records it.
    pub(crate) fn during<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let outer = ASKED.take();
        let result = work();
        (result, ASKED.replace(outer))
    }

    /// Whether one of the features is new in this version.
    pub(crate) fn changes_in(self, target: Target) -> bool {
        self.0 & 1 << target.minor != 0
    }
}
