//! A progress line on a terminal, for a run that turns out to be long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(700);
const FRAME: Duration = Duration::from_millis(100);

/// Runs `work` under a progress line, and erases the line afterwards. `work` gets a function to
/// call after each step, from any thread. Without a `total`, the line shows only the elapsed time.
pub(super) fn show<T>(
    label: &'static str,
    total: Option<usize>,
    work: impl FnOnce(&(dyn Fn() + Sync)) -> T,
) -> T {
    if !io::stderr().is_terminal() {
        return work(&|| ());
    }
    let template = match total {
        Some(_) => "{msg} {pos}/{len} {wide_bar} {elapsed}",
        None => "{msg} {spinner} {elapsed}",
    };
    let bar = &ProgressBar::with_draw_target(
        total.map(|total| total as u64),
        ProgressDrawTarget::hidden(),
    )
    .with_style(
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
    )
    .with_message(label);
    thread::scope(|scope| {
        // Dropping the sender, as this closure ends, stops the drawing.
        let (_running, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            let still_running = |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if still_running(PATIENCE) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while still_running(FRAME) {
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        work(&|| bar.inc(1))
    })
}
