//! Reading CRDs, and keeping a folder of files that were made from them, for the installed binary's `import`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crdgen_engine::Targets;
use crdgen_engine::crds::{BatchKey, Definition, Edit, Shelf};
use crdgen_engine::model::Crd;

use super::output::Outcome;
use super::{gate, generate, input, server};
use crate::Registry;
use crate::generate::naming::ChosenName;
use crate::generate::render::File;
use crate::project::folder::{Drift, Plan, Provenance, State};
use crate::project::index::{INDEX, Writer};

/// CRDs from manifests, with the configuration that applies to them.
pub struct InputCrds {
    /// The configuration's `typeNames`.
    pub type_names: Vec<ChosenName>,
    /// The configuration's file, for messages.
    pub config_path: PathBuf,
    shelf: Shelf,
    targets: Targets,
    provenance: Provenance,
}

impl InputCrds {
    /// Reads files, folders and `-`. If a file is unreadable, this prints why and gives `None`. `edit`
    /// may change each manifest before it is decoded.
    pub fn read(
        paths: &[PathBuf],
        flags: &server::Args,
        registry: &Registry,
        edit: Edit,
    ) -> anyhow::Result<Option<Self>> {
        let (config, targets) = flags.load(registry)?;
        Ok(input::read_edited_crds(paths, edit)?.map(|shelf| Self {
            type_names: config.type_names,
            config_path: config.path,
            provenance: Provenance::of_manifests(Writer::Import, &shelf),
            shelf,
            targets,
        }))
    }

    /// The CRDs without their schemas, sorted by name.
    pub fn without_schemas(&self) -> Vec<Crd> {
        self.shelf.without_schemas()
    }

    /// Hands the CRDs to `work` in batches. If the server would refuse a CRD, this prints why and
    /// gives false.
    pub fn each_batch(
        &self,
        key: BatchKey,
        mut work: impl FnMut(Vec<Crd>) -> anyhow::Result<()>,
    ) -> anyhow::Result<bool> {
        let work = |batch: Vec<Definition>| work(batch.into_iter().map(|one| one.crd).collect());
        Ok(gate::checked_batches(&self.shelf, key, self.targets, work)?.is_some())
    }

    /// Makes the folder hold `files`, which are keyed by their paths below it. As in `generate`, a
    /// file that crdgen did not write is replaced only with `take_over`.
    pub fn write_folder(
        &self,
        folder: &Path,
        files: BTreeMap<String, String>,
        take_over: bool,
    ) -> anyhow::Result<Outcome> {
        generate::write(folder, plain(files), &self.provenance, take_over)
    }

    /// A sentence about each file that [`Self::write_folder`] would change.
    pub fn compare_folder(
        &self,
        folder: &Path,
        files: BTreeMap<String, String>,
    ) -> anyhow::Result<Vec<String>> {
        let Plan { drift, .. } = Plan::new(folder, plain(files), &self.provenance)?;
        // The index changes whenever a file does, so it is named only if nothing else differs.
        let is_shown = |file: &&Drift| drift.len() == 1 || !file.path.ends_with(INDEX);
        Ok(drift.iter().filter(is_shown).map(describe).collect())
    }
}

fn plain(files: BTreeMap<String, String>) -> Vec<File> {
    let file = |(path, content)| File::plain(path, content);
    files.into_iter().map(file).collect()
}

fn describe(file: &Drift) -> String {
    let complaint = match file.state {
        State::Missing => "is missing",
        State::Changed if file.is_ours => "is out of date",
        State::Changed => "is not as `import` wrote it",
        State::Stale => "is stale",
    };
    format!("{} {complaint}", file.path.display())
}
