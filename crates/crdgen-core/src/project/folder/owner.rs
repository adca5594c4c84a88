//! Who wrote a folder, so that one run does not remove the files of another.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use crdgen_engine::crds::{Loaded, Shelf};
use crdgen_engine::manifest;
use crdgen_engine::model::{Crd, FileName};

use crate::generate::registry::Bundle;
use crate::generate::render::without_actions;
use crate::project::index::{INDEX, Index, Writer};

/// The most CRDs that one message names.
const SHOWN: usize = 5;

/// What the files of a run were rendered from.
pub(crate) struct Provenance {
    pub writer: Writer,
    /// The full names of the CRDs.
    pub crds: BTreeSet<String>,
    /// The files that `--crds` or `import` has read.
    pub inputs: Vec<PathBuf>,
}

impl Provenance {
    pub(crate) fn of_registry(writer: Writer, bundle: &Bundle) -> Self {
        let other_channels = bundle.other_channels.iter().flat_map(|(_, crds)| crds);
        let crds = bundle.crds.iter().chain(other_channels);
        Self {
            writer,
            crds: crds.map(|crd| crd.name().to_owned()).collect(),
            inputs: Vec::new(),
        }
    }

    pub(crate) fn of_manifests(writer: Writer, shelf: &Shelf) -> Self {
        Self {
            writer,
            crds: shelf.heads().map(|crd| crd.name().to_owned()).collect(),
            inputs: shelf.files().map(PathBuf::from).collect(),
        }
    }
}

/// The earlier run that wrote a folder, if the present run must not replace its files.
#[derive(Clone, Debug)]
pub(crate) struct OtherOwner {
    /// This is false if the same command wrote the folder from other CRDs or in other formats.
    pub is_other_command: bool,
    writer: Writer,
    crds: BTreeSet<String>,
}

impl OtherOwner {
    /// The present run owns the folder if it is the same command and shares a CRD with the earlier
    /// run. So a registry may drop or rename a kind, but cannot replace the files of another
    /// registry.
    pub(super) fn of(folder: &Path, listed: &Index, wanted: &Index) -> Option<Self> {
        let names = listed.files.keys();
        let existing = names.filter(|name| folder.join(name).exists());
        let (kept, removed): (Vec<_>, Vec<_>) =
            existing.partition(|name| wanted.files.contains_key(*name));
        if kept.is_empty() && removed.is_empty() {
            return None;
        }
        let crds = crds_of(folder, listed);
        let is_same_command = listed.writer == wanted.writer
            || wanted.writer == Writer::GenerateBundled
                && is_unmarked(listed)
                && crds == wanted.crds;
        let shares_crd = if crds.is_empty() {
            // There is no telling what these files came from, so none of them may go.
            removed.is_empty() || wanted.crds.is_empty()
        } else {
            !crds.is_disjoint(&wanted.crds)
        };
        // `generate --crds` names its formats in each run, and a run for other formats is another job.
        let shares_format = wanted.writer != Writer::GenerateFromManifests || !kept.is_empty();
        (!(is_same_command && shares_crd && shares_format)).then_some(Self {
            is_other_command: !is_same_command,
            writer: listed.writer,
            crds,
        })
    }
}

/// The text completes the sentence "the files were ...".
impl fmt::Display for OtherOwner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.writer {
            Writer::Generate => "generated from an operator's registry",
            Writer::GenerateBundled => "generated from the bundled APIs",
            Writer::GenerateFromManifests => "generated with `--crds`",
            Writer::Import => "written by `import`",
        })?;
        for (nth, name) in self.crds.iter().take(SHOWN).enumerate() {
            write!(f, "{} {name}", if nth == 0 { " for" } else { "," })?;
        }
        if self.crds.len() > SHOWN {
            write!(f, " and {} more", self.crds.len() - SHOWN)?;
        }
        Ok(())
    }
}

/// Whether the bundled APIs wrote `folder`. `bundled_crds` gives their full names.
pub(crate) fn is_bundled(folder: &Path, bundled_crds: impl FnOnce() -> BTreeSet<String>) -> bool {
    let listed = Index::parse(&text_of(&folder.join(INDEX)));
    listed.writer == Writer::GenerateBundled
        || is_unmarked(&listed) && crds_of(folder, &listed) == bundled_crds()
}

/// Earlier releases wrote the same index for the bundled APIs as for an operator's registry.
fn is_unmarked(listed: &Index) -> bool {
    listed.writer == Writer::Generate && listed.crds.is_empty() && !listed.files.is_empty()
}

/// The names of the folder's CRDs. An older index lacks the names, so they are then read from the
/// listed files.
fn crds_of(folder: &Path, listed: &Index) -> BTreeSet<String> {
    if !listed.crds.is_empty() {
        return listed.crds.clone();
    }
    let mut names = BTreeSet::new();
    for (name, entry) in &listed.files {
        let mut text = text_of(&folder.join(name));
        if entry.is_template || text.starts_with("{{") {
            text = without_actions(&text, "default");
        }
        if text.contains(Crd::KIND) {
            let read = Loaded::from(manifest::read_bytes(FileName::new(name), text.into()));
            names.extend(read.definitions.iter().map(|one| one.name().to_owned()));
        }
    }
    names
}

fn text_of(file: &Path) -> String {
    manifest::decode(&fs::read(file).unwrap_or_default()).0
}
