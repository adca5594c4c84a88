//! The output folder: how it differs from what was rendered, and how to make it the same without
//! losing anything of the user's.

mod adopted;
mod apply;
pub(crate) mod drift;
mod owner;
pub(crate) mod released;
#[cfg(test)]
mod tests;
mod unlisted;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crdgen_engine::manifest;
use serde::Serialize;

use crate::generate::render::{File, Holds, is_marked};
use crate::project::index::{INDEX, Index, Listed, Writer};

pub(crate) use apply::generate;
pub(crate) use owner::{OtherOwner, Provenance, is_bundled};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot {action} {}", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        #[source]
        cause: io::Error,
    },
    #[error(
        "{}",
        .0.iter().map(|path| format!("{} is in the way, and is not as crdgen wrote it", path.display())).collect::<Vec<_>>().join("; ")
    )]
    InTheWay(Vec<PathBuf>),
    #[error("{} is a symbolic link that crdgen cannot write through: remove the link", .0.display())]
    Link(PathBuf),
    #[error("{} and {} are one file, through a symbolic link, and would differ: remove the link", .0.display(), .1.display())]
    SameFile(PathBuf, PathBuf),
    #[error("{} is among the input, and would be replaced or removed: choose another folder with `--out`", .0.display())]
    Input(PathBuf),
    #[error(
        "{} lists files that were {owner}, and this run would replace or remove them",
        index.display()
    )]
    OtherOwner { index: PathBuf, owner: OtherOwner },
}

impl Error {
    pub(crate) fn help(&self) -> Option<&str> {
        match self {
            Self::InTheWay(_) => Some(
                "`--take-over` replaces what crdgen did not write; or move it, or choose other paths",
            ),
            Self::OtherOwner { .. } => Some(
                "give each generator a folder of its own, with `--out` or `Registry::out_dir`; `--take-over` replaces these files, as after a rename",
            ),
            _ => None,
        }
    }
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

impl State {
    fn of_wanted(found: &Option<String>) -> Self {
        found.as_ref().map_or(Self::Missing, |_| Self::Changed)
    }
}

/// A file that is not as `generate` would leave it.
pub(crate) struct Drift {
    /// The path includes the output folder.
    pub path: PathBuf,
    /// The same path, with symbolic links resolved.
    real: PathBuf,
    pub state: State,
    /// This is false for a file that crdgen touches only under `--take-over`. Such a file was
    /// written by someone else, or is stale and not known to belong to this folder.
    pub is_ours: bool,
    /// Whether the file is stale and a symbolic link puts it outside the folder. Such a file is
    /// never removed.
    pub is_outside: bool,
    pub holds: Holds,
    /// Whether `wanted` is an edit of a CRD file that someone else wrote.
    is_adopted: bool,
    /// The text on disk, with its line ends turned into LF.
    pub found: String,
    pub wanted: String,
}

pub(crate) struct Plan {
    folder: PathBuf,
    /// The files are sorted by path, except that the index is last.
    pub drift: Vec<Drift>,
    pub unchanged: usize,
    pub other_owner: Option<OtherOwner>,
    /// The update of an index from an earlier release, which lacks only its owner. `generate` adds
    /// the owner. The update is not drift, so that a check still passes after an upgrade of crdgen.
    /// Nor is the first index of a folder whose files were all there before crdgen, and are right.
    index_upgrade: Option<Drift>,
    /// Where a run that was killed may have left a file.
    folders: BTreeSet<PathBuf>,
}

impl Plan {
    pub(crate) fn new(
        folder: &Path,
        files: Vec<File>,
        provenance: &Provenance,
    ) -> Result<Self, Error> {
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        let index_path = folder.join(INDEX);
        if index_path.is_symlink() {
            return Err(Error::Link(index_path));
        }
        let found_index = read(&index_path)?;
        let listed = Index::parse(found_index.as_deref().unwrap_or_default());
        let mut wanted = index_of(&files, provenance);
        let names = (listed.files.keys()).chain(files.iter().map(|file| &file.path));
        let parents = names.filter_map(|name| Some(folder.join(name).parent()?.to_owned()));
        let mut plan = Self {
            folder: folder.to_owned(),
            drift: Vec::new(),
            unchanged: 0,
            other_owner: OtherOwner::of(folder, &listed, &wanted),
            index_upgrade: None,
            folders: parents.chain([folder.to_owned()]).collect(),
        };
        let current = plan.compare(files, &listed, &mut wanted)?;
        let wanted_index = wanted.to_string();
        plan.find_stale(&listed, current)?;
        plan.drift
            .sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        if found_index.as_ref() != Some(&wanted_index) {
            let is_all_shipped =
                plan.drift.is_empty() && wanted.files.values().all(|file| file.checksum.is_some());
            let is_upgrade = match &found_index {
                Some(found) => *found == without_owner(wanted).to_string(),
                None => is_all_shipped,
            };
            let drift = Drift {
                real: index_path.clone(),
                path: index_path,
                state: State::of_wanted(&found_index),
                is_ours: true,
                is_outside: false,
                holds: Holds::Other,
                is_adopted: false,
                found: found_index.unwrap_or_default(),
                wanted: wanted_index,
            };
            if is_upgrade {
                plan.index_upgrade = Some(drift);
            } else {
                plan.drift.push(drift);
            }
        }
        Ok(plan)
    }

    /// Records each rendered file that differs on disk, and gives the [`identity`] of every
    /// rendered file. An adopted file gets its checksum in `wanted`.
    fn compare(
        &mut self,
        files: Vec<File>,
        listed: &Index,
        wanted: &mut Index,
    ) -> Result<BTreeSet<String>, Error> {
        let mut current = BTreeMap::new();
        for mut file in files {
            let path = self.folder.join(&file.path);
            let found = read(&path)?;
            if found.is_none() && path.is_symlink() {
                return Err(Error::Link(path));
            }
            let real = real_path(&path);
            let sum = checksum(&file.content);
            if let Some((other, other_sum)) = current.insert(identity(&real), (path.clone(), sum))
                && other_sum != sum
            {
                return Err(Error::SameFile(other, path));
            }
            let entry = listed.files.get(&file.path);
            let is_adopted = found
                .as_ref()
                .is_some_and(|found| fit_to(found, entry, &mut file, wanted));
            if found.as_ref() == Some(&manifest::decode(file.content.as_bytes()).0) {
                self.unchanged += 1;
                continue;
            }
            let is_ours = |text: &String| text.is_empty() || was_generated(text, entry);
            self.drift.push(Drift {
                path,
                real,
                state: State::of_wanted(&found),
                is_ours: found.as_ref().is_none_or(is_ours),
                is_outside: false,
                holds: file.holds,
                is_adopted,
                found: found.unwrap_or_default(),
                wanted: file.content,
            });
        }
        Ok(current.into_keys().collect())
    }

    /// Records the generated files that are no longer rendered. `seen` starts with the result of
    /// [`Self::compare`].
    fn find_stale(&mut self, listed: &Index, mut seen: BTreeSet<String>) -> Result<(), Error> {
        let top = real_path(&self.folder);
        let known = (listed.files.iter())
            .map(|(name, entry)| (self.folder.join(name), Some((name, entry))));
        let others = unlisted::candidates(&self.folder, &self.folders).into_iter();
        for (path, entry) in known.chain(others.map(|path| (path, None))) {
            let real = real_path(&path);
            if !path.is_file() || !seen.insert(identity(&real)) {
                continue;
            }
            // A file that has lost its header now belongs to the user.
            let found = match entry {
                Some(_) => read(&path)?,
                None => read(&path).unwrap_or_default(),
            };
            if let Some(found) =
                found.filter(|text| was_generated(text, entry.map(|(_, entry)| entry)))
            {
                self.drift.push(Drift {
                    // A file that is reached through a symbolic link may belong to another output
                    // folder.
                    is_ours: entry.is_some_and(|(name, _)| real == top.join(name)),
                    is_outside: path
                        .parent()
                        .is_some_and(|above| !real_path(above).starts_with(&top)),
                    path,
                    real,
                    state: State::Stale,
                    holds: match entry {
                        Some((_, entry)) if entry.is_template => Holds::CrdTemplates,
                        _ => Holds::Other,
                    },
                    is_adopted: false,
                    found,
                    wanted: String::new(),
                });
            }
        }
        Ok(())
    }
}

fn index_of(files: &[File], provenance: &Provenance) -> Index {
    let entry = |file: &File| Listed {
        checksum: (!is_marked(&file.content))
            .then(|| checksum(&manifest::decode(file.content.as_bytes()).0)),
        is_template: false,
    };
    let mut index = Index {
        files: files
            .iter()
            .map(|file| (file.path.clone(), entry(file)))
            .collect(),
        writer: provenance.writer,
        crds: provenance.crds.clone(),
    };
    let in_own_charts: BTreeSet<_> = index.chart_files().map(str::to_owned).collect();
    let is_template =
        |file: &&File| matches!(file.holds, Holds::CrdTemplates | Holds::OtherTemplates);
    for file in files.iter().filter(is_template) {
        let entry = index.files.entry(file.path.clone()).or_default();
        entry.is_template = !in_own_charts.contains(&file.path);
    }
    index
}

/// The index as earlier releases wrote it.
fn without_owner(mut index: Index) -> Index {
    index.crds.clear();
    if index.writer == Writer::GenerateBundled {
        index.writer = Writer::Generate;
    }
    index
}

/// Changes `file` so that it keeps what people have put in the text `found`. Gives true if `found`
/// is a CRD file that crdgen did not write, and that it edits from now on.
fn fit_to(found: &str, entry: Option<&Listed>, file: &mut File, index: &mut Index) -> bool {
    // The files of `generate --crds` and `import` are copies, and never the user's originals.
    if !matches!(index.writer, Writer::Generate | Writer::GenerateBundled) {
        return false;
    }
    if is_marked(found) {
        if is_marked(&file.content) {
            file.content.insert_str(0, licence(found, &file.content));
        }
        return false;
    }
    if found == file.content || entry.is_some_and(|entry| entry.checksum == Some(checksum(found))) {
        return false;
    }
    let Some(text) = adopted::updated(found, &file.content, file.holds) else {
        return false;
    };
    if text != file.content {
        // A formatter may run over the file, so the index records its meaning and not its bytes.
        let meaning = adopted::meaning(&text, file.holds);
        index.files.entry(file.path.clone()).or_default().checksum =
            meaning.map(|text| checksum(&text));
    }
    file.content = text;
    true
}

/// The comments that someone has put above crdgen's own header.
fn licence<'f>(found: &'f str, rendered: &str) -> &'f str {
    let comments = adopted::leading_comments(found);
    let header = adopted::leading_comments(rendered);
    match comments.find(header) {
        Some(start) if !header.is_empty() => &comments[..start],
        _ => "",
    }
}

fn was_generated(text: &str, entry: Option<&Listed>) -> bool {
    let is_listed = |entry: &Listed| {
        let holds = if entry.is_template {
            Holds::CrdTemplates
        } else {
            Holds::Crds
        };
        entry.checksum.is_some_and(|sum| {
            sum == checksum(text)
                || adopted::meaning(text, holds).is_some_and(|meaning| sum == checksum(&meaning))
        })
    };
    is_marked(text) || entry.is_some_and(is_listed)
}

/// Users store these values, in the index and as the ids of accepted changes, so they must not change.
pub(super) fn checksum(text: &str) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}

/// Resolves the links in `path`, even if the end of the path does not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let exists = |above: &Path| {
        let real = fs::canonicalize(Path::new(".").join(above)).ok()?;
        Some(real.join(path.strip_prefix(above).ok()?))
    };
    let real = path.ancestors().find_map(exists);
    real.map_or_else(|| path.to_owned(), |real| real.components().collect())
}

/// Some file systems take names that differ only in letter case to be the same.
fn identity(real: &Path) -> String {
    real.to_string_lossy().to_lowercase()
}

fn read(path: &Path) -> Result<Option<String>, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(manifest::decode(&bytes).0)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(failed("read", path)(cause)),
    }
}
