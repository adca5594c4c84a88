//! What `diff` found, as annotations. Each place gets its own, since it stands beside a line.

use crdgen_engine::diff::Fate;
use crdgen_engine::model::{FileName, Keyword, Location};

use super::fold::{Folded, Section};
use super::{ChangeReport, FileDrift, outlook};
use crate::cli::report::{self, Annotations, Entry, Level};
use crate::project::release::{GatedChange, UpgradedObject};

impl ChangeReport {
    pub(crate) fn github(&self) -> Annotations {
        let changes = self
            .release
            .changes
            .iter()
            .filter_map(|gated| self.annotation(gated));
        let objects = self
            .affected_objects()
            .into_iter()
            .flat_map(object_annotations);
        let files = self
            .shown_files()
            .filter(|_| self.is_drifted())
            .map(file_annotation);
        report::github(changes.chain(objects).chain(self.unmatched()).chain(files))
    }

    fn annotation(&self, gated: &GatedChange) -> Option<Entry> {
        let (change, folded) = (&gated.change, Folded::of(gated));
        let (level, label) = match folded.section {
            Section::Breaking => (Level::Error, "breaking"),
            Section::Review => (Level::Warning, "review"),
            Section::Accepted => (Level::Note, "accepted"),
            Section::Compatible => (Level::Note, "compatible"),
        };
        let witness = folded.witness();
        let notes = [
            ("reason", gated.accepted.clone()),
            ("objects", self.hits(&folded)),
            (
                "witness",
                witness.map(|(claim, yaml)| format!("{claim}\n{}", yaml.trim_end())),
            ),
        ];
        (self.shows(&folded) && !change.is_description()).then(|| Entry {
            level,
            label,
            rule: Some(change.rule.as_str()),
            message: format!("{label}: {}", change.message),
            subject: folded.subject(),
            location: gated.location.clone(),
            notes: notes
                .into_iter()
                .filter_map(|(name, note)| Some((name, note?)))
                .collect(),
        })
    }
}

/// None is an error: the change that causes it is, unless it is accepted.
fn object_annotations(object: &UpgradedObject) -> impl Iterator<Item = Entry> {
    object.findings.iter().map(|finding| Entry {
        level: match object.fate {
            Fate::Unaffected | Fate::Changed => Level::Note,
            Fate::AtRisk | Fate::LosesData | Fate::Invalid | Fate::Unserved => Level::Warning,
        },
        subject: format!("{} {}", object.title(), finding.path),
        message: format!("{}: {}", object.fate, finding.message),
        notes: Vec::from_iter(outlook(object).map(|outlook| ("meanwhile", outlook.to_owned()))),
        ..finding.into()
    })
}

fn file_annotation(file: &FileDrift) -> Entry {
    Entry {
        level: Level::Error,
        label: "error",
        rule: None,
        message: file.complaint().to_owned(),
        subject: file.path.clone(),
        location: Some(Location::whole(FileName::new(&file.path), String::new())),
        notes: vec![(
            "help",
            "run `crdgen generate`, and commit the result".to_owned(),
        )],
    }
}
