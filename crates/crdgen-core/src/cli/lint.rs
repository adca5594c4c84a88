//! `crdgen lint`

use std::path::PathBuf;

use crdgen_engine::crds::{Definition, is_crd};
use crdgen_engine::manifest::{self, Document};
use crdgen_engine::{Finding, lint, threads};
use serde::Serialize;

use super::{Outcome, input, print, print_styled, progress};
use crate::Registry;
use crate::registry::Settings;
use crate::report::{self, Output};

/// Find what the API server would refuse in CRDs, and what it would accept to your regret
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen lint
  crdgen lint config/crd --deny-warnings --allow too-large-for-apply
  helm template ./chart --include-crds | crdgen lint - --output github")]
pub(super) struct Args {
    /// Files, folders or `-`; the registered kinds if none is given
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Leave out the warnings with this id; repeat it, or separate ids with commas
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = warning_id)]
    allow: Vec<String>,
    /// How to write the findings
    #[arg(long, short, value_enum, default_value_t)]
    output: Output,
}

#[derive(Default, Serialize)]
struct Report {
    #[serde(serialize_with = "report::findings")]
    findings: Vec<Finding>,
    #[serde(skip)]
    checked: usize,
    #[serde(skip)]
    errors: Vec<manifest::Error>,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        let mut settings = registry.settings.clone();
        settings.allowed.extend(self.allow.iter().cloned());
        let report = match self.paths.is_empty() {
            true => check_registry(registry, &settings)?,
            false => self.check_files(&settings)?,
        };
        let findings = || report.findings.iter();
        match self.output {
            Output::Text if report.checked == 0 && report.findings.is_empty() => {}
            Output::Text => {
                let summary = report::summary(&report::count(report.checked, "CRD"), findings());
                print_styled(&(report::text(&report.findings) + &summary))?;
            }
            Output::Json => print(&report::json(&report)?)?,
            Output::Github => print(&report::github(&report.findings))?,
        }
        let outcome = match findings().any(|finding| finding.is_error() || self.deny_warnings) {
            true => Outcome::Findings,
            false => Outcome::Clean,
        };
        Ok(outcome.max(input::report_errors(&report.errors, self.output)?))
    }

    fn check_files(&self, settings: &Settings) -> anyhow::Result<Report> {
        let mut manifests = input::read(&self.paths);
        manifests.documents.retain(is_crd);
        if manifests.documents.is_empty() && manifests.errors.is_empty() {
            return Err(input::nothing_to_check(
                "CustomResourceDefinition",
                &self.paths,
            ));
        }
        let total = Some(manifests.documents.len());
        let results: Vec<_> = progress::show("Checking", total, |tick| {
            threads::map(manifests.documents, |document| {
                let findings = check_document(document, settings);
                tick();
                findings
            })
        });
        let mut report = Report {
            errors: manifests.errors,
            ..Report::default()
        };
        for result in results {
            match result {
                Ok(findings) => {
                    report.checked += 1;
                    report.findings.extend(findings);
                }
                Err(error) => report.errors.push(error),
            }
        }
        Ok(report)
    }
}

fn check_registry(registry: &Registry, settings: &Settings) -> anyhow::Result<Report> {
    let built = registry.build_unchecked();
    anyhow::ensure!(
        !built.is_empty(),
        "nothing to check: no kind is registered, and no path was given"
    );
    Ok(Report {
        findings: built.lint(settings),
        checked: built.definitions.len(),
        errors: Vec::new(),
    })
}

/// The CRD is dropped as soon as it is checked, so a bundle is never in memory twice.
fn check_document(
    document: Document,
    settings: &Settings,
) -> Result<Vec<Finding>, manifest::Error> {
    let mut findings = Definition::load(document)?.lint(settings.target);
    findings.retain(|finding| !settings.allows(finding));
    Ok(findings)
}

fn warning_id(id: &str) -> Result<String, String> {
    match lint::allowable(id) {
        Ok(_) => Ok(id.to_owned()),
        Err(refusal) => Err(format!("{refusal}; {}", refusal.help())),
    }
}
