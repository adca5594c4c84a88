//! `crdgen lint`

use std::path::PathBuf;

use super::input::{self, Crds};
use super::{Outcome, print, print_styled};
use crate::report::{self, Located, Output};
use crate::{Registry, lint};

/// Find what the API server would refuse in CRDs, and what it would accept to your regret
#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, folders or `-`; the registered kinds if none is given
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to write the findings
    #[arg(long, short, value_enum, default_value_t)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, _: &Registry) -> anyhow::Result<Outcome> {
        let crds = Crds::from(input::read(&self.paths));
        let mut findings = Vec::new();
        for loaded in &crds.loaded {
            let found = lint::check(&loaded.crd, &loaded.problems).into_iter();
            findings.extend(found.map(|finding| Located::new(finding, loaded.document.as_ref())));
        }
        match self.output {
            Output::Text => print_styled(&report::text(&findings))?,
            Output::Json => print(&report::json(&serde_json::json!({"findings": findings}))?)?,
            Output::Github => print(&report::github(&findings))?,
        }
        let failed = findings.iter().any(|located| located.finding.is_error());
        let outcome = if failed {
            Outcome::Findings
        } else {
            Outcome::Clean
        };
        Ok(outcome.max(input::report_errors(&crds.errors, self.output)?))
    }
}
