//! Manifests as they were at a git revision. git extracts them, and the usual reader reads them.

mod checkout;
mod command;
mod error;

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use crate::project::manifests;
use crdgen_engine::crds::Loaded;
use crdgen_engine::manifest::{self, Unparsed};
use crdgen_engine::model::{Crd, FileName};
use tempfile::TempDir;

use checkout::{Checkout, Extracted, Selection};
pub(crate) use error::Error;

pub(crate) struct Revision {
    name: String,
    /// `None` in a repository without any commit.
    tree: Option<String>,
    git_dir: PathBuf,
    /// The top of the working tree.
    top: PathBuf,
    working_directory: PathBuf,
    /// The copy of `top`, inside `temporary`.
    copy: PathBuf,
    temporary: TempDir,
}

/// A file of a revision.
pub(crate) struct File {
    /// The path is relative to the working directory, as the user would type it.
    pub path: PathBuf,
    pub extracted: PathBuf,
}

impl Revision {
    pub(crate) fn open(name: &str) -> Result<Self, Error> {
        let git = |args: &[&str]| command::line(args, name);
        let top = git(&["rev-parse", "--show-toplevel"])?;
        let tree = format!("{name}^{{tree}}");
        let tree = match git(&["rev-parse", "--verify", "--end-of-options", &tree]) {
            Ok(tree) => Some(tree),
            Err(_) if git(&["rev-list", "--all", "--max-count=1"])?.is_empty() => None,
            Err(_) => return Err(Error::UnknownRevision(name.to_owned())),
        };
        let real = |path: &Path| fs::canonicalize(path).map_err(Error::Extract);
        let temporary = TempDir::new().map_err(Error::Extract)?;
        Ok(Self {
            name: name.to_owned(),
            tree,
            git_dir: git(&["rev-parse", "--absolute-git-dir"])?.into(),
            top: real(Path::new(&top))?,
            working_directory: real(&env::current_dir().map_err(Error::Extract)?)?,
            copy: real(temporary.path())?.join("files"),
            temporary,
        })
    }

    /// Reads the file or folder at `path`. It gives nothing if the revision has no such path.
    pub(crate) fn read(&self, path: &Path) -> Result<Unparsed, Error> {
        Ok(self.load(self.files(path)?))
    }

    /// Extracts the file at `path`, or the manifests in the folder there.
    pub(crate) fn files(&self, path: &Path) -> Result<Vec<File>, Error> {
        let Some(from_top) = self.path_from_top(path) else {
            return Ok(Vec::new());
        };
        let extracted = self.extract(Selection::Path(&from_top))?;
        if let Some(submodule) = extracted.missing_submodules.first() {
            return Err(Error::Submodule {
                revision: self.name.clone(),
                path: self.as_typed(submodule).display().to_string(),
            });
        }
        if !extracted.links.is_empty() {
            // A link may lead to any file of the revision.
            self.extract(Selection::Everything)?;
        }
        // The reader passes over a dangling link, which here may stand for a whole folder of CRDs.
        let start = self.copy.join(&from_top);
        for link in &extracted.links {
            let is_hidden = link.strip_prefix(&from_top).is_ok_and(|below| {
                below
                    .iter()
                    .any(|part| manifest::is_hidden(Path::new(part)))
            });
            let is_read = from_top.starts_with(link) || self.top.join(link).is_dir() && !is_hidden;
            if is_read && !self.holds(&self.copy.join(link)) {
                return Err(self.broken_link(&self.as_typed(link)));
            }
        }
        if !start.exists() {
            return Ok(Vec::new());
        }
        let file = |found: Result<PathBuf, manifest::Error>| {
            let (extracted, is_walked) = match found {
                Ok(extracted) => (extracted, true),
                Err(error) => (error.file.into(), false),
            };
            let below = extracted.strip_prefix(&start).unwrap_or(&extracted);
            let path = PathBuf::from_iter(path.join(below).components());
            if is_walked && self.holds(&extracted) {
                Ok(File { path, extracted })
            } else {
                Err(self.broken_link(&path))
            }
        };
        let found = manifests::expand(&[&start], |_| false);
        found.into_iter().map(file).collect()
    }

    pub(crate) fn load(&self, files: Vec<File>) -> Unparsed {
        let named = |file: File| (self.file_name(&file), file.extracted);
        Unparsed::load_named(files.into_iter().map(named).collect())
    }

    /// A file is named `git:REV:PATH` in messages, and by its path alone in annotations.
    pub(crate) fn file_name(&self, file: &File) -> FileName {
        let path = file.path.strip_prefix(".").unwrap_or(&file.path).display();
        FileName::new(path.to_string()).shown_as(format!("git:{}:{path}", self.name))
    }

    /// Every file of the revision that holds a CRD, or may hold one and cannot be read.
    pub(crate) fn files_with_crds(&self) -> Result<Vec<PathBuf>, Error> {
        let mut files = self.extract(Selection::Path(Path::new("")))?.files;
        files.retain(|file| may_hold_crds(&self.copy.join(file)));
        Ok(files.iter().map(|file| self.as_typed(file)).collect())
    }

    fn extract(&self, selection: Selection) -> Result<Extracted, Error> {
        let Some(tree) = &self.tree else {
            return Ok(Extracted::default());
        };
        let checkout = Checkout {
            name: &self.name,
            top: &self.top,
            target: &self.copy,
            index: &self.temporary.path().join("index"),
            selection,
        };
        checkout.run(&self.git_dir, tree, Path::new(""))
    }

    /// Whether the path leads to an extracted file. A symbolic link may dangle, or lead out of the
    /// copy.
    fn holds(&self, extracted: &Path) -> bool {
        fs::canonicalize(extracted).is_ok_and(|real| real.starts_with(&self.copy))
    }

    /// Makes `path` relative to the top of the repository, or gives `None` if it is outside. The
    /// path need not exist today.
    fn path_from_top(&self, path: &Path) -> Option<PathBuf> {
        let mut absolute = PathBuf::new();
        for part in self.working_directory.join(path).components() {
            if part == Component::ParentDir {
                absolute.pop();
            } else {
                absolute.push(part);
            }
        }
        // An absolute path may reach the repository through a symbolic link.
        let is_top = |folder: &&Path| fs::canonicalize(folder).is_ok_and(|real| real == self.top);
        let top = absolute.ancestors().filter(is_top).last()?;
        Some(absolute.strip_prefix(top).ok()?.to_owned())
    }

    /// Makes a path from the top of the repository relative to the working directory.
    fn as_typed(&self, from_top: &Path) -> PathBuf {
        let absolute = self.top.join(from_top);
        let way = |(levels, above): (usize, &Path)| {
            Some(Path::new(&"../".repeat(levels)).join(absolute.strip_prefix(above).ok()?))
        };
        let found = self.working_directory.ancestors().enumerate().find_map(way);
        found.unwrap_or(absolute)
    }

    fn broken_link(&self, path: &Path) -> Error {
        Error::BrokenLink {
            revision: self.name.clone(),
            path: path.display().to_string(),
        }
    }
}

/// A Helm template or a Git LFS pointer cannot be read, and must not pass for a file without CRDs.
fn may_hold_crds(file: &Path) -> bool {
    let text = manifest::decode(&fs::read(file).unwrap_or_default()).0;
    if !text.contains(Crd::KIND) {
        return manifest::is_lfs_pointer(&text);
    }
    let crds = Loaded::from(manifests::read(&[file]));
    !crds.definitions.is_empty()
        || !crds.errors.is_empty() && text.contains("apiextensions.k8s.io/")
}
