//! What one file may ask of the reader.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Cause;

pub(super) const MAX_FILE_BYTES: usize = 128 << 20;
/// A schema takes two levels for each of its own, and three for a list of objects.
pub(super) const MAX_DEPTH: usize = 512;
pub(super) const MAX_VALUES: usize = 8_000_000;
pub(super) const MAX_DOCUMENTS: usize = 250_000;
pub(super) const MAX_ALIAS_BYTES: usize = 128 << 20;

/// Whether a file looks like more values than the limit. Nearly every value ends a line, follows
/// a comma or opens a bracket, and those can be counted before any memory is spent.
pub(super) fn has_too_many_values(text: &str) -> bool {
    let marks = || {
        text.bytes()
            .filter(|byte| matches!(byte, b'\n' | b',' | b'{' | b'['))
    };
    text.len() > MAX_VALUES && marks().count() > MAX_VALUES
}

/// The values read so far in one document.
#[derive(Default)]
pub(super) struct ValueCount(usize);

impl ValueCount {
    /// Counts a value that has `depth` lists and objects around it.
    pub(super) fn add(&mut self, depth: usize) -> Result<(), Cause> {
        self.0 += 1;
        if depth > MAX_DEPTH {
            Err(Cause::TooDeep)
        } else if self.0 > MAX_VALUES {
            Err(Cause::TooManyValues)
        } else {
            Ok(())
        }
    }
}

/// The memory that anchors and aliases have copied so far in one file.
#[derive(Default)]
pub(super) struct AliasBytes(AtomicUsize);

impl AliasBytes {
    pub(super) fn add(&self, bytes: usize) -> Result<(), Cause> {
        let before = self.0.fetch_add(bytes, Ordering::Relaxed);
        if before.saturating_add(bytes) > MAX_ALIAS_BYTES {
            return Err(Cause::TooManyAliases);
        }
        Ok(())
    }
}
