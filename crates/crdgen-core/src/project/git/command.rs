//! Runs git.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

use super::error::Error;

/// What `git` prints when it is given `input`. `revision` is for the error.
pub(super) fn output(git: &mut Command, input: &[u8], revision: &str) -> Result<Vec<u8>, Error> {
    let mut child = git
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(Error::Run)?;
    let stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        // git writes while it reads, so a second thread feeds it. A failed write is ignored,
        // because git's exit code reports the failure.
        let write = || stdin.map(|mut stdin| stdin.write_all(input));
        thread::Builder::new().spawn_scoped(scope, write)?;
        child.wait_with_output()
    });
    let output = output.map_err(Error::Run)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(Error::Refused {
        revision: revision.to_owned(),
        complaint: complaint.trim().trim_start_matches("fatal: ").to_owned(),
    })
}

/// The one line that git prints for these arguments, in the working directory.
pub(super) fn line(args: &[&str], revision: &str) -> Result<String, Error> {
    let printed = output(Command::new("git").args(args), &[], revision)?;
    Ok(String::from_utf8_lossy(&printed)
        .trim_end_matches('\n')
        .to_owned())
}
