//! The kinds of value that can be checked. The server treats each kind a little differently.

use super::Pending;
use crate::Target;
use crate::server_version::Feature;

/// What the value at the top of a check is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Object,
    /// A whole object, in a write to its `/status`.
    Status,
    /// A whole object that is stored already, with no error excused or hidden by another.
    Stored,
    Field,
    Default,
}

impl Subject {
    pub(super) fn is_whole_object(self) -> bool {
        matches!(self, Self::Object | Self::Status | Self::Stored)
    }

    /// Whether an error in a value that has not changed is excused.
    pub(super) fn is_ratcheted(self, target: Target) -> bool {
        match self {
            Self::Object => target.has(Feature::Ratcheting),
            Self::Status => target.has(Feature::StatusRatcheting),
            Self::Stored | Self::Field | Self::Default => false,
        }
    }
}

/// The settings that stay the same throughout the check of a value.
#[derive(Clone, Copy)]
pub(super) struct Settings<'p> {
    pub subject: Subject,
    pub pending: &'p Pending,
    pub target: Target,
}

impl<'p> Settings<'p> {
    pub(super) fn new(subject: Subject, pending: &'p Pending, target: Target) -> Self {
        Self {
            subject,
            pending,
            target,
        }
    }
}
