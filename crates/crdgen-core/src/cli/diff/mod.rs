//! `crdgen diff`

mod objects;
mod side;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::ensure;
use clap::builder::{OsStringValueParser, TypedValueParser};
use crdgen_engine::crds::Shelf;
use crdgen_engine::model::Crd;
use crdgen_engine::{Crds, Targets, diff, manifest};

use super::error::{warn, with_help};
use super::handover::CrdSource;
use super::output::{Outcome, eprint, print, print_annotations, print_styled};
use super::{bundled, gate, input, progress, server};
use crate::Registry;
use crate::cli::report::{self, ChangeReport, CheckedFolder, FileDrift};
use crate::generate::registry::Places;
use crate::generate::render;
use crate::project::config::{Acceptance, Config, parse_reason};
use crate::project::folder::drift::DriftedCrds;
use crate::project::folder::{Plan, Provenance};
use crate::project::release::{FailOn, Release, Upgrade};
use side::Side;

/// Check the generated files for drift, or compare two sets of CRDs by meaning
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen diff
  crdgen diff git:v1.2.0 config/crd --fail-on breaking
  crdgen diff git:v1.2.0 config/crd --accept \"nobody sets it, and the changelog says so\"
  kubectl get crd -o yaml | crdgen diff - config/crd --own-groups
  kubectl get caches -A -o yaml | crdgen diff git:v1.2.0 config/crd --objects - --fail-on hit
  crdgen diff old/crds new/crds --output markdown")]
pub(super) struct Args {
    /// A file, a folder, `-` or `git:REV[:PATH]`; without it, the output folder is checked for drift
    #[arg(value_parser = OsStringValueParser::new().try_map(Side::try_from))]
    old: Option<Side>,
    /// The same; without it, the kinds that are compiled into this program
    #[arg(value_parser = OsStringValueParser::new().try_map(Side::try_from))]
    new: Option<Side>,
    /// The mildest change that gives exit code 1
    #[arg(long, value_enum, default_value_t, requires_if("hit", "objects"))]
    fail_on: FailOn,
    /// Record the changes that are breaking or need review in .crdgen.yaml, so that they pass
    #[arg(long, value_name = "REASON", value_parser = parse_reason)]
    accept: Option<String>,
    /// Tell what becomes of the stored objects in this file, folder or `-`; may be repeated
    #[arg(long, value_name = "PATH", requires = "old")]
    objects: Vec<PathBuf>,
    /// Ignore the old CRDs of groups that the new side lacks
    #[arg(long, requires = "old")]
    own_groups: bool,
    /// Take this channel of the registry and of a git revision, and not the default one
    #[arg(long, value_name = "NAME", requires = "old")]
    channel: Option<String>,
    /// Only count the compatible changes
    #[arg(long)]
    hide_compatible: bool,
    /// How to write the changes
    #[arg(long, short, value_enum, default_value_t)]
    output: Output,
    /// Also show a text diff of the CRDs, as the drift check does
    #[arg(long, requires = "old")]
    patch: bool,
    /// The folder to check for drift, if `generate` was given `--out` and no `--crds`
    #[arg(long, value_name = "DIR", conflicts_with = "old")]
    out: Option<PathBuf>,
    #[command(flatten)]
    bundled: bundled::Args,
    #[command(flatten)]
    server: server::Args,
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
    pub(super) fn crd_source(&self) -> CrdSource {
        CrdSource::registry_unless(self.new.is_some() || self.bundled.bundled)
    }

    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        let sides = self.old.iter().chain(&self.new);
        let sides = sides.filter(|side| side.is_stdin());
        let objects = self.objects.iter().filter(|path| manifest::is_stdin(path));
        ensure!(
            sides.count() + objects.count() < 2,
            "only one input can be `-`: save the other to a file"
        );
        self.check_use_of_registry(registry)?;
        let (config, targets) = match self.accept {
            Some(_) => self.server.load_to_write(registry)?,
            None => self.server.load(registry)?,
        };
        let report = match &self.old {
            Some(old) => self.compare(old, registry, &config, targets)?,
            None => self.drift(registry, &config, targets)?,
        };
        let Some(mut report) = report else {
            return Ok(Outcome::Failed);
        };
        warn_of_outdated_ids(&report.release, &config);
        let mut level = self.fail_on;
        if let Some(reason) = &self.accept {
            let recorded = report.release.accept(reason, &config)?;
            let (changes, path) = (report::count(recorded, "change"), config.path.display());
            eprint(&report::printable(&match recorded {
                0 => "Nothing to accept\n".to_owned(),
                _ => format!("Recorded {changes} in {path}\n"),
            }));
            // `--accept` records no compatible change, so a compatible change must not fail this
            // run.
            level = FailOn::Review;
        }
        match self.output {
            Output::Text => print_styled(&report.text())?,
            Output::Json => print(&report.json()?)?,
            Output::Github => print_annotations(&report.github())?,
            Output::Markdown => print(&report.markdown())?,
        }
        Ok(Outcome::of(
            report.release.fails(level, report.is_drifted()),
        ))
    }

    /// Checks that the registry may be used, if it is needed. It is needed for a side that is left
    /// out, and for the paths of a git revision when neither side names a path.
    fn check_use_of_registry(&self, registry: &Registry) -> anyhow::Result<()> {
        let example = match (&self.old, &self.new) {
            (Some(old), Some(new)) if !side::needs_registry_paths(old, new) => {
                ensure!(
                    !self.bundled.bundled,
                    "`--bundled` stands for NEW, and NEW is named too: leave one of them out"
                );
                return Ok(());
            }
            (Some(_), Some(_)) => "crdgen diff git:v1.2.0:config/crd NEW",
            _ => "crdgen diff git:v1.2.0 config/crd",
        };
        if !self.bundled.may_take(registry, self.out.as_deref())? {
            return Err(bundled::no_crds_named(example));
        }
        Ok(())
    }

    /// Gives `None` if an input cannot be read, after printing the reason.
    fn compare(
        &self,
        old: &Side,
        registry: &Registry,
        config: &Config,
        targets: Targets,
    ) -> anyhow::Result<Option<ChangeReport>> {
        let channel = registry.settings.channels.select(self.channel.as_deref())?;
        let (old, new) = progress::show("Reading", None, |_| {
            let annotates = self.output == Output::Github;
            side::load_both(
                (old, self.new.as_ref()),
                registry,
                channel,
                config,
                annotates,
            )
        });
        let (mut old, Some((mut new, places))) = (old?, new?) else {
            return Ok(None);
        };
        old.errors.append(&mut new.errors);
        if !old.errors.is_empty() {
            return self.report_errors(&old.errors);
        }
        let groups = BTreeSet::from_iter(new.heads().map(|crd| crd.group.as_str()));
        let is_own = |crd: &Crd| groups.contains(crd.group.as_str());
        if self.new.is_none() && !old.is_empty() && !old.heads().any(is_own) {
            warn_of_unrelated_registry(&groups);
        }
        if self.own_groups {
            old.retain(is_own);
        }
        for side in [&mut old, &mut new] {
            side.mark_webhooks(|crd| config.patches_webhook_into(crd));
        }
        let changes = progress::show("Comparing", None, |_| old.diff(&new, targets))?;
        let objects = if self.objects.is_empty() {
            None
        } else {
            let upgrade = Upgrade::new([&old, &new], &changes, targets);
            match objects::judge(&self.objects, &upgrade, config)? {
                Ok(objects) => Some(objects),
                Err(errors) => return self.report_errors(&errors),
            }
        };
        let mut release = Release::new(changes, objects);
        release.apply(config, &Vec::from_iter(old.heads()));
        self.locate(&mut release, &new, &places);
        Ok(Some(ChangeReport {
            release,
            files: if self.patch {
                FileDrift::of_crds(&old, &new)?
            } else {
                Vec::new()
            },
            folder: None,
            hides_compatible: self.hide_compatible,
        }))
    }

    fn drift(
        &self,
        registry: &Registry,
        config: &Config,
        targets: Targets,
    ) -> anyhow::Result<Option<ChangeReport>> {
        let settings = &registry.settings;
        let built = gate::build(registry)?;
        let (places, annotates) = (built.places(None), self.output == Output::Github);
        let Some((bundle, warnings)) = gate::checked_for_drift(built, settings, config, annotates)?
        else {
            return Ok(None);
        };
        let folder = self.out.as_ref().unwrap_or(&settings.out_dir);
        let provenance = Provenance::of_registry(bundled::writer(registry), &bundle);
        let plan = Plan::new(folder, render::files(&bundle, settings)?, &provenance)?;
        if let Some(owner) = &plan.other_owner
            && owner.is_other_command
        {
            let folder = folder.display();
            let message = format!(
                "{folder} was {owner}, and the drift check is for what this program's plain `generate` writes"
            );
            let help = "run that command again, and see whether `git diff` shows anything";
            return Err(with_help(message, help));
        }
        let drifted = DriftedCrds::of(&plan, &bundle.crds, &settings.rendering, targets, |crds| {
            config.with_webhooks(crds)
        });
        let mut changes = drifted.changes();
        for (file, errors) in &drifted.unreadable {
            if self.fail_on == FailOn::Breaking || self.accept.is_some() {
                // An unreadable file may hide a breaking change, so the check must not pass.
                return self.report_errors(errors);
            }
            changes.push(diff::unreadable(file));
        }
        changes.sort_by_key(|change| std::cmp::Reverse(change.severity));
        let mut release = Release::new(changes, None);
        let old = drifted.old.iter().flat_map(Crds::definitions);
        release.apply(config, &Vec::from_iter(old.map(|one| &one.crd)));
        self.locate(
            &mut release,
            &drifted.new.into_definitions().into(),
            &places,
        );
        // The entries of `accepted` describe changes since the last release. The folder is usually
        // newer than that release, so an entry that matches nothing here is no mistake.
        release.unmatched.clear();
        Ok(Some(ChangeReport {
            release,
            files: plan.drift.iter().map(FileDrift::of).collect(),
            folder: Some(CheckedFolder {
                path: folder.clone(),
                warnings,
            }),
            hides_compatible: self.hide_compatible,
        }))
    }

    /// Gives each change its place in the Rust source, or else in the new side's manifests.
    fn locate(&self, release: &mut Release, new: &Shelf, places: &Places) {
        for gated in &mut release.changes {
            gated.location = places.of_change(&gated.change);
        }
        // Finding a change's line in a manifest parses it again, and the text shows only lines of Rust.
        if matches!(self.output, Output::Json | Output::Github) {
            let changes = release.changes.iter_mut();
            let unplaced = Vec::from_iter(changes.filter(|gated| gated.location.is_none()));
            let found = new.locate(&Vec::from_iter(unplaced.iter().map(|gated| &gated.change)));
            for (gated, location) in unplaced.into_iter().zip(found) {
                gated.location = location;
            }
        }
    }

    /// Prints the errors, and gives no report.
    fn report_errors(&self, errors: &[manifest::Error]) -> anyhow::Result<Option<ChangeReport>> {
        let output = match self.output {
            Output::Github => report::Output::Github,
            _ => report::Output::Text,
        };
        input::report_errors(errors, output)?;
        Ok(None)
    }
}

/// Someone who forgets NEW compares their CRDs with the kinds of this program.
fn warn_of_unrelated_registry(groups: &BTreeSet<&str>) {
    let groups = Vec::from_iter(groups.iter().copied()).join(", ");
    warn(
        &format!(
            "NEW is the kinds that are compiled into this program, and OLD has none of their groups: {groups}"
        ),
        "to compare manifests, name NEW too, as in `crdgen diff git:v1.2.0 config/crd`",
    );
}

/// Earlier releases computed some ids from too little. The id of a change of type, for example,
/// depended only on the two types.
fn warn_of_outdated_ids(release: &Release, config: &Config) {
    let mut acceptance = Acceptance::new(&config.accepted);
    for change in release.changes.iter().map(|gated| &gated.change) {
        if let Some(entry) = acceptance.find(change)
            && let Some(id) = entry.stricter_id(change)
        {
            warn(
                &format!(
                    "{entry} is accepted with an id that also passes any later change to that field"
                ),
                &format!("in {}, replace its id with \"{id}\"", config.path.display()),
            );
        }
    }
}
