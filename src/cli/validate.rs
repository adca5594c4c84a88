//! `crdgen validate`

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::ensure;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::input::{self, Crds, Loaded};
use super::{Outcome, eprint, print, print_styled, progress};
use crate::Registry;
use crate::manifest::{Document, Manifests};
use crate::model::{Crd, Finding, Path, ProblemKind, Severity, Version, sorted};
use crate::report::{self, Located, Output};
use crate::validate::{Catalog, Stored, Unserved, Validator, advice};

const EXAMPLES: &str = "\
Examples:
  crdgen validate cache.yaml                    Check against the registered kinds
  crdgen validate deploy/ --crds crds/          Check a folder against anyone's CRDs
  crdgen validate cache.yaml --old live.yaml    Check an update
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
    /// Check each object as an update to the one of the same name in this file or folder
    #[arg(long, value_name = "FILE")]
    old: Vec<PathBuf>,
    /// What a field that the schema lacks counts as
    #[arg(long, value_enum, default_value_t, value_name = "LEVEL")]
    unknown_fields: UnknownFields,
    /// Skip objects whose kind has no CRD, such as Deployments
    #[arg(long)]
    ignore_missing: bool,
    /// How to write the findings
    #[arg(long, short, value_enum, default_value_t)]
    output: Output,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum UnknownFields {
    /// An error, as in kubectl
    #[default]
    Error,
    /// A warning; the server drops the field
    Warn,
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
    findings: Vec<Located>,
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
            (crds.loaded.is_empty(), &crds.errors, "CRDs", &self.crds),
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

        let report = self.check_all(objects, &crds, &old);
        self.write(&report)?;
        Ok(match report.objects.iter().all(|object| object.valid) {
            true => outcome,
            false => outcome.max(Outcome::Findings),
        })
    }

    fn load_crds(&self, registry: &Registry) -> anyhow::Result<Crds> {
        if !self.crds.is_empty() {
            return Ok(input::read(&self.crds).into());
        }
        let built = registry.build();
        let errors = built.findings.into_iter().filter(Finding::is_error);
        let errors: Vec<_> = errors.map(|error| Located::new(error, None)).collect();
        eprint(&report::text(&errors));
        ensure!(errors.is_empty(), "the registered kinds have errors");
        Ok(built.crds.into())
    }

    fn check_all(&self, objects: Manifests, crds: &Crds, old: &Manifests) -> Report {
        let run = Run {
            args: self,
            catalog: Catalog::new(crds.loaded.iter().map(|loaded| &loaded.crd)),
            old: Stored::new(old.documents.iter().map(|document| &document.value)),
            unsound: crds.loaded.iter().filter_map(unsound).collect(),
        };
        let total = objects.documents.len();
        let objects: Vec<_> = progress::show("Checking", Some(total), |step| {
            (objects.documents.into_par_iter())
                .inspect(|_| step())
                .filter_map(|document| run.check(document))
                .collect()
        });
        let skipped = total - objects.len();
        Report { objects, skipped }
    }

    fn write(&self, report: &Report) -> anyhow::Result<()> {
        let findings = || report.objects.iter().flat_map(|object| &object.findings);
        let mut checked = report::count(report.objects.len(), "object");
        if report.skipped > 0 {
            checked += &format!(", skipped {} without a CRD", report.skipped);
        }
        let summary = report::summary(&checked, findings().map(|found| &found.finding));
        match self.output {
            Output::Text => print_styled(&(report::text(findings()) + &summary))?,
            Output::Json => print(&report::json(report)?)?,
            Output::Github => print(&report::github(findings()))?,
        }
        Ok(())
    }
}

/// What each object is checked against.
struct Run<'a> {
    args: &'a Args,
    catalog: Catalog<'a>,
    old: Stored<'a>,
    /// By the name of a CRD that could not be read in full.
    unsound: HashMap<&'a str, Finding>,
}

impl Run<'_> {
    fn check(&self, mut document: Document) -> Option<Checked> {
        let resource = resource_name(&document);
        let (findings, stored) = match self.catalog.find(&document.value) {
            Err(Unserved::Foreign(_)) if self.args.ignore_missing => return None,
            Err(Unserved::Foreign(finding) | Unserved::Wrong(finding)) => (vec![*finding], None),
            Ok((crd, version)) => {
                let (mut findings, stored) = self.judge(document.value.take(), crd, version);
                findings.extend(self.unsound.get(crd.name()).cloned());
                (findings, Some(stored))
            }
        };
        let valid = !findings.iter().any(Finding::is_error);
        let mut findings: Vec<_> = (findings.into_iter())
            .map(|finding| Finding {
                resource: resource.clone(),
                ..finding
            })
            .map(|finding| Located::new(finding, Some(&document)))
            .collect();
        findings.sort_by_key(|found| found.location.as_ref().map(|at| (at.line, at.column)));
        let is_json = self.args.output == Output::Json;
        Some(Checked {
            file: document.file().to_owned(),
            line: if is_json { document.line() } else { 0 },
            resource,
            valid,
            findings,
            stored: stored.filter(|_| valid && is_json).map(sorted),
        })
    }

    fn judge(&self, object: Value, crd: &Crd, version: &Version) -> (Vec<Finding>, Value) {
        let old = self.old.replaced_by(&object);
        let validator = Validator::new(crd, version);
        let verdict = validator.judge(object, old);
        let mut findings = verdict.findings;
        for path in verdict.pruned {
            let mut finding = validator.unknown_field(path);
            if self.args.unknown_fields == UnknownFields::Warn {
                finding.severity = Severity::Warning;
            }
            findings.push(finding);
        }
        findings.extend(advice::deprecation(crd, version));
        findings.extend(
            (!self.args.old.is_empty())
                .then(|| advice::pairing(crd, version, old))
                .flatten(),
        );
        for finding in &mut findings {
            finding.version = Some(version.name.clone());
            finding.rust =
                (version.schema.as_ref()).and_then(|schema| schema.rust_field(&finding.path));
        }
        (findings, verdict.stored)
    }
}

/// `Cache/sessions`.
fn resource_name(document: &Document) -> Option<String> {
    match (document.kind(), document.value["metadata"]["name"].as_str()) {
        ("", _) => None,
        (kind, Some(name)) => Some(format!("{kind}/{name}")),
        (kind, None) => Some(kind.to_owned()),
    }
}

/// A warning if part of the CRD could not be read, so that an object is not held to that part.
fn unsound(loaded: &Loaded) -> Option<(&str, Finding)> {
    let (name, file) = (loaded.crd.name(), loaded.document.as_ref()?.file());
    let problem = (loaded.problems.iter()).find(|problem| problem.kind != ProblemKind::Ignored)?;
    let message = format!(
        "the server refuses {name}, and this part of it was not checked: {}",
        problem.at
    );
    let finding = Finding::warning("not-evaluated", Path::of(["kind"]), message);
    Some((name, finding.with_help(format!("run `crdgen lint {file}`"))))
}
