//! The output folder: how it differs from what was rendered, and how to make it the same.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crdgen_engine::manifest::{self, INDEX};
use serde::Serialize;
use tempfile::TempPath;

const INDEX_HEADER: &str =
    "# The files that crdgen wrote here. It removes no others. DO NOT EDIT.\n";
const TEMPORARY: &str = ".crdgen-tmp-";

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot {action} {}", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        #[source]
        cause: io::Error,
    },
    #[error("{} is in the way, and crdgen did not write it: move or delete it, or choose another folder", .0.display())]
    Foreign(PathBuf),
}

fn failed(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io {
        action,
        path: path.to_owned(),
        cause,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Missing,
    Changed,
    Stale,
}

/// A file that is not as `generate` would leave it.
pub(crate) struct Drift {
    /// Below the folder, with `/`.
    pub name: String,
    pub state: State,
    /// With LF line ends.
    pub found: String,
    pub wanted: String,
}

pub(crate) struct Plan {
    folder: PathBuf,
    listed: BTreeSet<String>,
    /// Sorted by name.
    pub drift: Vec<Drift>,
    pub unchanged: usize,
}

impl Plan {
    pub(crate) fn new(folder: &Path, mut files: BTreeMap<String, String>) -> Result<Self, Error> {
        let index = read(&folder.join(INDEX))?.unwrap_or_default();
        // Only the spelling that is written here, so that no line leads out or to a current file.
        let is_inside = |name: &&str| {
            let is_plain =
                |part: &str| !part.trim_matches('.').is_empty() && !part.contains(['\\', ':']);
            name.split('/').all(is_plain)
        };
        let lines = index
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        let listed: BTreeSet<_> = lines.filter(is_inside).map(str::to_owned).collect();
        files.insert(INDEX.to_owned(), index_of(files.keys()));

        let mut drift = Vec::new();
        let current: BTreeSet<_> = files.keys().map(|name| name.to_lowercase()).collect();
        for name in listed
            .iter()
            .filter(|name| !current.contains(&name.to_lowercase()))
        {
            // One that has lost its header is the user's now.
            if let Some(found) = read_if_file(&folder.join(name))?.filter(|text| is_signed(text)) {
                drift.push(Drift {
                    name: name.clone(),
                    state: State::Stale,
                    found,
                    wanted: String::new(),
                });
            }
        }
        let mut unchanged = 0;
        for (name, wanted) in files {
            let (state, found) = match read(&folder.join(&name))? {
                None => (State::Missing, String::new()),
                Some(found) if found != manifest::decode(wanted.as_bytes()).0 => {
                    (State::Changed, found)
                }
                Some(_) => {
                    unchanged += usize::from(name != INDEX);
                    continue;
                }
            };
            drift.push(Drift {
                name,
                state,
                found,
                wanted,
            });
        }
        drift.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self {
            folder: folder.to_owned(),
            listed,
            drift,
            unchanged,
        })
    }

    pub(crate) fn path(&self, drift: &Drift) -> PathBuf {
        self.folder.join(&drift.name)
    }

    /// Each file is whole at every moment, and a full disk changes none.
    pub(crate) fn apply(&self) -> Result<(), Error> {
        let is_ours = |drift: &&Drift| {
            drift.name == INDEX
                || self.listed.contains(&drift.name)
                || drift.found.is_empty()
                || is_signed(&drift.found)
        };
        if let Some(foreign) = self.drift.iter().find(|drift| !is_ours(drift)) {
            return Err(Error::Foreign(self.path(foreign)));
        }
        self.remove_leftovers();
        let (stale, fresh): (Vec<_>, Vec<_>) = self
            .drift
            .iter()
            .partition(|drift| drift.state == State::Stale);
        let staged = fresh
            .iter()
            .map(|drift| Ok((self.path(drift), stage(&self.path(drift), &drift.wanted)?)));
        let staged: Vec<_> = staged.collect::<Result<_, Error>>()?;
        // Stale files go first and the index next, so whenever this stops, it lists all that are ours.
        for path in stale.iter().map(|drift| self.path(drift)) {
            fs::remove_file(&path).map_err(failed("remove", &path))?;
            let mut emptied = path
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != self.folder);
            emptied.all(|folder| fs::remove_dir(folder).is_ok());
        }
        for (path, temporary) in staged {
            temporary
                .persist(&path)
                .map_err(|error| failed("replace", &path)(error.error))?;
        }
        Ok(())
    }

    /// What a run that was killed had staged.
    fn remove_leftovers(&self) {
        let names = self
            .listed
            .iter()
            .chain(self.drift.iter().map(|drift| &drift.name));
        let folders: BTreeSet<_> = names
            .filter_map(|name| Some(self.folder.join(name).parent()?.to_owned()))
            .chain([self.folder.clone()])
            .collect();
        for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(TEMPORARY) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

fn index_of<'a>(names: impl Iterator<Item = &'a String>) -> String {
    names.fold(INDEX_HEADER.to_owned(), |index, name| index + name + "\n")
}

/// Every file that is rendered has the mark in its header.
fn is_signed(text: &str) -> bool {
    text.contains(super::files::MARK)
}

fn read(path: &Path) -> Result<Option<String>, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(manifest::decode(&bytes).0)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(failed("read", path)(cause)),
    }
}

fn read_if_file(path: &Path) -> Result<Option<String>, Error> {
    if path.is_file() { read(path) } else { Ok(None) }
}

/// Writes `content` beside `path`, under a name that is removed unless it is persisted.
fn stage(path: &Path, content: &str) -> Result<TempPath, Error> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(failed("create", folder))?;
    let write = || {
        // tempfile's own files are private, and these should follow the umask.
        let mut file = tempfile::Builder::new()
            .prefix(TEMPORARY)
            .make_in(folder, |path| File::create_new(path))?;
        file.as_file_mut().write_all(content.as_bytes())?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file().sync_all()?;
        Ok(file.into_temp_path())
    };
    write().map_err(failed("write", path))
}
