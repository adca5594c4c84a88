//! What `diff` found, as annotations. A change to a shared type has an annotation for each
//! place, because GitHub shows each annotation beside a line.

use crdgen_engine::diff::{Cause, Fate};
use crdgen_engine::model::{FileName, Keyword, Location};

use super::fold::{Folded, Section, fold};
use super::{ChangeReport, FileDrift, counted_as, outlook};
use crate::cli::report::{self, Annotations, Entry, Level};
use crate::project::release::{GatedChange, UpgradedObject};

impl ChangeReport {
    pub(crate) fn github(&self) -> Annotations {
        let is_listed =
            |gated: &&GatedChange| self.shows(&gated.change) && counted_as(&gated.change).is_none();
        let (of_events, others): (Vec<_>, Vec<_>) = (self.release.changes.iter())
            .filter(is_listed)
            .partition(|gated| matches!(gated.change.cause, Cause::OtherVersion { .. }));
        let mut changes = Vec::from_iter(others.into_iter().map(Folded::of));
        changes.extend(fold(of_events));
        changes.sort_by_key(|one| one.section);
        let mut entries = Vec::from_iter(changes.iter().map(|one| self.annotation(one)));
        for object in self.affected_objects() {
            entries.extend(object_annotations(object));
        }
        entries.extend(self.unmatched());
        if self.is_drifted() {
            entries.extend(self.shown_files().map(file_annotation));
        }
        report::github(entries)
    }

    fn annotation(&self, folded: &Folded) -> Entry {
        let level = match folded.section {
            Section::Breaking => Level::Error,
            Section::Review => Level::Warning,
            Section::Accepted | Section::Compatible => Level::Note,
        };
        let witness = folded.witness();
        let witness = witness.map(|(claim, yaml)| format!("{claim}\n{}", yaml.trim_end()));
        let fields = folded.place_lines().into_iter();
        let fields = Vec::from_iter(fields.map(|line| line.write(str::to_owned, str::to_owned)));
        let notes = [
            ("fields", (!fields.is_empty()).then(|| fields.join("\n"))),
            ("reason", folded.reason.map(str::to_owned)),
            ("objects", self.hits(folded)),
            ("witness", witness),
        ];
        Entry {
            level,
            rule: Some(folded.change.rule.as_str()),
            message: format!("{}: {}", folded.section.word(), folded.message()),
            subject: folded.subject(),
            location: folded.location.cloned(),
            notes: notes
                .into_iter()
                .filter_map(|(name, note)| Some((name, note?)))
                .collect(),
        }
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
