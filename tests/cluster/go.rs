//! Runs the Go programs in `tests/go`.

use std::process::{Command, Stdio};

pub(crate) const MODULE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/go");

/// What `go` prints for these arguments.
#[track_caller]
pub(crate) fn run(args: &[&str]) -> String {
    let mut go = Command::new("go");
    go.args(args).current_dir(MODULE).stderr(Stdio::inherit());
    let output = go.output().expect("this test needs Go on PATH");
    assert!(output.status.success(), "go {args:?} failed");
    String::from_utf8(output.stdout).unwrap()
}
