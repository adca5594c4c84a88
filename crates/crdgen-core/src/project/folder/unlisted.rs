//! Where to look for generated files that the index has lost.

use crate::project::index::INDEX;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// The files in `folder` that crdgen may have written. If `folder` is a project's root, it holds
/// many unrelated files, so only the `used` folders are searched.
pub(super) fn candidates(folder: &Path, used: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let is_project =
        |folder: &Path| folder.join("Cargo.toml").exists() || folder.join(".git").exists();
    let walk = |top: &Path, depth| {
        let is_wanted = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            // A folder with an index of its own is another generator's.
            entry.depth() == 0
                || !is_hidden && !entry.path().join(INDEX).exists() && !is_project(entry.path())
        };
        let walk = WalkDir::new(Path::new(".").join(top)).max_depth(depth);
        let entries = walk.into_iter().filter_entry(is_wanted);
        let paths = entries.flatten().map(DirEntry::into_path);
        Vec::from_iter(paths.map(|path| path.strip_prefix(".").unwrap_or(&path).to_owned()))
    };
    let mut paths: Vec<_> = used.iter().flat_map(|used| walk(used, 1)).collect();
    if !is_project(folder) {
        paths.extend(walk(folder, usize::MAX));
    }
    let is_written = |end: &OsStr| ["json", "md", "yaml", "yml"].map(OsStr::new).contains(&end);
    paths.retain(|path| path.extension().is_some_and(is_written));
    paths.sort();
    paths
}
