//! From the paths on a command line to the bytes of files.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::limits::MAX_FILE_BYTES;
use super::{Cause, Error};

/// Lists the files that `paths` stand for, in order and without repeats. `skipped_in` names the
/// files to skip below a folder. Unlike an excluded file, such a file is read if `paths` names it.
pub fn expand(
    paths: &[impl AsRef<Path>],
    is_excluded: impl Fn(&Path) -> bool,
    skipped_in: impl Fn(&Path) -> Vec<PathBuf>,
) -> Vec<Result<PathBuf, Error>> {
    let mut seen = HashSet::new();
    let mut is_new = |path: &Path| seen.insert(fs::canonicalize(path).unwrap_or(path.to_owned()));
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if is_stdin(path) || !path.is_dir() {
            let is_wanted = is_stdin(path) || !is_excluded(path);
            files.extend((is_wanted && is_new(path)).then(|| Ok(path.to_owned())));
            continue;
        }
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        let mut skipped = HashSet::new();
        let entries = walk.into_iter().filter_entry(|entry| {
            if entry.file_type().is_dir() {
                skipped.extend(skipped_in(entry.path()));
            }
            is_wanted(entry)
                && !is_excluded(entry.path())
                && !skipped.contains(entry.path())
                && (leads_back(entry) || is_new(entry.path()))
        });
        files.extend(entries.filter_map(|entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
            Err(error) => walk_error(error).map(Err),
        }));
    }
    files
}

/// Whether the path is `-`.
pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn is_wanted(entry: &DirEntry) -> bool {
    let path = entry.path();
    entry.depth() == 0 || !is_hidden(path) && (entry.file_type().is_dir() || is_manifest(path))
}

/// Whether the entry links to a folder above it. Such a link is kept, so that the walk reports the
/// loop.
fn leads_back(entry: &DirEntry) -> bool {
    if !entry.path_is_symlink() {
        return false;
    }
    let target = fs::canonicalize(entry.path()).ok();
    let mut above = entry.path().ancestors().skip(1).take(entry.depth());
    above.any(|folder| fs::canonicalize(folder).ok() == target)
}

/// Whether the file's name starts with a dot.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether the file's extension is that of YAML or JSON.
pub fn is_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["yaml", "yml", "json"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// Converts an error from the walk. It ignores a hidden link, and a dangling link that is not named
/// like a manifest.
fn walk_error(error: walkdir::Error) -> Option<Error> {
    let path = error.path().unwrap_or(Path::new("")).to_owned();
    let cause = match error.loop_ancestor() {
        Some(ancestor) => Cause::LinkLoop(ancestor.display().to_string()),
        None => Cause::Io(error.into_io_error()?),
    };
    let dangling = matches!(&cause, Cause::Io(error) if error.kind() == io::ErrorKind::NotFound);
    let skipped = path.is_symlink() && (is_hidden(&path) || dangling && !is_manifest(&path));
    (!skipped).then(|| cause.in_file(path.display()))
}

/// The name by which findings know a file.
pub fn file_name(path: &Path) -> String {
    if is_stdin(path) {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
}

pub(super) fn open(path: &Path) -> Result<Box<dyn Read>, Cause> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path).map_err(Cause::Io)?;
    if file.metadata().map_err(Cause::Io)?.len() > MAX_FILE_BYTES as u64 {
        return Err(Cause::TooLarge);
    }
    Ok(Box::new(file))
}
