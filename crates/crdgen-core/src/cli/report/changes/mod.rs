//! What `diff` found.

mod files;
mod fold;
mod github;
mod json;
mod markdown;
mod overview;
mod text;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crdgen_engine::diff::{Cause, Change, ChangeKind, Fate, Impact};
use crdgen_engine::model::Keyword;

use super::{Entry, Level, count};
use crate::project::index::INDEX;
use crate::project::release::{Release, UpgradedObject};
pub(crate) use files::{FileDrift, LEFT_BEHIND};
use fold::{Folded, Section, fold};

pub(crate) struct ChangeReport {
    pub release: Release,
    pub files: Vec<FileDrift>,
    pub folder: Option<CheckedFolder>,
    /// Whether most compatible changes are only counted.
    pub hides_compatible: bool,
}

/// The folder that was checked for drift.
pub(crate) struct CheckedFolder {
    pub path: PathBuf,
    /// The number of warnings that `lint` has about the registry.
    pub warnings: usize,
}

impl CheckedFolder {
    /// A path such as `.` or `..` would read as punctuation, so a sentence leaves it out.
    fn name(&self) -> Option<String> {
        self.path.file_name()?;
        Some(self.path.display().to_string())
    }
}

impl ChangeReport {
    pub(crate) fn is_drifted(&self) -> bool {
        self.folder.is_some() && !self.files.is_empty()
    }

    /// The changes that a report for people lists, merged by cause.
    fn folded(&self) -> Vec<Folded<'_>> {
        let changes = self.release.changes.iter();
        fold(changes.filter(|gated| counted_as(&gated.change).is_none()))
    }

    /// Deprecations and storage moves are never hidden, because users must act on them.
    fn shows(&self, change: &Change) -> bool {
        use ChangeKind::{DeprecationChanged, StorageChanged};
        !self.hides_compatible
            || change.severity > Impact::Compatible
            || matches!(change.rule, DeprecationChanged | StorageChanged)
    }

    /// The index changes whenever another file does, so it is shown only if nothing else differs.
    fn shown_files(&self) -> impl Iterator<Item = &FileDrift> {
        self.files
            .iter()
            .filter(|file| self.files.len() == 1 || !file.path.ends_with(INDEX))
    }

    /// `Changes: 2 breaking, 1 to review, 3 compatible, 12 descriptions changed`
    fn summary(&self, folded: &[Folded]) -> String {
        let sections = folded.chunk_by(|a, b| a.section == b.section);
        let mut parts = Vec::from_iter(sections.map(|all| all[0].section.count(all.len())));
        let mut counted = BTreeMap::<_, usize>::new();
        let changes = self.release.changes.iter();
        for noun in changes.filter_map(|gated| counted_as(&gated.change)) {
            *counted.entry(noun).or_default() += 1;
        }
        let changed = |(noun, number)| format!("{} changed", count(number, noun));
        parts.extend(counted.into_iter().map(changed));
        let summary = match &self.folder {
            _ if !parts.is_empty() => format!("Changes: {}", parts.join(", ")),
            Some(folder) if self.files.is_empty() => {
                let name = folder.name();
                format!(
                    "{} is up to date",
                    name.as_deref().unwrap_or("Every generated file")
                )
            }
            Some(_) => "No CRD changes its meaning".to_owned(),
            None => "No changes".to_owned(),
        };
        match self.folder.as_ref().map_or(0, |folder| folder.warnings) {
            0 => summary,
            warnings => {
                let warnings = count(warnings, "warning");
                format!("{summary}; `crdgen lint` shows {warnings}")
            }
        }
    }

    /// A CRD in a kubebuilder project gets its webhook from a patch, which `diff` does not see.
    fn webhook_hint(&self) -> Option<&'static str> {
        let assumes_no_webhook = self.release.changes.iter().any(|gated| {
            gated.accepted.is_none() && matches!(gated.change.cause, Cause::OtherVersion { .. })
        });
        assumes_no_webhook.then_some(
            "If a patch adds a conversion webhook to a CRD, list the CRD under `conversionWebhooks` in .crdgen.yaml",
        )
    }

    fn advice(&self) -> Option<String> {
        if !self.is_drifted() {
            return None;
        }
        let mut files = count(self.shown_files().count(), "file");
        if let Some(folder) = self.folder.as_ref()?.name() {
            files += &format!(" of {folder}");
        }
        let command = if self.files.iter().all(|file| file.is_ours) {
            "`crdgen generate` (or `make generate`)"
        } else {
            "`crdgen generate --take-over`, if crdgen may replace what it did not write"
        };
        Some(format!(
            "Drift in {files}: run {command}, and commit the result"
        ))
    }

    fn objects(&self) -> &[UpgradedObject] {
        self.release.objects.as_ref().map_or(&[], |all| &all.judged)
    }

    fn affected_objects(&self) -> Vec<&UpgradedObject> {
        let mut objects = Vec::from_iter(self.objects());
        objects.retain(|object| object.fate != Fate::Unaffected);
        objects.sort_by_key(|object| std::cmp::Reverse(object.fate));
        objects
    }

    /// Counts the given objects by fate, as in `Objects: 2 invalid, 1 unaffected`.
    fn objects_summary(&self) -> Option<String> {
        let skipped = self.release.objects.as_ref()?.skipped;
        let of_fate = |fate: &Fate| {
            let objects = self.objects().iter();
            let number = objects.filter(|object| object.fate == *fate).count();
            (number > 0).then(|| format!("{number} {fate}"))
        };
        let mut parts: Vec<_> = Fate::ALL.iter().rev().filter_map(of_fate).collect();
        parts.extend(
            (skipped > 0).then(|| format!("{skipped} skipped, of kinds that the old side lacks")),
        );
        let mut summary = if parts.is_empty() {
            "Objects: none".to_owned()
        } else {
            format!("Objects: {}", parts.join(", "))
        };
        let refused = self.release.refused_crds();
        if refused > 0 {
            let crds = count(refused, "CRD");
            summary += &format!(". The upgrade cannot be installed: the server refuses {crds}");
        }
        Some(summary)
    }

    /// `Hits 2 objects: Cache a, Cache b`, if objects were given and that is worth saying.
    fn hits(&self, change: &Folded) -> Option<String> {
        const NAMED: usize = 10;
        self.release.objects.as_ref()?;
        if change.hits.is_empty() {
            return (change.section != Section::Compatible).then(|| "Hits no object".to_owned());
        }
        let named = change.hits.iter().take(NAMED);
        let names = Vec::from_iter(named.map(|&index| self.objects()[index].title())).join(", ");
        let number = change.hits.len();
        let more = if number > NAMED { ", ..." } else { "" };
        Some(format!("Hits {}: {names}{more}", count(number, "object")))
    }

    fn unmatched(&self) -> impl Iterator<Item = Entry> {
        let help = "remove the entry, if the change is released or undone";
        let unmatched = self.release.unmatched.iter();
        unmatched.map(|(entry, location)| Entry {
            level: Level::Warning,
            rule: None,
            message: "this accepted entry matches no change".to_owned(),
            subject: entry.to_string(),
            location: location.clone(),
            notes: vec![("help", help.to_owned())],
        })
    }
}

/// The noun under which a change is counted, if the change is too slight to be listed.
fn counted_as(change: &Change) -> Option<&'static str> {
    if change.is_description() {
        Some("description")
    } else {
        (change.cause == Cause::VersionAnnotation).then_some("version annotation")
    }
}

/// Says which updates still work on an affected object before the object is fixed.
fn outlook(object: &UpgradedObject) -> Option<&'static str> {
    match (object.fate, object.is_updatable) {
        (Fate::Unserved, _) => None,
        (_, true) if object.fails_server_side_apply() => {
            Some("a merge patch can update it, but server-side apply refuses it as it stands")
        }
        (Fate::Invalid, true) => Some("it can be updated while the faulty values stay as they are"),
        (_, true) => None,
        (_, false) => Some("every update is refused until it is mended"),
    }
}
