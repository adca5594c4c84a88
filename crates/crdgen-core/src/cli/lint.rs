//! `crdgen lint`

use std::path::PathBuf;

use crdgen_engine::crds::{Definition, Outline, drop_patches, is_meant_as_crd, name_clashes};
use crdgen_engine::manifest::{self, Document};
use crdgen_engine::{Finding, lint};
use serde::Serialize;

use super::{Outcome, bundled, eprint, input, print, print_styled, progress, server};
use crate::Registry;
use crate::cli::report::{self, Output, Supported};
use crate::generate::registry::Settings;
use crate::generate::render::recognise;

/// Find what the API server would refuse in CRDs, and what it would accept to your regret
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen lint config/crd
  crdgen lint config/crd --deny-warnings --allow too-large-for-apply
  crdgen lint config/crd --kubernetes 1.30..1.36 --oldest
  helm template ./chart --include-crds | crdgen lint - --output github")]
#[command(mut_arg("bundled", |flag| flag.conflicts_with("paths")))]
pub(super) struct Args {
    /// Files, folders or `-`; without any, the kinds that are compiled into this program
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Leave out the warnings with this id; repeat it, or separate ids with commas
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = warning_id)]
    allow: Vec<String>,
    /// Pass if the files hold no CRD, as a commit hook's may not
    #[arg(long, requires = "paths")]
    allow_empty: bool,
    /// Also warn where a CRD departs from Kubernetes' API conventions
    #[arg(long)]
    conventions: bool,
    /// Also tell the oldest version of Kubernetes that accepts each CRD
    #[arg(long)]
    oldest: bool,
    /// How to write the findings
    #[arg(long, short, value_enum, default_value_t)]
    output: Output,
    #[command(flatten)]
    bundled: bundled::Args,
    #[command(flatten)]
    server: server::Args,
}

#[derive(Default, Serialize)]
struct Report {
    #[serde(serialize_with = "report::findings")]
    findings: Vec<Finding>,
    /// Only with `--oldest`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    kubernetes: Vec<Supported>,
    #[serde(skip)]
    checked: usize,
    #[serde(skip)]
    errors: Vec<manifest::Error>,
}

struct CheckedCrd {
    outline: Outline,
    /// Without its versions, which are most of its size.
    definition: Definition,
    findings: Vec<Finding>,
    supported: Option<Supported>,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        let mut settings = registry.settings.clone();
        let (config, targets) = self.server.load(registry)?;
        settings.kubernetes = Ok(targets);
        settings.allowed.extend(self.allow.iter().cloned());
        let mut report = if self.paths.is_empty() {
            self.check_registry(registry, &settings)?
        } else {
            self.check_files(&settings)?
        };
        report.findings.retain(|finding| !config.allows(finding));
        let supported: String = report.kubernetes.iter().map(Supported::text).collect();
        let findings = || report.findings.iter();
        match self.output {
            Output::Text if report.checked == 0 && report.findings.is_empty() => {}
            Output::Text => {
                let summary = report::summary(&report::count(report.checked, "CRD"), findings());
                print_styled(&(report::text(&report.findings) + &supported + &summary))?;
            }
            Output::Json => print(&report::json(&report)?)?,
            Output::Github => {
                eprint(&supported);
                print(&report::github(&report.findings))?;
            }
        }
        let outcome = if findings().any(|finding| finding.is_error() || self.deny_warnings) {
            Outcome::Findings
        } else {
            Outcome::Clean
        };
        Ok(outcome.max(input::report_errors(&report.errors, self.output)?))
    }

    fn check_files(&self, settings: &Settings) -> anyhow::Result<Report> {
        let files = input::load(&self.paths);
        let mut manifests = progress::show("Checking", Some(files.count()), |tick| {
            files.map(|document| {
                tick();
                is_meant_as_crd(&document).then(|| self.check_document(document, settings))
            })
        });
        input::report_ignored(&mut manifests);
        let results = Vec::from_iter(manifests.documents.into_iter().flatten());
        if results.is_empty() && manifests.errors.is_empty() && !self.allow_empty {
            return Err(input::nothing_to_check(
                "CustomResourceDefinition",
                &self.paths,
            ));
        }
        let mut report = Report {
            errors: manifests.errors,
            ..Report::default()
        };
        let mut crds = Vec::new();
        for result in results {
            match result {
                Ok(crd) => crds.push(crd),
                Err(error) => report.errors.push(error),
            }
        }
        drop_patches(&mut crds, |crd| crd.outline.clone());
        let mut definitions = Vec::new();
        for crd in crds {
            definitions.push(crd.definition);
            report.kubernetes.extend(crd.supported);
            report.checked += 1;
            report.findings.extend(crd.findings);
        }
        let clashes = name_clashes(&definitions).into_iter();
        (report.findings).extend(clashes.filter(|finding| !settings.allows(finding)));
        Ok(report)
    }

    fn check_registry(&self, registry: &Registry, settings: &Settings) -> anyhow::Result<Report> {
        if !self.bundled.may_take(registry, None)? {
            return Err(bundled::no_crds_named("crdgen lint config/crd"));
        }
        let built = registry.build_unchecked();
        anyhow::ensure!(
            !built.is_empty(),
            "nothing to check: no kind is registered, and no path was given"
        );
        let mut findings = built.lint(settings);
        let conventions = built
            .default
            .definitions
            .iter()
            .filter(|_| self.conventions)
            .flat_map(Definition::conventions);
        findings.extend(conventions.filter(|finding| !settings.allows(finding)));
        Ok(Report {
            findings,
            kubernetes: built
                .default
                .definitions
                .iter()
                .filter(|_| self.oldest)
                .map(Supported::of)
                .collect(),
            checked: built.channels().map(|kinds| kinds.definitions.len()).sum(),
            errors: Vec::new(),
        })
    }

    /// The schemas are dropped as soon as they are checked, so a bundle is never in memory twice.
    fn check_document(
        &self,
        document: Document,
        settings: &Settings,
    ) -> Result<CheckedCrd, manifest::Error> {
        let mut definition = Definition::load(document)?;
        let mut findings = definition.lint(settings.targets());
        if self.conventions {
            recognise::kubernetes_types(&mut definition.crd);
            findings.extend(definition.conventions());
        }
        findings.retain(|finding| !settings.allows(finding));
        let outline = definition.outline();
        let supported = self.oldest.then(|| Supported::of(&definition));
        definition.crd.versions = Vec::new();
        Ok(CheckedCrd {
            outline,
            definition,
            findings,
            supported,
        })
    }
}

fn warning_id(id: &str) -> Result<String, String> {
    match lint::allowable(id) {
        Ok(_) => Ok(id.to_owned()),
        Err(refusal) => Err(format!("{refusal}; {}", refusal.help())),
    }
}
