//! `crdgen lint`

use std::path::PathBuf;

use crdgen_engine::model::Crd;
use crdgen_engine::{Finding, lint};
use serde::Serialize;

use super::handover::CrdSource;
use super::output::{Outcome, eprint, print, print_annotations, print_styled};
use super::{bundled, input, progress, server};
use crate::Registry;
use crate::cli::report::{self, Output, Supported};
use crate::project::lint::{Lint, Linted};
use crate::project::manifests;

/// Find what the API server would refuse in CRDs, and what it would accept to your regret
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen lint config/crd
  crdgen lint config/crd --deny-warnings --allow too-large-for-apply
  crdgen lint config/crd --kubernetes 1.30.. --oldest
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

#[derive(Serialize)]
struct JsonReport<'r> {
    #[serde(serialize_with = "report::findings")]
    findings: &'r [Finding],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    kubernetes: Vec<Supported<'r>>,
}

impl Args {
    pub(super) fn crd_source(&self) -> CrdSource {
        CrdSource::registry_unless(!self.paths.is_empty() || self.bundled.bundled)
    }

    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        let mut settings = registry.settings.clone();
        let (config, targets) = self.server.load(registry)?;
        settings.kubernetes = Ok(targets);
        settings.allowed.extend(self.allow.iter().cloned());
        let lint = Lint {
            settings: &settings,
            config: &config,
            checks_conventions: self.conventions,
            finds_oldest: self.oldest,
        };
        let linted = if self.paths.is_empty() {
            self.check_registry(&lint, registry)?
        } else {
            self.check_files(&lint)?
        };

        let findings = &linted.findings;
        let kubernetes = Vec::from_iter(linted.support.iter().map(Supported::new));
        let supported: String = kubernetes.iter().map(Supported::text).collect();
        match self.output {
            Output::Text if linted.crd_count == 0 && findings.is_empty() => {}
            Output::Text => {
                let summary = report::summary(&report::count(linted.crd_count, "CRD"), findings);
                print_styled(&(report::text(findings) + &supported + &summary))?;
            }
            Output::Json => print(&report::json(&JsonReport {
                findings,
                kubernetes,
            })?)?,
            Output::Github => {
                eprint(&supported);
                print_annotations(&report::github(findings))?;
            }
        }
        let outcome = Outcome::of(linted.fails(self.deny_warnings));
        Ok(outcome.max(input::report_errors(&linted.errors, self.output)?))
    }

    fn check_files(&self, lint: &Lint) -> anyhow::Result<Linted> {
        let files = manifests::load(&self.paths);
        let count = Some(files.count());
        let linted = progress::show("Checking", count, |step| lint.files(files, step));
        eprint(&report::text(&linted.ignored));
        if linted.crd_count == 0 && linted.errors.is_empty() && !self.allow_empty {
            return Err(input::nothing_to_check(Crd::KIND, &self.paths));
        }
        Ok(linted)
    }

    fn check_registry(&self, lint: &Lint, registry: &Registry) -> anyhow::Result<Linted> {
        if !self.bundled.may_take(registry, None)? {
            return Err(bundled::no_crds_named("crdgen lint config/crd"));
        }
        let built = registry.build_unchecked();
        anyhow::ensure!(
            !built.is_empty(),
            "nothing to check: no kind is registered, and no path was given"
        );
        Ok(lint.registry(&built))
    }
}

fn warning_id(id: &str) -> Result<String, String> {
    match lint::allowable(id) {
        Ok(_) => Ok(id.to_owned()),
        Err(refusal) => Err(format!("{refusal}; {}", refusal.help())),
    }
}
