//! Counts memory and depth while a file is parsed, and stops the parser at the limits.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use super::Cause;
use super::limits::{MAX_ALIAS_BYTES, MAX_DEPTH, MAX_VALUE_BYTES};

/// What the allocator takes for a value in a list that is still growing, for the smallest string,
/// and for a node of an object's tree, which is at least half full.
const VALUE_BYTES: usize = 48;
const TEXT_BYTES: usize = 24;
const NODE_BYTES: usize = 640;
const NODE_MEMBERS: usize = 6;
/// A meter reports to the budget only after this many bytes, since other threads share the budget.
const REPORT_BYTES: usize = 1 << 20;

/// Counts the memory that one file's values and aliases take.
#[derive(Default)]
pub(super) struct Budget {
    values: AtomicUsize,
    aliases: AtomicUsize,
}

/// Counts the memory of one document.
pub(super) struct Meter<'b> {
    values: &'b AtomicUsize,
    aliases: &'b AtomicUsize,
    unreported: usize,
}

/// The size and depth of a value.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    bytes: usize,
    depth: usize,
}

impl Budget {
    /// Makes a meter for a document that stays in memory.
    pub(super) fn meter(&self) -> Meter<'_> {
        self.meter_apart(self)
    }

    /// Makes a meter for a document that is dropped soon. Only `own` counts the document's values.
    pub(super) fn meter_apart<'b>(&'b self, own: &'b Self) -> Meter<'b> {
        Meter {
            values: &own.values,
            aliases: &self.aliases,
            unreported: 0,
        }
    }
}

impl Meter<'_> {
    /// Counts a value that has `depth` lists and objects around it.
    pub(super) fn enter(&mut self, depth: usize) -> Result<(), Cause> {
        self.unreported += VALUE_BYTES;
        if depth > MAX_DEPTH {
            Err(Cause::TooDeep)
        } else if self.unreported > REPORT_BYTES {
            self.report()
        } else {
            Ok(())
        }
    }

    pub(super) fn text(&mut self, length: usize) {
        self.unreported += TEXT_BYTES + length;
    }

    /// Counts the key of a member that comes after `others` other members.
    pub(super) fn member(&mut self, others: usize, key_length: usize) {
        self.unreported += member_bytes(others, key_length);
    }

    /// Counts what an anchor or an alias copies.
    pub(super) fn copy(&mut self, extent: Extent, depth: usize) -> Result<(), Cause> {
        if self.aliases.fetch_add(extent.bytes, Ordering::Relaxed) + extent.bytes > MAX_ALIAS_BYTES
        {
            return Err(Cause::TooManyAliases);
        }
        self.unreported += extent.bytes;
        self.enter(depth + extent.depth)
    }

    pub(super) fn report(&mut self) -> Result<(), Cause> {
        let bytes = std::mem::take(&mut self.unreported);
        if self.values.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_VALUE_BYTES {
            Err(Cause::TooManyValues)
        } else {
            Ok(())
        }
    }
}

fn member_bytes(others: usize, key_length: usize) -> usize {
    let is_new_node = others == 0 || others > NODE_MEMBERS && others.is_multiple_of(NODE_MEMBERS);
    TEXT_BYTES + key_length + if is_new_node { NODE_BYTES } else { 0 }
}

impl Extent {
    pub(super) fn of(value: &Value) -> Self {
        let own = |bytes| Self {
            bytes: VALUE_BYTES + bytes,
            depth: 0,
        };
        let hold = |outer: Self, key: usize, inner: Self| Self {
            bytes: outer.bytes + key + inner.bytes,
            depth: outer.depth.max(inner.depth + 1),
        };
        match value {
            Value::String(text) => own(TEXT_BYTES + text.len()),
            Value::Array(items) => items
                .iter()
                .fold(own(0), |list, item| hold(list, 0, Self::of(item))),
            Value::Object(members) => {
                members
                    .iter()
                    .enumerate()
                    .fold(own(0), |object, (others, (key, member))| {
                        hold(object, member_bytes(others, key.len()), Self::of(member))
                    })
            }
            _ => own(0),
        }
    }
}
