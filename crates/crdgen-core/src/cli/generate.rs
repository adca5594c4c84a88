//! `crdgen generate`

use std::path::PathBuf;

use crdgen_engine::manifest::INDEX;

use super::{Outcome, eprint, gate};
use crate::render::folder::{Plan, State};
use crate::{Registry, render, report};

/// Write the CRDs, and the other formats that the registry has switched on
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  crdgen generate\n  crdgen generate --out deploy")]
pub(super) struct Args {
    /// The folder to write [default: the registry's, which is `generated` unless it names another]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        let settings = &registry.settings;
        let Some(crds) = gate::checked(gate::build(registry)?, settings) else {
            return Ok(Outcome::Findings);
        };
        let folder = self.out.as_ref().unwrap_or(&settings.out_dir);
        let plan = Plan::new(folder, render::files(&crds, settings)?)?;
        plan.apply()?;
        let mut text = String::new();
        for drift in plan.drift.iter().filter(|drift| drift.name != INDEX) {
            let verb = match drift.state {
                State::Missing => "created",
                State::Changed => "updated",
                State::Stale => "removed",
            };
            text += &format!("{verb} {}\n", plan.path(drift).display());
        }
        if plan.unchanged > 0 {
            text += &format!(
                "{} in {} already up to date\n",
                report::count(plan.unchanged, "file"),
                folder.display()
            );
        }
        eprint(&report::printable(&text));
        Ok(Outcome::Clean)
    }
}
