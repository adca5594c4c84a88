//! `crdgen generate`

use std::path::{Path, PathBuf};

use crdgen_engine::threads;

use super::handover::CrdSource;
use super::output::{Outcome, eprint};
use super::{bundled, gate, input, server};
use crate::Registry;
use crate::cli::report;
use crate::generate::registry::Format;
use crate::generate::render::{self, File, recognise};
use crate::project::folder::{self, Drift, Provenance, State};
use crate::project::index::{INDEX, Writer};

/// Write the CRDs, and the other formats that the registry has switched on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen generate
  crdgen generate --take-over
  crdgen generate --crds config/crd --format jsonschema markdown --out catalogue")]
#[command(mut_arg("kubernetes", server::only_with_crds))]
pub(super) struct Args {
    /// The folder to write [default: the registry's, which is `generated` unless it names another]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the files that are in the way or another generator's, and remove stale ones that .crdgen-index does not list
    #[arg(long)]
    take_over: bool,
    /// Take the CRDs from a file, a folder or `-`, and not from the registry; may be repeated
    #[arg(long, value_name = "PATH", requires = "format")]
    crds: Vec<PathBuf>,
    /// What to write of those CRDs; `--crds` needs it
    #[arg(long, value_enum, num_args = 1.., value_delimiter = ',', requires = "crds")]
    format: Vec<FormatName>,
    #[command(flatten)]
    server: server::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    Crd,
    Openapi,
    Jsonschema,
    Markdown,
    Sample,
    Helm,
    Kustomize,
    Rbac,
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Crd => Self::Crd,
            FormatName::Openapi => Self::OpenApi,
            FormatName::Jsonschema => Self::JsonSchema,
            FormatName::Markdown => Self::Markdown,
            FormatName::Sample => Self::Sample,
            FormatName::Helm => Self::Helm,
            FormatName::Kustomize => Self::Kustomize,
            FormatName::Rbac => Self::Rbac,
        }
    }
}

impl Args {
    pub(super) fn crd_source(&self) -> CrdSource {
        CrdSource::registry_unless(!self.crds.is_empty())
    }

    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        let (mut settings, mut inputs) = (registry.settings.clone(), Vec::new());
        let bundle = if self.crds.is_empty() {
            bundled::note_use(registry);
            gate::checked(gate::build(registry)?, &settings, &self.server.config()?)
        } else {
            let Some(definitions) = input::read_crds(&self.crds)? else {
                return Ok(Outcome::Failed);
            };
            let documents = definitions.iter().filter_map(|one| one.document.as_ref());
            inputs = documents.map(|document| document.file().into()).collect();
            let formats = self.format.iter().map(|&name| name.into());
            settings.rendering = settings.rendering.for_manifests(formats);
            let (config, targets) = self.server.load(registry)?;
            settings.rendering.targets = targets;
            gate::named_manifests(definitions, targets, &config)?
        };
        let Some(mut bundle) = bundle else {
            return Ok(Outcome::Findings);
        };
        if settings.rendering.is_from_manifests && settings.rendering.writes(Format::Markdown) {
            threads::map(&mut bundle.crds, recognise::kubernetes_types);
        }
        let out = self.out.as_ref().unwrap_or(&settings.out_dir);
        let writer = if self.crds.is_empty() {
            bundled::writer(registry)
        } else {
            Writer::GenerateFromManifests
        };
        let provenance = Provenance::new(writer, &bundle, inputs);
        let files = render::files(&bundle, &settings)?;
        for (folder, size) in render::oversized_charts(&files) {
            eprint(&report::printable(&format!(
                "warning: `helm install` will fail for the chart in {}: its release takes about {} KiB, and Helm keeps a release in a Secret of at most 1024 KiB\n\
                 help: write the CRDs into the chart's `crds/` folder with `Format::Crd`, cut their descriptions, or split them over several charts\n",
                out.join(folder).display(),
                size >> 10
            )));
        }
        write(out, files, &provenance, self.take_over)
    }
}

/// Writes the files into `out`, and prints what was created, updated or removed.
pub(super) fn write(
    out: &Path,
    files: Vec<File>,
    provenance: &Provenance,
    take_over: bool,
) -> anyhow::Result<Outcome> {
    let plan = folder::generate(out, files, take_over, provenance)?;
    let is_shown = |drift: &&Drift| !drift.path.ends_with(INDEX);
    let files = plan.drift.iter().filter(is_shown);
    let mut text: String = files.map(|drift| line(drift, take_over)).collect();
    if plan.unchanged > 0 {
        let unchanged = report::count(plan.unchanged, "file");
        text += &match out.file_name() {
            Some(_) => format!("{unchanged} in {} already up to date\n", out.display()),
            None => format!("{unchanged} already up to date\n"),
        };
    }
    eprint(&report::printable(&text));
    Ok(Outcome::Clean)
}

fn line(drift: &Drift, take_over: bool) -> String {
    let path = drift.path.display();
    match (drift.state, drift.is_ours) {
        (State::Missing, _) => format!("created {path}\n"),
        (State::Changed, true) => format!("updated {path}\n"),
        (State::Changed, false) => format!("took over {path}\n"),
        (State::Stale, _) if drift.is_outside => format!(
            "warning: {path} is stale, but a symbolic link puts it outside the folder: remove it yourself\n"
        ),
        (State::Stale, false) if !take_over => {
            format!("warning: {path} {}\n", report::LEFT_BEHIND)
        }
        (State::Stale, _) => format!("removed {path}\n"),
    }
}
