//! The Go programs that crdgen is compared with, at the versions in `tests/go/go.mod`.

use std::process::{Command, Stdio};

pub(crate) const MODULE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/go");

/// Builds the tool and gives its path, or nothing on a machine without Go.
pub(crate) fn tool(name: &str) -> Option<String> {
    let mut go = Command::new("go");
    go.args(["tool", "-n", name])
        .current_dir(MODULE)
        .stderr(Stdio::inherit());
    let Ok(output) = go.output() else {
        eprintln!("Leaving out the comparison with {name}, which needs Go.");
        return None;
    };
    assert!(output.status.success(), "{name} did not build");
    Some(String::from_utf8(output.stdout).unwrap().trim().to_owned())
}
