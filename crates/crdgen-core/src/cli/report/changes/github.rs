//! What `diff` found, as annotations. Equal changes are not merged, because GitHub shows each
//! annotation beside a line.

use crdgen_engine::diff::Fate;
use crdgen_engine::model::{FileName, Keyword, Location};

use super::fold::{Folded, Section};
use super::{ChangeReport, FileDrift, outlook};
use crate::cli::report::{self, Annotations, Entry, Level};
use crate::project::release::{GatedChange, UpgradedObject};

impl ChangeReport {
    pub(crate) fn github(&self) -> Annotations {
        let changes = self.release.changes.iter();
        let mut entries = Vec::from_iter(changes.filter_map(|gated| self.annotation(gated)));
        for object in self.affected_objects() {
            entries.extend(object_annotations(object));
        }
        entries.extend(self.unmatched());
        if self.is_drifted() {
            entries.extend(self.shown_files().map(file_annotation));
        }
        report::github(entries)
    }

    fn annotation(&self, gated: &GatedChange) -> Option<Entry> {
        let (change, folded) = (&gated.change, Folded::of(gated));
        let level = match folded.section {
            Section::Breaking => Level::Error,
            Section::Review => Level::Warning,
            Section::Accepted | Section::Compatible => Level::Note,
        };
        let witness = folded.witness();
        let witness = witness.map(|(claim, yaml)| format!("{claim}\n{}", yaml.trim_end()));
        let notes = [
            ("reason", gated.accepted.clone()),
            ("objects", self.hits(&folded)),
            ("witness", witness),
        ];
        (self.shows(&folded) && !change.is_description()).then(|| Entry {
            level,
            rule: Some(change.rule.as_str()),
            message: format!("{}: {}", folded.section.word(), change.message),
            subject: folded.subject(),
            location: gated.location.clone(),
            notes: notes
                .into_iter()
                .filter_map(|(name, note)| Some((name, note?)))
                .collect(),
        })
    }
}

/// An affected object is never an error, because the change that affects it is already reported.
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
