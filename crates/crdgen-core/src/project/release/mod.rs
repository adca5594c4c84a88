//! The release gate: which changes a team has accepted, whom they hit, and whether they pass.

mod objects;

use std::collections::HashSet;

use crdgen_engine::diff::{ChangeKind, Fate};
use crdgen_engine::model::{Crd, Location, Version};
use crdgen_engine::{Change, Impact};

use crate::project::config::{Acceptance, Accepted, Config, ConfigError};
pub(crate) use objects::{StoredObjects, Upgrade, UpgradedObject};

const ALPHA_REASON: &str = "alpha versions may break";

/// The mildest change that fails the gate.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum FailOn {
    /// Any change, or any drift
    #[default]
    Any,
    /// A change that needs review, or a breaking one
    Review,
    /// A breaking change
    Breaking,
    /// A breaking change or one for review, if it hits one of `--objects`
    Hit,
}

/// The changes from one set of CRDs to another.
pub(crate) struct Release {
    /// The most severe change is first.
    pub changes: Vec<GatedChange>,
    pub objects: Option<StoredObjects>,
    /// The entries of `accepted` that cover no change.
    pub unmatched: Vec<(Accepted, Option<Location>)>,
}

pub(crate) struct GatedChange {
    pub change: Change,
    /// The place of the change in the new side: in a registered kind's Rust source, or else in the manifest.
    pub location: Option<Location>,
    /// The reason why the change was accepted.
    pub accepted: Option<String>,
    /// The indexes of the objects from `--objects` that the change affects.
    pub hits: Vec<usize>,
}

impl GatedChange {
    fn needs_decision(&self) -> bool {
        self.accepted.is_none() && self.change.severity > Impact::Compatible
    }
}

impl Release {
    pub(crate) fn new(changes: Vec<Change>, objects: Option<StoredObjects>) -> Self {
        let gated = |change| GatedChange {
            change,
            location: None,
            accepted: None,
            hits: Vec::new(),
        };
        let mut changes: Vec<_> = changes.into_iter().map(gated).collect();
        for (index, object) in objects.iter().flat_map(|all| &all.judged).enumerate() {
            for &cause in &object.hit_by {
                changes[cause].hits.push(index);
            }
        }
        Self {
            changes,
            objects,
            unmatched: Vec::new(),
        }
    }

    /// Marks the changes that `config` accepts, and collects the entries of `accepted` that cover
    /// no change.
    pub(crate) fn apply(&mut self, config: &Config, old: &[&Crd]) {
        let mut acceptance = Acceptance::new(&config.accepted);
        let objects = self.objects.as_ref().map_or(&[][..], |all| &all.judged);
        for gated in &mut self.changes {
            let (change, accepted) = (&gated.change, &mut gated.accepted);
            *accepted = acceptance.find(change).map(|entry| entry.reason.clone());
            // The removal of an alpha version also hits the objects whose `managedFields` name it.
            let hits_other_versions = change.rule == ChangeKind::VersionRemoved
                && gated
                    .hits
                    .iter()
                    .any(|&index| !is_alpha(&objects[index].version));
            if config.alpha_may_break && breaks_only_alpha(change, old) && !hits_other_versions {
                accepted.get_or_insert_with(|| ALPHA_REASON.to_owned());
            }
        }
        let place = config.accepted_places();
        let unused = acceptance.unused();
        self.unmatched = unused
            .map(|(index, entry)| (entry.clone(), place(index)))
            .collect();
    }

    /// Accepts every open change that is breaking or needs review, records those changes in
    /// `config`, and gives their number.
    pub(crate) fn accept(&mut self, reason: &str, config: &Config) -> Result<usize, ConfigError> {
        let mut open = Vec::new();
        let changes = self.changes.iter_mut();
        for gated in changes.filter(|gated| gated.needs_decision()) {
            gated.accepted = Some(reason.to_owned());
            open.push(&gated.change);
        }
        let count = open.len();
        if count > 0 {
            config.record(Accepted::for_changes(&open, reason))?;
        }
        Ok(count)
    }

    /// How many CRDs the server refuses, which fails [`FailOn::Hit`] whatever the objects are.
    pub(crate) fn refused_crds(&self) -> usize {
        let blocking = (self.changes.iter())
            .filter(|gated| gated.needs_decision() && gated.change.blocks_upgrade);
        HashSet::<_>::from_iter(blocking.map(|gated| &gated.change.resource)).len()
    }

    /// Whether the release fails at `level`. `is_drifted` means that the output folder is out of
    /// date, even if no CRD changes its meaning.
    pub(crate) fn fails(&self, level: FailOn, is_drifted: bool) -> bool {
        let is_failure = |gated: &GatedChange| match level {
            FailOn::Any => gated.accepted.is_none(),
            FailOn::Review => gated.needs_decision(),
            FailOn::Breaking => gated.needs_decision() && gated.change.severity == Impact::Breaking,
            FailOn::Hit => {
                gated.needs_decision() && (gated.change.blocks_upgrade || !gated.hits.is_empty())
            }
        };
        // A harmed object fails the gate, even if no change was found that explains the harm.
        let is_unexplained =
            |object: &UpgradedObject| object.fate > Fate::Changed && object.hit_by.is_empty();
        let mut objects = self.objects.iter().flat_map(|all| &all.judged);
        self.changes.iter().any(is_failure)
            || objects.any(is_unexplained)
            || level == FailOn::Any && is_drifted
    }
}

fn is_alpha(version: &str) -> bool {
    version.contains("alpha")
}

/// Whether the change harms only alpha versions. A change that keeps the CRD from being installed
/// harms every version.
fn breaks_only_alpha(change: &Change, old: &[&Crd]) -> bool {
    let has_only_alpha = || {
        let crd = old.iter().find(|crd| crd.name() == change.resource);
        let is_alpha = |version: &Version| is_alpha(&version.name);
        let is_in_use = |version: &&Version| version.served || version.storage;
        crd.is_some_and(|crd| crd.versions.iter().filter(is_in_use).all(is_alpha))
    };
    change.severity > Impact::Compatible
        && !change.blocks_upgrade
        && change.version().map_or_else(has_only_alpha, is_alpha)
}
