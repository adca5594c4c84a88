//! The limits on the size of one file.

pub(super) const MAX_FILE_BYTES: usize = 2 << 30;
/// The limit on the text that is parsed as a whole. The items of a large `List` count one by one.
pub(super) const MAX_DOCUMENT_BYTES: usize = 128 << 20;
/// A schema takes two levels for each of its own, and three for a list of objects.
pub(super) const MAX_DEPTH: usize = 512;
pub(super) const MAX_DOCUMENTS: usize = 250_000;
/// The limit on the values of one file that are in memory together.
pub(super) const MAX_VALUE_BYTES: usize = 320 << 20;
pub(super) const MAX_ALIAS_BYTES: usize = 128 << 20;
/// A larger `List` is parsed item by item. Other documents of this size are parsed one at a time,
/// since each may take all the memory that is allowed.
pub(super) const LARGE_DOCUMENT_BYTES: usize = 2 << 20;
