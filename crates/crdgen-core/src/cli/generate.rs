//! `crdgen generate`

use std::path::{Path, PathBuf};

use crdgen_engine::crds::Shelf;

use super::handover::CrdSource;
use super::output::{Outcome, eprint};
use super::{bundled, gate, input, server};
use crate::Registry;
use crate::cli::report;
use crate::generate::registry::Format;
use crate::generate::render::from_manifest::{Detail, described};
use crate::generate::render::{self, File};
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
        let rendered = if self.crds.is_empty() {
            self.of_registry(registry)?
        } else {
            let Some(shelf) = input::read_crds(&self.crds)? else {
                return Ok(Outcome::Failed);
            };
            self.of_manifests(shelf, registry)?
        };
        let Some((files, provenance)) = rendered else {
            return Ok(Outcome::Findings);
        };
        let out = self.out.as_ref().unwrap_or(&registry.settings.out_dir);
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

    /// Gives `None` if the kinds have errors, after printing the errors.
    fn of_registry(&self, registry: &Registry) -> anyhow::Result<Option<(Vec<File>, Provenance)>> {
        bundled::note_use(registry);
        let (built, settings) = (gate::build(registry)?, &registry.settings);
        let Some(bundle) = gate::checked(built, settings, &self.server.config()?) else {
            return Ok(None);
        };
        let provenance = Provenance::of_registry(bundled::writer(registry), &bundle);
        Ok(Some((render::files(&bundle, settings)?, provenance)))
    }

    /// Gives `None` if the CRDs have errors, after printing the errors.
    fn of_manifests(
        &self,
        mut shelf: Shelf,
        registry: &Registry,
    ) -> anyhow::Result<Option<(Vec<File>, Provenance)>> {
        let (config, targets) = self.server.load(registry)?;
        let formats = self.format.iter().map(|&name| name.into());
        let mut settings = registry.settings.clone();
        settings.rendering = settings.rendering.for_manifests(formats, targets);
        let writes = |format| settings.rendering.writes(format);
        let detail = if writes(Format::Markdown) {
            Detail::Reference
        } else if writes(Format::OpenApi) {
            Detail::Names
        } else {
            Detail::None
        };
        let key = if detail != Detail::None || writes(Format::Rbac) {
            gate::by_group
        } else {
            gate::by_name
        };
        shelf.mark_webhooks(|crd| config.patches_webhook_into(crd));
        let all_crds = shelf.without_schemas();
        let batches = gate::checked_batches(&shelf, &key, targets, |batch| {
            let crds = described(batch, detail, &config.type_names);
            Ok(render::files_of_batch(&crds, &all_crds, &settings)?)
        })?;
        let Some(batches) = batches else {
            return Ok(None);
        };
        let provenance = Provenance::of_manifests(Writer::GenerateFromManifests, &shelf);
        Ok(Some((render::joined(batches)?, provenance)))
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
