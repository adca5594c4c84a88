//! `crdgen lint`

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use super::{Outcome, input, print, print_styled, progress};
use crate::manifest::{self, Document};
use crate::report::{self, Located, Output};
use crate::{Registry, lint};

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
    findings: Vec<Located>,
    #[serde(skip)]
    checked: usize,
    #[serde(skip)]
    errors: Vec<manifest::Error>,
}

impl Args {
    pub(super) fn run(mut self, registry: &Registry) -> anyhow::Result<Outcome> {
        self.allow.extend(registry.settings.allowed.iter().cloned());
        let report = match self.paths.is_empty() {
            true => self.check_registry(registry)?,
            false => self.check_files()?,
        };
        let findings = || report.findings.iter().map(|located| &located.finding);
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

    fn check_registry(&self, registry: &Registry) -> anyhow::Result<Report> {
        let built = registry.build();
        anyhow::ensure!(
            !built.crds.is_empty() || !built.findings.is_empty(),
            "nothing to check: no kind is registered, and no path was given"
        );
        let findings = lint::check_built(&built, &self.allow).into_iter();
        Ok(Report {
            findings: findings
                .map(|finding| Located::new(finding, None))
                .collect(),
            checked: built.crds.len(),
            errors: Vec::new(),
        })
    }

    fn check_files(&self) -> anyhow::Result<Report> {
        let mut manifests = input::read(&self.paths);
        manifests.documents.retain(input::is_crd);
        if manifests.documents.is_empty() && manifests.errors.is_empty() {
            return Err(input::nothing_to_check(
                "CustomResourceDefinition",
                &self.paths,
            ));
        }
        let total = Some(manifests.documents.len());
        let results: Vec<_> = progress::show("Checking", total, |tick| {
            let documents = manifests.documents.into_par_iter();
            let results = documents.map(|document| self.check_document(document));
            results.inspect(|_| tick()).collect()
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

    /// The CRD is dropped as soon as it is checked, so a bundle is never in memory twice.
    fn check_document(&self, document: Document) -> Result<Vec<Located>, manifest::Error> {
        let loaded = input::load(document)?;
        let mut findings: Vec<_> = (lint::check(&loaded.crd, &loaded.problems).into_iter())
            .filter(|finding| !lint::is_allowed(finding, &self.allow))
            .map(|finding| Located::new(finding, loaded.document.as_ref()))
            .collect();
        findings.sort_by_key(|located| located.location.as_ref().map(|at| (at.line, at.column)));
        Ok(findings)
    }
}

fn warning_id(id: &str) -> Result<String, String> {
    match lint::allowable(id) {
        Ok(()) => Ok(id.to_owned()),
        Err(refusal) => Err(format!("{refusal}; {}", refusal.help())),
    }
}
