//! Has git write some files of a revision into a temporary folder.
//!
//! This is a checkout through an index of its own, so the repository is not touched and filters such
//! as Git LFS run. `git archive` would leave out submodules, and the files marked `export-ignore`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crdgen_engine::manifest::is_manifest;

use super::command;
use super::error::Error;
use crate::project::index::INDEX;

/// These settings would make git leave files out, or write into the repository.
const SWITCHED_OFF: [&str; 4] = [
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "submodule.recurse=false",
];

/// Which files to extract.
#[derive(Clone, Copy)]
pub(super) enum Selection<'s> {
    /// The manifests at or below this path, which is relative to the top of the repository.
    Path(&'s Path),
    Everything,
}

/// What a checkout came across. Each path is from the top of the repository.
#[derive(Default)]
pub(super) struct Extracted {
    pub files: Vec<PathBuf>,
    pub links: Vec<PathBuf>,
    /// The submodules that are not cloned, or that lack the commit.
    pub missing_submodules: Vec<PathBuf>,
}

pub(super) struct Checkout<'c> {
    /// The revision as the user named it.
    pub name: &'c str,
    /// The top of the user's working tree, where the submodules are.
    pub top: &'c Path,
    /// The temporary folder that receives the copy of `top`.
    pub target: &'c Path,
    /// Where git may keep its index.
    pub index: &'c Path,
    pub selection: Selection<'c>,
}

impl Selection<'_> {
    /// Whether `entry` is at, above or below the selected path.
    fn touches(self, entry: &Path) -> bool {
        match self {
            Self::Path(path) => entry.starts_with(path) || path.starts_with(entry),
            Self::Everything => true,
        }
    }

    fn has_file(self, file: &Path) -> bool {
        match self {
            Self::Path(path) => {
                file == path
                    || file.starts_with(path) && (is_manifest(file) || file.ends_with(INDEX))
            }
            Self::Everything => true,
        }
    }
}

impl Checkout<'_> {
    /// Extracts `tree` of the repository or submodule at `folder`, and then its own submodules.
    pub(super) fn run(
        &self,
        git_dir: &Path,
        tree: &str,
        folder: &Path,
    ) -> Result<Extracted, Error> {
        let work_tree = self.target.join(folder);
        fs::create_dir_all(&work_tree).map_err(Error::Extract)?;
        let git = |args: &[&str], input: &[u8]| {
            let mut git = Command::new("git");
            git.args(SWITCHED_OFF.iter().flat_map(|setting| ["-c", setting]))
                .args(args)
                .env("GIT_DIR", git_dir)
                .env("GIT_WORK_TREE", &work_tree)
                .env("GIT_INDEX_FILE", self.index)
                .current_dir(&work_tree);
            command::output(&mut git, input, self.name)
        };
        git(&["read-tree", tree], &[])?;
        let listing = git(&["ls-files", "--stage", "-z"], &[])?;

        let mut extracted = Extracted::default();
        let (mut wanted, mut submodules) = (Vec::new(), Vec::new());
        // Each entry is as `100644 3f1a.. 0<tab>crds/a.yaml`.
        for entry in listing.split_inclusive(|&byte| byte == 0) {
            let text = String::from_utf8_lossy(entry);
            let Some((facts, name)) = text.trim_end_matches('\0').split_once('\t') else {
                continue;
            };
            let path = folder.join(name);
            match Vec::from_iter(facts.split(' '))[..] {
                _ if !self.selection.touches(&path) => continue,
                ["160000", commit, _] => {
                    submodules.push((path, commit.to_owned()));
                    continue;
                }
                ["120000", ..] => extracted.links.push(path),
                _ if self.selection.has_file(&path) => extracted.files.push(path),
                _ => continue,
            }
            wanted.extend(&entry[facts.len() + 1..]);
        }
        git(&["checkout-index", "--force", "-z", "--stdin"], &wanted)?;

        for (path, commit) in submodules {
            match self.run(&self.top.join(&path).join(".git"), &commit, &path) {
                Ok(inner) => {
                    extracted.files.extend(inner.files);
                    extracted.links.extend(inner.links);
                    (extracted.missing_submodules).extend(inner.missing_submodules);
                }
                Err(Error::Refused { .. }) => extracted.missing_submodules.push(path),
                Err(error) => return Err(error),
            }
        }
        Ok(extracted)
    }
}
