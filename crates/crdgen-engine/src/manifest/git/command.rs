//! Runs git.

use std::io::{BufRead, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread;

use super::{Error, File};

#[derive(Clone, PartialEq)]
pub(super) enum Repository {
    /// The one around the working directory.
    Current,
    /// With the path of its `.git`.
    Submodule(Arc<Path>),
}

impl Repository {
    /// What git prints. `revision` is for the error.
    pub(super) fn git(&self, revision: &str, args: &[&str]) -> Result<Vec<u8>, Error> {
        output(self.command().args(args), "", revision)
    }

    /// One process reads all the files, since a folder may have thousands.
    pub(super) fn contents(&self, revision: &str, files: &[File]) -> Result<Vec<Vec<u8>>, Error> {
        let objects = String::from_iter(files.iter().flat_map(|file| [&file.blob.object, "\n"]));
        let args = ["cat-file", "--batch=%(objectsize)"];
        let batch = output(self.command().args(args), &objects, revision)?;
        let mut rest = batch.as_slice();
        let next = |file: &File| {
            take_object(&mut rest).ok_or_else(|| Error::Refused {
                revision: revision.to_owned(),
                complaint: format!("the content of {} is missing", file.path),
            })
        };
        files.iter().map(next).collect()
    }

    fn command(&self) -> Command {
        let mut git = Command::new("git");
        if let Self::Submodule(git_dir) = self {
            git.arg("--git-dir").arg(&**git_dir);
        }
        git
    }
}

/// Takes a line with a size, that many bytes and a line end from the start of `batch`.
fn take_object(batch: &mut &[u8]) -> Option<Vec<u8>> {
    let mut size = String::new();
    batch.read_line(&mut size).ok()?;
    let (bytes, rest) = batch.split_at_checked(size.trim_end().parse().ok()?)?;
    *batch = rest.strip_prefix(b"\n")?;
    Some(bytes.to_vec())
}

fn output(git: &mut Command, input: &str, revision: &str) -> Result<Vec<u8>, Error> {
    let mut child = git
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(Error::Run)?;
    let stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        // git answers while it reads. If it stops early, its exit code tells.
        let write = || stdin.map(|mut stdin| stdin.write_all(input.as_bytes()));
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
