//! The files of a commit, with those of its submodules.

use std::collections::BTreeMap;
use std::path::Path;

use super::Error;
use super::command::Repository;

/// By path from the top of the repository.
#[derive(Default)]
pub(super) struct Listing {
    pub blobs: BTreeMap<String, Blob>,
    /// Those that are not checked out, or that lack the commit.
    pub unread_submodules: Vec<String>,
}

pub(super) struct Blob {
    pub repository: Repository,
    pub object: String,
    pub is_link: bool,
}

impl Listing {
    /// `top` is the repository's folder.
    pub(super) fn new(revision: &str, top: &Path) -> Result<Self, Error> {
        let mut listing = Self::default();
        listing.add(&Repository::Current, revision, "", top)?;
        Ok(listing)
    }

    fn add(
        &mut self,
        repository: &Repository,
        revision: &str,
        folder: &str,
        top: &Path,
    ) -> Result<(), Error> {
        let args = [
            "ls-tree",
            "-rz",
            "--full-tree",
            "--end-of-options",
            revision,
        ];
        let lines = repository.git(revision, &args)?;
        // Each is as `100644 blob 3f1a..<tab>crds/a.yaml`.
        let lines = String::from_utf8_lossy(&lines);
        for (facts, path) in lines.split('\0').filter_map(|line| line.split_once('\t')) {
            let path = format!("{folder}{path}");
            if let Some((mode, object)) = facts.split_once(" blob ") {
                let blob = Blob {
                    repository: repository.clone(),
                    object: object.to_owned(),
                    is_link: mode == "120000",
                };
                self.blobs.insert(path, blob);
            } else if let Some((_, commit)) = facts.split_once(" commit ") {
                let submodule = Repository::Submodule(top.join(&path).join(".git").into());
                if (self.add(&submodule, commit, &format!("{path}/"), top)).is_err() {
                    self.unread_submodules.push(path);
                }
            }
        }
        Ok(())
    }
}
