//! Manifests as they were at a git revision.

mod command;
mod listing;

use std::collections::{BTreeMap, HashSet};
use std::path::{MAIN_SEPARATOR, Path};
use std::{fs, io, slice};

use super::files::{is_hidden, is_manifest};
use super::{INDEX, Index, Manifests, decode, read_bytes};
use crate::model::FileName;
use crate::threads;
use command::Repository;
use listing::{Blob, Listing};

/// As in Linux.
const MOST_LINKS: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run git")]
    Run(#[source] io::Error),
    #[error(
        "git cannot read `{revision}`: {complaint}\n  help: name a commit, branch or tag of this repository; a shallow clone must fetch it first"
    )]
    Refused { revision: String, complaint: String },
    #[error(
        "at `{revision}`, {path} leads through a symbolic link to nothing in the repository, or round in a loop\n  help: name the files themselves, as `git:{revision}:PATH`"
    )]
    BrokenLink { revision: String, path: String },
}

/// The files of one commit.
pub struct Revision {
    name: String,
    /// The repository's folder.
    top: String,
    /// The working directory, from `top`.
    prefix: String,
    /// By path from `top`.
    blobs: BTreeMap<String, Blob>,
    unread_submodules: Vec<String>,
}

/// A file of a [`Revision`].
pub struct File<'r> {
    /// As it was asked for: from the working directory, and through any symbolic links.
    pub path: String,
    blob: &'r Blob,
}

impl Revision {
    pub fn open(name: &str) -> Result<Self, Error> {
        let args = ["rev-parse", "--show-toplevel", "--show-prefix"];
        let place = Repository::Current.git(name, &args)?;
        let place = String::from_utf8_lossy(&place);
        let (top, prefix) = place
            .trim_end_matches('\n')
            .split_once('\n')
            .unwrap_or((place.trim_end(), ""));
        let Listing {
            blobs,
            unread_submodules,
        } = Listing::new(name, Path::new(top))?;
        Ok(Self {
            name: name.to_owned(),
            top: top.to_owned(),
            prefix: prefix.to_owned(),
            blobs,
            unread_submodules,
        })
    }

    /// Reads the file or folder at `path` as a checkout of it is read.
    pub fn read(&self, path: &Path) -> Result<Manifests, Error> {
        let mut files = self.files(path)?;
        let mut charts = HashSet::new();
        for file in &files {
            if let Some(folder) = file.path.strip_suffix(INDEX) {
                let index = Index::parse(&self.text(file)?);
                charts.extend(index.chart_files().map(|name| format!("{folder}{name}")));
            }
        }
        files.retain(|file| !file.path.ends_with(INDEX) && !charts.contains(&file.path));
        let contents = files.iter().zip(self.contents(&files)?);
        let read = threads::map(contents, |(file, bytes)| {
            read_bytes(self.file_name(file), bytes)
        });
        Ok(read.into_iter().collect())
    }

    /// The file at `path`, or the manifests and indexes in the folder there.
    pub fn files(&self, path: &Path) -> Result<Vec<File<'_>>, Error> {
        let shown = with_slashes(path.strip_prefix(".").unwrap_or(path));
        let Some(from_top) = self.seen_from_top(path) else {
            return Ok(Vec::new());
        };
        let mut files = Vec::new();
        if let Some(real) = self.resolve(&from_top)? {
            self.collect(
                shown.trim_end_matches('/'),
                &real,
                &mut Vec::new(),
                &mut files,
            )?;
        }
        Ok(files)
    }

    /// The submodules in or around `path` whose files cannot be had, from the repository's top.
    pub fn unread_submodules(&self, path: &Path) -> Result<Vec<&str>, Error> {
        let place = self.seen_from_top(path).map(|path| self.follow(&path));
        let Some(place) = place.transpose()?.flatten() else {
            return Ok(Vec::new());
        };
        let overlaps =
            |one: &&str| Path::new(&place).starts_with(one) || Path::new(one).starts_with(&place);
        let all = self.unread_submodules.iter().map(String::as_str);
        Ok(all.filter(overlaps).collect())
    }

    /// The manifests anywhere in the repository that hold `text`.
    pub fn files_with(&self, text: &str) -> Result<Vec<File<'_>>, Error> {
        let found = Repository::Current.git(
            &self.name,
            &[
                "grep",
                "-lzF",
                "--no-color",
                "--full-name",
                "-e",
                text,
                &self.name,
                "--",
                ":/",
            ],
        );
        let found = match found {
            // It fails without a word when nothing matches.
            Err(Error::Refused { complaint, .. }) if complaint.is_empty() => Vec::new(),
            found => found?,
        };
        let up = "../".repeat(self.prefix.matches('/').count());
        let file = |line: &str| {
            let path = line.strip_prefix(&self.name)?.strip_prefix(':')?;
            Some(File {
                path: (path.strip_prefix(&self.prefix))
                    .map_or_else(|| format!("{up}{path}"), str::to_owned),
                blob: self
                    .blobs
                    .get(path)
                    .filter(|_| is_manifest(Path::new(path)))?,
            })
        };
        Ok(String::from_utf8_lossy(&found)
            .split('\0')
            .filter_map(file)
            .collect())
    }

    pub fn file_name(&self, file: &File) -> FileName {
        FileName::at_revision(&self.name, &file.path)
    }

    /// The bytes of each file.
    pub fn contents(&self, files: &[File]) -> Result<Vec<Vec<u8>>, Error> {
        let mut contents = Vec::new();
        for files in files.chunk_by(|a, b| a.blob.repository == b.blob.repository) {
            contents.extend(files[0].blob.repository.contents(&self.name, files)?);
        }
        Ok(contents)
    }

    pub fn text(&self, file: &File) -> Result<String, Error> {
        Ok(decode(&self.contents(slice::from_ref(file))?.concat()).0)
    }

    /// `None` for an absolute path outside the repository.
    fn seen_from_top(&self, path: &Path) -> Option<String> {
        match path.is_absolute() {
            true => self.below_top(path).map(with_slashes),
            false => Some(format!("{}{}", self.prefix, with_slashes(path))),
        }
    }

    /// The rest of an absolute path, which may reach the repository through a symbolic link.
    fn below_top<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let top = fs::canonicalize(&self.top).ok()?;
        let is_top = |folder: &&Path| folder.canonicalize().is_ok_and(|real| real == top);
        (path.strip_prefix(path.ancestors().filter(is_top).last()?)).ok()
    }

    /// `real` is `shown` without links, and `entered` has the folders that links have led to.
    fn collect<'r>(
        &'r self,
        shown: &str,
        real: &str,
        entered: &mut Vec<String>,
        files: &mut Vec<File<'r>>,
    ) -> Result<(), Error> {
        if let Some(blob) = self.blobs.get(real) {
            files.push(File {
                path: shown.to_owned(),
                blob,
            });
            return Ok(());
        }
        if entered.iter().any(|folder| folder == real) {
            return Err(self.broken_link(shown));
        }
        entered.push(real.to_owned());
        let folder = joined(real, "");
        let inside = self.blobs.range(folder.clone()..);
        for (below, blob) in
            inside.map_while(|(path, blob)| Some((path.strip_prefix(&folder)?, blob)))
        {
            let path = joined(shown, below);
            let is_wanted = is_manifest(Path::new(below)) || below.ends_with(INDEX);
            if below
                .split('/')
                .any(|part| part != INDEX && is_hidden(Path::new(part)))
            {
                continue;
            } else if !blob.is_link {
                files.extend(is_wanted.then_some(File { path, blob }));
                continue;
            }
            match self.resolve(&joined(real, below))? {
                Some(target) if is_wanted || !self.blobs.contains_key(&target) => {
                    self.collect(&path, &target, entered, files)?;
                }
                None if is_wanted => return Err(self.broken_link(&path)),
                _ => {}
            }
        }
        entered.pop();
        Ok(())
    }

    /// The file or folder that `path`, from the top, leads to.
    fn resolve(&self, path: &str) -> Result<Option<String>, Error> {
        Ok(self.follow(path)?.filter(|real| {
            let folder = joined(real, "");
            let is_folder = (self.blobs.range(folder.clone()..).next())
                .is_some_and(|(path, _)| path.starts_with(&folder));
            is_folder || self.blobs.contains_key(real)
        }))
    }

    /// `path` without links, `.` and `..`, unless it leaves the repository. It need not exist.
    fn follow(&self, path: &str) -> Result<Option<String>, Error> {
        let parts = |path: &str| Vec::from_iter(path.rsplit('/').map(str::to_owned));
        let (mut real, mut pending, mut links) = (Vec::new(), parts(path), 0);
        while let Some(part) = pending.pop() {
            match part.as_str() {
                "" | "." => continue,
                ".." if real.pop().is_some() => continue,
                ".." => return Ok(None),
                _ => real.push(part),
            }
            if let Some(link) = self.blobs.get(&real.join("/")).filter(|blob| blob.is_link) {
                let target = self.text(&File {
                    path: String::new(),
                    blob: link,
                })?;
                links += 1;
                if links > MOST_LINKS || target.starts_with('/') {
                    return Ok(None);
                }
                real.pop();
                pending.extend(parts(&target));
            }
        }
        Ok(Some(real.join("/")))
    }

    fn broken_link(&self, path: &str) -> Error {
        Error::BrokenLink {
            revision: self.name.clone(),
            path: path.to_owned(),
        }
    }
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

fn joined(folder: &str, name: &str) -> String {
    match folder {
        "" => name.to_owned(),
        _ => format!("{folder}/{name}"),
    }
}
