//! `crdgen import`. The code is written by crdgen-import, which only the installed binary links.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;
use crdgen_engine::manifest::{self, INDEX, Writer};
use crdgen_engine::model::Crd;

use super::{Outcome, eprint, gate, generate, input, print, server};
use crate::folder::{Plan, Source, State};
use crate::naming::ChosenName;
use crate::render::File;
use crate::{Registry, report};

/// Where an import keeps its types' names for the next.
const NAMES: &str = ".crdgen-names";

/// Turns CRDs into code. It fails only on a mistake in the configuration.
pub type Importer = fn(&ImportRequest) -> anyhow::Result<Imported>;

/// What to import, and how.
pub struct ImportRequest<'r> {
    /// They install, and no two have one name.
    pub crds: &'r [Crd],
    /// What the code is for.
    pub form: Form,
    /// Whether to write `pub fn registry()`.
    pub has_registry: bool,
    /// From the configuration.
    pub chosen_names: &'r [ChosenName],
    /// [`Imported::names`] of the last import into the folder.
    pub earlier_names: &'r str,
}

/// What the imported types are for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// They generate CRDs, and hold Kubernetes' own types where no field is lost.
    Operator,
    /// They generate the same CRDs.
    Exact,
    /// They only read and write objects, also those of a newer CRD.
    Client,
}

/// The result of an import.
#[derive(Default)]
pub struct Imported {
    /// Rust source, by its path below the folder.
    pub files: BTreeMap<String, String>,
    /// The types' names and places.
    pub names: String,
    /// What the code does not express.
    pub warnings: Vec<String>,
}

/// Write Rust types for anyone's CRDs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen import config/crd --out src/apis --exact --registry
  kubectl get crd certificates.cert-manager.io -o yaml | crdgen import - --out src/apis --client")]
pub(super) struct Args {
    /// Files, folders or `-`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder of the module to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write types that generate exactly these CRDs, descriptions aside
    #[arg(long)]
    exact: bool,
    /// Add `pub fn registry()`, with the settings and options that the CRDs need
    #[arg(long)]
    registry: bool,
    /// Write types that need no crdgen, and also read enum values that the CRDs lack
    #[arg(long, conflicts_with_all = ["exact", "registry"])]
    client: bool,
    /// Write nothing, and exit with 1 if the folder is out of date
    #[arg(long, conflicts_with = "take_over")]
    check: bool,
    /// Replace the files that are in the way, edited ones too, and those of another import
    #[arg(long)]
    take_over: bool,
    #[command(flatten)]
    server: server::Args,
}

impl Args {
    pub(super) fn run(
        self,
        registry: &Registry,
        importer: Option<Importer>,
    ) -> anyhow::Result<Outcome> {
        let import = importer
            .context("an operator's generator has no `import`: run the installed `crdgen`")?;
        let (config, targets) = self.server.load(registry)?;
        let Some(definitions) = input::read_crds(&self.paths)? else {
            return Ok(Outcome::Failed);
        };
        let documents = definitions.iter().filter_map(|one| one.document.as_ref());
        let inputs: Vec<PathBuf> = documents.map(|document| document.file().into()).collect();
        let Some(bundle) = gate::checked_manifests(definitions, targets)? else {
            return Ok(Outcome::Findings);
        };
        let imported = import(&ImportRequest {
            crds: &bundle.crds,
            form: self.form(),
            has_registry: self.registry,
            chosen_names: &config.type_names,
            earlier_names: &earlier_names(&self.out.join(NAMES))?,
        })
        .with_context(|| config.path.display().to_string())?;
        for warning in &imported.warnings {
            eprint(&format!("warning: {}\n", report::one_line(warning)));
        }
        let files = imported
            .files
            .into_iter()
            .chain([(NAMES.to_owned(), imported.names)]);
        let files = files
            .map(|(path, content)| File::plain(path, content))
            .collect();
        let source = Source::new(Writer::Import, &bundle, inputs);
        match self.check {
            true => check(&Plan::new(&self.out, files, &source)?),
            false => generate::write(&self.out, files, &source, self.take_over),
        }
    }

    fn form(&self) -> Form {
        match (self.client, self.exact) {
            (true, _) => Form::Client,
            (_, true) => Form::Exact,
            _ => Form::Operator,
        }
    }
}

fn earlier_names(path: &Path) -> anyhow::Result<String> {
    match fs::read(path) {
        Ok(bytes) => Ok(manifest::decode(&bytes).0),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(cause) => Err(cause).with_context(|| format!("cannot read {}", path.display())),
    }
}

fn check(plan: &Plan) -> anyhow::Result<Outcome> {
    // The index changes with every file, and is worth a line only when it is alone.
    let shown =
        (plan.drift.iter()).filter(|drift| plan.drift.len() == 1 || !drift.path.ends_with(INDEX));
    for drift in shown {
        let complaint = match drift.state {
            State::Missing => "is missing",
            State::Changed if drift.is_ours => "is out of date",
            State::Changed => "is not as `import` wrote it",
            State::Stale => "is stale",
        };
        print(&report::printable(&format!(
            "{} {complaint}\n",
            drift.path.display()
        )))?;
    }
    Ok(if plan.drift.is_empty() {
        Outcome::Clean
    } else {
        Outcome::Findings
    })
}
