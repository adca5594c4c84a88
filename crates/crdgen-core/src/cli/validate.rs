//! `crdgen validate`

use std::path::PathBuf;

use anyhow::ensure;
use crdgen_engine::crds::{Loaded, Operation, Request, resource_name};
use crdgen_engine::manifest::{Document, Manifests};
use crdgen_engine::model::sorted;
use crdgen_engine::validate::Stored;
use crdgen_engine::{Crds, Finding, Severity, threads};
use serde::Serialize;
use serde_json::Value;

use super::{Outcome, eprint, input, print, print_styled, progress, server};
use crate::Registry;
use crate::report::{self, Output};

const EXAMPLES: &str = "\
Examples:
  crdgen validate cache.yaml                    Check against the registered kinds
  crdgen validate deploy/ --crds crds/          Check a folder against anyone's CRDs
  crdgen validate cache.yaml --old live.yaml    Check an update
  crdgen validate cache.yaml --old live.yaml --subresource status --kubernetes 1.31
  kustomize build . | crdgen validate - --crds crds/ --ignore-missing
  crdgen validate cache.yaml -o json            Also show the object as it would be stored";

/// Give the API server's verdict on custom resources, without a cluster
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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
    /// Skip objects whose kind has no CRD, such as Deployments
    #[arg(long)]
    ignore_missing: bool,
    /// How to write the findings
    #[arg(long, short, value_enum, default_value_t)]
    output: Output,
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

#[derive(Serialize)]
struct Report {
    objects: Vec<Checked>,
    skipped: usize,
}

#[derive(Serialize)]
struct Checked {
    file: String,
    line: usize,
    resource: Option<String>,
    valid: bool,
    #[serde(serialize_with = "report::findings")]
    findings: Vec<Finding>,
    /// Only for a valid object, and only in JSON.
    stored: Option<Value>,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        let paths = self.files.iter().chain(&self.crds).chain(&self.old);
        ensure!(
            paths.filter(|path| path.as_os_str() == "-").count() < 2,
            "`-` is given twice, but stdin can be read only once"
        );
        let (_, targets) = self.server.load(registry)?;
        let crds = self.load_crds(registry)?;
        let (objects, old) = (input::read(&self.files), input::read(&self.old));
        let mut outcome = Outcome::Clean;
        for errors in [&crds.errors, &objects.errors, &old.errors] {
            outcome = outcome.max(input::report_errors(errors, self.output)?);
        }
        for (is_empty, errors, what, paths) in [
            (
                objects.documents.is_empty(),
                &objects.errors,
                "objects",
                &self.files,
            ),
            (
                crds.definitions.is_empty(),
                &crds.errors,
                "CRDs",
                &self.crds,
            ),
            (
                old.documents.is_empty(),
                &old.errors,
                "old objects",
                &self.old,
            ),
        ] {
            match (is_empty && !paths.is_empty(), errors.is_empty()) {
                (true, true) => return Err(input::nothing_to_check(what, paths)),
                (true, false) => return Ok(outcome),
                (false, _) => {}
            }
        }

        let crds = Crds::new(crds.definitions).with_target(targets);
        let report = self.check_all(objects, &crds, &old);
        self.write(&report)?;
        Ok(match report.objects.iter().all(|object| object.valid) {
            true => outcome,
            false => outcome.max(Outcome::Findings),
        })
    }

    fn load_crds(&self, registry: &Registry) -> anyhow::Result<Loaded> {
        if !self.crds.is_empty() {
            return Ok(input::read(&self.crds).into());
        }
        let channel = registry.settings.channels.select(self.channel.as_deref())?;
        let mut built = registry.build_unchecked().into_channel(channel);
        built.findings.retain(Finding::is_error);
        eprint(&report::text(&built.findings));
        ensure!(
            built.findings.is_empty(),
            "the registered kinds have errors"
        );
        Ok(Loaded {
            definitions: built.definitions,
            errors: Vec::new(),
        })
    }

    fn check_all(&self, objects: Manifests, crds: &Crds, old: &Manifests) -> Report {
        let old = Stored::new(old.documents.iter().map(|document| &document.value));
        let total = objects.documents.len();
        let objects = progress::show("Checking", Some(total), |step| {
            threads::flat_map(objects.documents, |document| {
                step();
                let is_skipped = self.ignore_missing && crds.is_foreign(&document.value);
                (!is_skipped).then(|| self.check(document, crds, &old))
            })
        });
        let skipped = total - objects.len();
        Report { objects, skipped }
    }

    fn check(&self, mut document: Document, crds: &Crds, old: &Stored) -> Checked {
        let object = document.value.take();
        let resource = resource_name(&object);
        let mut verdict = crds.answer(Request {
            operation: match self.subresource {
                Some(Subresource::Status) => Operation::UpdateStatus(old.replaced_by(&object)),
                None if self.old.is_empty() => Operation::Create,
                None => Operation::Update(old.replaced_by(&object)),
            },
            unknown_fields: match self.unknown_fields {
                UnknownFields::Error => Severity::Error,
                UnknownFields::Warn => Severity::Warning,
            },
            object,
        });
        document.place(&mut verdict.findings);
        let (valid, is_json) = (verdict.is_accepted(), self.output == Output::Json);
        Checked {
            file: document.file().to_owned(),
            line: if is_json { document.line() } else { 0 },
            resource,
            valid,
            findings: verdict.findings,
            stored: (valid && is_json).then(|| sorted(verdict.stored)),
        }
    }

    fn write(&self, report: &Report) -> anyhow::Result<()> {
        let findings = || report.objects.iter().flat_map(|object| &object.findings);
        let mut checked = report::count(report.objects.len(), "object");
        if report.skipped > 0 {
            checked += &format!(", skipped {} without a CRD", report.skipped);
        }
        let summary = report::summary(&checked, findings());
        match self.output {
            Output::Text => print_styled(&(report::text(findings()) + &summary))?,
            Output::Json => print(&report::json(report)?)?,
            Output::Github => print(&report::github(findings()))?,
        }
        Ok(())
    }
}
