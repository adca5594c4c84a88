//! The limits on the size of one file.

pub(super) const MAX_FILE_BYTES: usize = 128 << 20;
/// A schema takes two levels for each of its own, and three for a list of objects.
pub(super) const MAX_DEPTH: usize = 512;
pub(super) const MAX_DOCUMENTS: usize = 250_000;
/// The limit on the values of one file that are in memory together.
pub(super) const MAX_VALUE_BYTES: usize = 320 << 20;
pub(super) const MAX_ALIAS_BYTES: usize = 128 << 20;
