//! Reading CRDs, and keeping a folder of files that were made from them, for the installed binary's `import`.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crdgen_engine::model::Crd;
use serde_json::Value;

use super::output::Outcome;
use super::{gate, generate, input, server};
use crate::Registry;
use crate::generate::naming::ChosenName;
use crate::generate::render::File;
use crate::project::folder::{Drift, Plan, Provenance, State};
use crate::project::index::{INDEX, Writer};

/// CRDs from manifests, with the configuration that applies to them.
pub struct InputCrds {
    /// The API server accepts each of them, and no two have the same name.
    pub crds: Vec<Crd>,
    /// The configuration's `typeNames`.
    pub type_names: Vec<ChosenName>,
    /// The configuration's file, for messages.
    pub config_path: PathBuf,
    provenance: Provenance,
}

impl InputCrds {
    /// Reads files, folders and `-`. If a file is unreadable or the server would refuse a CRD, this
    /// prints why, and breaks with the outcome that the command should end in. `edit` may change each
    /// manifest before it is decoded.
    pub fn read(
        paths: &[PathBuf],
        flags: &server::Args,
        registry: &Registry,
        edit: impl Fn(&mut Value) + Sync,
    ) -> anyhow::Result<ControlFlow<Outcome, Self>> {
        let (config, targets) = flags.load(registry)?;
        let Some(definitions) = input::read_edited_crds(paths, edit)? else {
            return Ok(ControlFlow::Break(Outcome::Failed));
        };
        let documents = definitions.iter().filter_map(|one| one.document.as_ref());
        let inputs = documents.map(|document| document.file().into()).collect();
        let Some(bundle) = gate::checked_manifests(definitions, targets)? else {
            return Ok(ControlFlow::Break(Outcome::Findings));
        };
        Ok(ControlFlow::Continue(Self {
            provenance: Provenance::new(Writer::Import, &bundle, inputs),
            crds: bundle.crds,
            type_names: config.type_names,
            config_path: config.path,
        }))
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
