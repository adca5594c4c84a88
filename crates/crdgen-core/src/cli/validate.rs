//! `crdgen validate`

use std::path::{Path, PathBuf};

use anyhow::ensure;
use crdgen_engine::crds::Definition;
use crdgen_engine::{Crds, Finding, Severity, manifest, threads};

use super::handover::CrdSource;
use super::output::{Outcome, eprint, print, print_annotations, print_styled};
use super::{bundled, input, progress, server};
use crate::Registry;
use crate::cli::report::{self, ObjectReport, Output};
use crate::project::tree::{Check, Exclusion, Exclusions, Stored, Tree};

const EXAMPLES: &str = "\
Examples:
  crdgen validate cache.yaml                    Check against the registered kinds
  crdgen validate deploy/ --crds crds/          Check a folder against anyone's CRDs
  crdgen validate cache.yaml --old live.yaml    Check an update
  crdgen validate cache.yaml --old live.yaml --subresource status --kubernetes 1.31
  kustomize build . | crdgen validate - --crds crds/
  helm template ./chart --include-crds | crdgen validate - --ignore-missing
  crdgen validate cache.yaml -o json            Also show the object as it would be stored";

/// Give the API server's verdict on custom resources, without a cluster
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("bundled", |flag| flag.conflicts_with("crds")))]
pub(super) struct Args {
    /// The objects: files, folders or `-`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Take the CRDs from this file or folder, not from the registered kinds; may be repeated
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,
    /// Check against this channel of the registry, and not the default one
    #[arg(long, value_name = "NAME", conflicts_with = "crds")]
    channel: Option<String>,
    /// Check each object as an update to the one of the same name in this file or folder
    #[arg(long, value_name = "FILE")]
    old: Vec<PathBuf>,
    /// Check each object as a write to this subresource of the old one
    #[arg(long, value_enum, requires = "old")]
    subresource: Option<Subresource>,
    /// What a field that the schema lacks counts as
    #[arg(long, value_enum, default_value_t, value_name = "LEVEL")]
    unknown_fields: UnknownFields,
    /// Skip the objects of API groups for which there is no CRD
    #[arg(long)]
    ignore_missing: bool,
    /// Skip the files and folders, or the kinds, that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Exclusion>,
    /// Excuse the errors in values with a `${VARIABLE}` that is substituted later
    #[arg(long)]
    ignore_variables: bool,
    /// How to write the findings
    #[arg(long, short, value_enum, default_value_t)]
    output: Output,
    #[command(flatten)]
    bundled: bundled::Args,
    #[command(flatten)]
    server: server::Args,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum UnknownFields {
    /// An error, as in kubectl
    #[default]
    Error,
    /// A warning; the server drops the field
    Warn,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subresource {
    /// Only the status is taken from the object
    Status,
}

impl Args {
    pub(super) fn crd_source(&self) -> CrdSource {
        if !self.crds.is_empty() || self.bundled.bundled {
            CrdSource::Flags
        } else if self.channel.is_some() {
            CrdSource::Registry
        } else {
            CrdSource::ConfigOrRegistry
        }
    }

    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        let paths = self.files.iter().chain(&self.crds).chain(&self.old);
        ensure!(
            paths.filter(|path| manifest::is_stdin(path)).count() < 2,
            "`-` is given twice, but stdin can be read only once"
        );
        let (config, targets) = self.server.load(registry)?;
        let crd_paths = if self.crds.is_empty() && self.channel.is_none() && !self.bundled.bundled {
            config.crds()
        } else {
            self.crds.clone()
        };
        let exclusions = Exclusions::new([
            (Path::new(""), &self.exclude[..]),
            (config.folder(), &config.exclude[..]),
        ]);
        let (given, tree) = threads::join(
            || input::read(&crd_paths),
            || Tree::load(&self.files, exclusions),
        );
        let mut old = Tree::load(&self.old, Exclusions::default()).into_stored();
        input::report_ignored(&mut old);
        let mut outcome = Outcome::Clean;
        let (has_no_crds, has_no_old) = (given.heads().next().is_none(), old.documents.is_empty());
        for (is_empty, errors, what, paths) in [
            (has_no_crds, &given.errors, "CRDs", &crd_paths),
            (has_no_old, &old.errors, "old objects", &self.old),
        ] {
            outcome = outcome.max(input::report_errors(errors, self.output)?);
            match (is_empty && !paths.is_empty(), errors.is_empty()) {
                (true, true) => return Err(input::nothing_to_check(what, paths)),
                (true, false) => return Ok(outcome),
                (false, _) => {}
            }
        }
        let takes_registry = crd_paths.is_empty() && self.bundled.may_take(registry, None)?;
        let registered = if takes_registry {
            self.registered(registry)?
        } else {
            Vec::new()
        };
        let crds = tree
            .crds(given.into_definitions()?, registered)?
            .into_definitions();
        let check = Check {
            crds: &Crds::new(config.with_webhooks(crds)).with_target(targets),
            old: (!self.old.is_empty()).then(|| Stored::new(old.documents.into_iter().flatten())),
            is_status: self.subresource.is_some(),
            unknown_fields: match self.unknown_fields {
                UnknownFields::Error => Severity::Error,
                UnknownFields::Warn => Severity::Warning,
            },
            ignores_missing: self.ignore_missing || config.ignore_missing,
            ignores_variables: self.ignore_variables || config.ignore_variables,
            is_waived: &|finding, crd| config.waives(finding, crd),
            is_detailed: self.output == Output::Json,
        };
        let visited = progress::show("Checking", Some(tree.count()), |step| {
            tree.visit(check.crds, step, &|object| check.object(object))
        });
        eprint(&report::text(&visited.ignored));
        outcome = outcome.max(input::report_errors(&visited.errors, self.output)?);
        if !takes_registry && check.crds.definitions().is_empty() {
            return Err(bundled::no_crds_named(
                "crdgen validate . --crds config/crd",
            ));
        }
        if !visited.has_manifest() && visited.judged.is_empty() {
            if !visited.errors.is_empty() {
                return Ok(outcome);
            }
            let excludes = !self.exclude.is_empty() || !config.exclude.is_empty();
            let skips_all = check.ignores_missing && !visited.files.is_empty();
            if !excludes && !skips_all {
                return Err(input::nothing_to_check("objects", &self.files));
            }
        }
        eprint(&report::passed_over(&visited));
        Ok(outcome.max(self.report(&visited)?))
    }

    fn registered(&self, registry: &Registry) -> anyhow::Result<Vec<Definition>> {
        let channel = registry.settings.channels.select(self.channel.as_deref())?;
        let mut built = registry.build_unchecked().into_channel(channel);
        built.findings.retain(Finding::is_error);
        eprint(&report::text(&built.findings));
        ensure!(
            built.findings.is_empty(),
            "the registered kinds have errors"
        );
        Ok(built.definitions)
    }

    fn report(&self, report: &ObjectReport) -> anyhow::Result<Outcome> {
        if report.judged.is_empty() {
            eprint(
                "warning: no object was checked; give their CRDs with --crds, or exclude less\n",
            );
        }
        match self.output {
            Output::Text => print_styled(&report.text())?,
            Output::Json => {
                eprint(report.patch_notice());
                print(&report.json()?)?;
            }
            Output::Github => {
                eprint(&report.left_out());
                print_annotations(&report::github(report.findings()))?;
            }
        }
        Ok(Outcome::of(
            report.judged.iter().any(|object| !object.valid),
        ))
    }
}
