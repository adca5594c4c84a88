//! Where to look for generated files that the index has lost.

use crate::project::index::INDEX;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// The files in `folder` that crdgen may have written. A folder that is a project's root holds much
/// else, so there only the `used` folders are looked into.
pub(super) fn candidates(folder: &Path, used: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let is_project = |folder: &Path| {
        ["Cargo.toml", ".git"]
            .iter()
            .any(|name| folder.join(name).exists())
    };
    let walk = |top: &Path, depth| {
        let is_wanted = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            // A folder with an index of its own is another generator's.
            entry.depth() == 0
                || !is_hidden && !entry.path().join(INDEX).exists() && !is_project(entry.path())
        };
        let entries = WalkDir::new(Path::new(".").join(top))
            .max_depth(depth)
            .into_iter();
        let paths = entries
            .filter_entry(is_wanted)
            .flatten()
            .map(DirEntry::into_path);
        Vec::from_iter(paths.map(|path| path.strip_prefix(".").unwrap_or(&path).to_owned()))
    };
    let mut paths: Vec<_> = used.iter().flat_map(|used| walk(used, 1)).collect();
    if !is_project(folder) {
        paths.extend(walk(folder, usize::MAX));
    }
    let is_written = |end: &str| ["json", "md", "yaml", "yml"].contains(&end);
    paths.retain(|path| {
        path.extension()
            .and_then(|end| end.to_str())
            .is_some_and(is_written)
    });
    paths.sort();
    paths
}
