//! Where a marker stands in the author's source.
//!
//! Places are recorded only in a run of their own, whose schema serves to place findings and for
//! nothing else. So a place can neither reach a generated file nor change one.

use std::cell::Cell;
use std::panic::Location;

use serde_json::{Value, json};

/// Which place a marker leaves beside its hint.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only the generator records")
)]
enum Recording {
    /// Where the marker is applied.
    Caller,
    /// This place, for a marker that was stored to be applied later.
    Fixed(&'static Location<'static>),
}

thread_local!(static RECORDING: Cell<Option<Recording>> = const { Cell::new(None) });

pub(super) fn is_recorded() -> bool {
    RECORDING.get().is_some()
}

/// `[file, line, column]`, while places are recorded.
#[track_caller]
pub(super) fn of_caller() -> Option<Value> {
    let place = match RECORDING.get()? {
        Recording::Caller => Location::caller(),
        Recording::Fixed(place) => place,
    };
    Some(json!([place.file(), place.line(), place.column()]))
}

/// Runs `work`, which must not panic, while places are recorded on this thread.
#[cfg(feature = "cli")]
pub(crate) fn with_places<T>(work: impl FnOnce() -> T) -> T {
    with_recording(Some(Recording::Caller), work)
}

/// Applies a marker that was written at `place`, and stored to be applied later.
#[cfg(feature = "cli")]
pub(crate) fn as_written_at(place: &'static Location<'static>, apply: impl FnOnce()) {
    with_recording(RECORDING.get().map(|_| Recording::Fixed(place)), apply);
}

#[cfg(feature = "cli")]
fn with_recording<T>(recording: Option<Recording>, work: impl FnOnce() -> T) -> T {
    let before = RECORDING.replace(recording);
    let result = work();
    RECORDING.set(before);
    result
}
