//! Keeps recursion over deep expressions, types and values from overflowing the caller's stack.

/// Room for whatever runs between two calls of [`grow`], in an unoptimised build too.
const RED_ZONE: usize = 512 << 10;
const SEGMENT: usize = 4 << 20;

/// Runs one level of a recursion, on a new stack segment if little of this one is left.
pub(super) fn grow<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, SEGMENT, level)
}
