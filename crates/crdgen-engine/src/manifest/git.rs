//! Manifests as they were at a git revision.

use std::io;
use std::path::Path;
use std::process::Command;

use super::files::{INDEX, is_hidden, is_manifest};
use super::{Manifests, read_bytes};
use crate::model::FileName;
use crate::threads;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run git")]
    Run(#[source] io::Error),
    #[error(
        "git cannot read `{revision}`: {complaint}\n  help: name a commit, branch or tag of this repository; a shallow clone must fetch it first"
    )]
    Refused { revision: String, complaint: String },
}

/// Reads the file or folder at `path`, from the working directory, as a checkout of it is read.
pub fn read(revision: &str, path: &Path) -> Result<Manifests, Error> {
    let git = |command: &mut Command| {
        let output = command.output().map_err(Error::Run)?;
        let complaint = String::from_utf8_lossy(&output.stderr)
            .trim()
            .trim_start_matches("fatal: ")
            .to_owned();
        match output.status.success() {
            true => Ok(output.stdout),
            false => Err(Error::Refused {
                revision: revision.to_owned(),
                complaint,
            }),
        }
    };
    let listing = git(Command::new("git")
        .args(["ls-tree", "-r", "-z", "--end-of-options", revision])
        .arg(path))?;
    let listing = String::from_utf8_lossy(&listing);
    let files: Vec<_> = listing.split('\0').filter_map(regular_file).collect();
    let indexes = files.iter().filter(|(_, file)| file.ends_with(INDEX));
    let charts: Vec<_> = indexes
        .map(|(_, index)| index.with_file_name("chart"))
        .collect();
    let top = path.strip_prefix(".").unwrap_or(path);
    let is_wanted = |file: &Path| {
        let mut below = file.ancestors().take_while(|part| *part != top);
        file == top
            || is_manifest(file)
                && !below.any(|part| is_hidden(part) || charts.iter().any(|chart| chart == part))
    };
    let wanted = files.iter().filter(|(_, file)| is_wanted(file));
    let read = threads::map(wanted, |(object, file)| {
        let bytes = git(Command::new("git").args(["cat-file", "blob", object]))?;
        let name = FileName::at_revision(revision, file.display().to_string());
        Ok(read_bytes(name, bytes))
    });
    read.into_iter().collect()
}

/// The object and the path in a line such as `100644 blob 3f1a..<tab>crds/a.yaml`.
fn regular_file(entry: &str) -> Option<(&str, &Path)> {
    let (facts, path) = entry.split_once('\t')?;
    Some((
        facts.strip_prefix("100")?.rsplit(' ').next()?,
        Path::new(path),
    ))
}
