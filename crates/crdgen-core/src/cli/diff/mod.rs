//! `crdgen diff`

mod side;

use std::collections::BTreeSet;
use std::path::PathBuf;

use crdgen_engine::crds::{Definition, Loaded};
use crdgen_engine::{Change, Crds, Impact, Targets, diff, manifest, threads};

use super::{Outcome, gate, input, print, print_styled, progress, server};
use crate::folder::drift::DriftedCrds;
use crate::folder::{Plan, Source};
use crate::report::{ChangeReport, FileDrift, Placed, markdown};
use crate::{Registry, render};
use side::{Role, Side};

/// Check the generated files for drift, or compare two sets of CRDs by meaning
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen diff
  crdgen diff git:v1.2.0 --fail-on breaking
  kubectl get crd caches.example.com -o yaml | crdgen diff -
  crdgen diff old/crds new/crds --output markdown")]
pub(super) struct Args {
    /// A file, a folder, `-` or `git:REV[:PATH]`; without it, the output folder is checked for drift
    old: Option<Side>,
    /// The same; the registered kinds if it is not given
    new: Option<Side>,
    /// The least that makes the exit code 1
    #[arg(long, value_enum, default_value_t)]
    fail_on: FailOn,
    /// How to write the changes
    #[arg(long, short, value_enum, default_value_t)]
    output: Output,
    /// Also show a text diff of the CRDs, as the drift check does
    #[arg(long, requires = "old")]
    patch: bool,
    /// The folder to check for drift, if `generate` was given `--out`
    #[arg(long, value_name = "DIR", conflicts_with = "old")]
    out: Option<PathBuf>,
    #[command(flatten)]
    server: server::Args,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum FailOn {
    /// Any change, or any drift
    #[default]
    Any,
    /// A change that needs review, or a breaking one
    Review,
    /// A breaking change
    Breaking,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Output {
    /// For people
    #[default]
    Text,
    /// One JSON document
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// For a pull-request comment
    Markdown,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        let (_, targets) = self.server.load(registry)?;
        let report = match &self.old {
            Some(old) => self.compare(old, registry, targets)?,
            None => self.drift(registry, targets)?,
        };
        let Some(report) = report else {
            return Ok(Outcome::Failed);
        };
        match self.output {
            Output::Text => print_styled(&report.text())?,
            Output::Json => print(&crate::report::json(&report)?)?,
            Output::Github => print(&report.github())?,
            Output::Markdown => print(&markdown::render(&report))?,
        }
        let worst = report
            .changes
            .iter()
            .map(|placed| placed.change.severity)
            .max();
        let fails = match self.fail_on {
            FailOn::Any => worst.is_some() || report.is_drifted(),
            FailOn::Review => worst >= Some(Impact::Review),
            FailOn::Breaking => worst == Some(Impact::Breaking),
        };
        Ok(if fails {
            Outcome::Findings
        } else {
            Outcome::Clean
        })
    }

    /// `None` once it has been said why a side cannot be had.
    fn compare(
        &self,
        old: &Side,
        registry: &Registry,
        targets: Targets,
    ) -> anyhow::Result<Option<ChangeReport>> {
        let both_stdin = old.is_stdin() && self.new.as_ref().is_some_and(Side::is_stdin);
        anyhow::ensure!(
            !both_stdin,
            "only one side can be `-`: save the other to a file"
        );
        let (old, new) = progress::show("Reading", None, |_| self.load(old, registry));
        let (old, Some(new)) = (old?, new?) else {
            return Ok(None);
        };
        let errors: Vec<_> = old.errors.into_iter().chain(new.errors).collect();
        if !errors.is_empty() {
            self.report_errors(&errors)?;
            return Ok(None);
        }
        let old = Crds::distinct(old.definitions)?.with_target(targets);
        let new = Crds::distinct(new.definitions)?;
        let files = if self.patch {
            FileDrift::of_crds(&old, &new)?
        } else {
            Vec::new()
        };
        Ok(Some(ChangeReport {
            changes: placed(
                progress::show("Comparing", None, |_| old.diff(&new)),
                &new,
                self.output,
            ),
            files,
            folder: None,
        }))
    }

    /// A whole revision is searched for the CRDs that the other side has, so it is read second.
    fn load(
        &self,
        old: &Side,
        registry: &Registry,
    ) -> (anyhow::Result<Loaded>, anyhow::Result<Option<Loaded>>) {
        let settings = &registry.settings;
        let load_old = |sought: &BTreeSet<String>| old.load(Role::Old, settings, sought);
        let load_new = |sought: &BTreeSet<String>| match &self.new {
            Some(new) => new.load(Role::New, settings, sought).map(Some),
            None => registered(registry),
        };
        let names = |side: Option<&Loaded>| {
            let definitions = side.into_iter().flat_map(|side| &side.definitions);
            BTreeSet::from_iter(definitions.map(|one| one.name().to_owned()))
        };
        let mut sought = BTreeSet::new();
        match (
            old.is_whole_revision(),
            self.new.as_ref().is_some_and(Side::is_whole_revision),
        ) {
            (false, false) => threads::join(|| load_old(&sought), || load_new(&sought)),
            (false, true) => {
                let old = load_old(&sought);
                let new = load_new(&names(old.as_ref().ok()));
                (old, new)
            }
            (true, are_both) => {
                if are_both {
                    let built = registry.build_unchecked();
                    for crd in built.crds() {
                        sought.insert(crd.name().to_owned());
                    }
                }
                let new = load_new(&sought);
                sought.extend(names(new.as_ref().ok().and_then(Option::as_ref)));
                (load_old(&sought), new)
            }
        }
    }

    fn report_errors(&self, errors: &[manifest::Error]) -> std::io::Result<Outcome> {
        let output = match self.output {
            Output::Github => crate::report::Output::Github,
            _ => crate::report::Output::Text,
        };
        input::report_errors(errors, output)
    }

    fn drift(&self, registry: &Registry, targets: Targets) -> anyhow::Result<Option<ChangeReport>> {
        let settings = &registry.settings;
        let Some(crds) = gate::checked(gate::build(registry)?, settings) else {
            return Ok(None);
        };
        let folder = self.out.as_ref().unwrap_or(&settings.out_dir);
        let plan = Plan::new(
            folder,
            render::files(&crds, &settings.rendering)?,
            Source::Registry,
        )?;
        let drifted = DriftedCrds::of(&plan, &crds, &settings.rendering, targets);
        let mut found = placed(drifted.changes(), &drifted.new, self.output);
        for (file, errors) in &drifted.unreadable {
            if matches!(self.fail_on, FailOn::Breaking) {
                // Exit code 0 would say that nothing breaks.
                self.report_errors(errors)?;
                return Ok(None);
            }
            found.push(Placed {
                change: diff::unreadable(file),
                location: None,
            });
        }
        found.sort_by_key(|placed| std::cmp::Reverse(placed.change.severity));
        Ok(Some(ChangeReport {
            changes: found,
            files: plan.drift.iter().map(FileDrift::of).collect(),
            folder: Some(folder.display().to_string()),
        }))
    }
}

fn registered(registry: &Registry) -> anyhow::Result<Option<Loaded>> {
    let crds = gate::checked(gate::build(registry)?, &registry.settings);
    Ok(crds.map(|crds| Loaded {
        definitions: crds.into_iter().map(Definition::from).collect(),
        errors: Vec::new(),
    }))
}

fn placed(changes: Vec<Change>, new: &Crds, output: Output) -> Vec<Placed> {
    // Finding a place takes a second parse.
    let shows_places = matches!(output, Output::Json | Output::Github);
    let place = |change| Placed {
        location: shows_places.then(|| new.locate(&change)).flatten(),
        change,
    };
    changes.into_iter().map(place).collect()
}
