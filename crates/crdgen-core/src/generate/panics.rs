//! Calls into the author's code, which may panic.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crdgen_engine::model::floor_boundary;

/// The most bytes of a panic's message that a finding quotes.
const QUOTED: usize = 160;

thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });

/// The result of `work`, or the first line of the message with which it panicked.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| {
        let message = (payload.downcast_ref::<String>().map(String::as_str))
            .or(payload.downcast_ref::<&str>().copied());
        let line = message.and_then(|text| text.lines().next());
        let line = line.unwrap_or("no message");
        line[..floor_boundary(line, QUOTED)].to_owned()
    })
}

/// Keeps the panics that [`catch`] reports off stderr. The hook belongs to the whole process, so
/// only the command line calls this.
pub(crate) fn silence_caught() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !IS_CATCHING.get() {
            previous(info);
        }
    }));
}
