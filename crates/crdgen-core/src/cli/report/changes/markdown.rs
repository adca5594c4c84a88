//! What `diff` found, as a comment for a pull request.

use super::fold::{Folded, Section, fold};
use super::{ChangeReport, outlook};
use crate::generate::render::markdown::{cell, code, fence};
use crate::project::release::UpgradedObject;

/// GitHub refuses a longer comment.
const LONGEST_COMMENT: usize = 65_000;
/// These bytes are kept free for the headings, and for the notice of what was left out.
const RESERVE: usize = 1_000;
const LISTED_PLACES: usize = 20;

/// The room left in the comment. The most important parts must take their room first.
struct Room {
    bytes: usize,
    left_out: Vec<(&'static str, usize)>,
}

impl Room {
    /// Gives `text` back if it fits. Otherwise it is counted among the `what` that were left out.
    fn take(&mut self, text: String, what: &'static str) -> Option<String> {
        if let Some(rest) = self.bytes.checked_sub(text.len() + "\n\n".len()) {
            self.bytes = rest;
            return Some(text);
        }
        match self.left_out.iter_mut().find(|(known, _)| *known == what) {
            Some((_, number)) => *number += 1,
            None => self.left_out.push((what, 1)),
        }
        None
    }

    fn take_each(
        &mut self,
        texts: impl Iterator<Item = String>,
        what: &'static str,
    ) -> Vec<String> {
        texts.filter_map(|text| self.take(text, what)).collect()
    }

    fn notice(&self) -> Option<String> {
        let part = |(what, number): &(_, _)| format!("{number} of the {what}");
        let parts = Vec::from_iter(self.left_out.iter().map(part)).join(", ");
        (!parts.is_empty())
            .then(|| format!("Left out, to fit a comment: {parts}. `--output text` has them all."))
    }
}

impl ChangeReport {
    pub(crate) fn markdown(&self) -> String {
        let folded = fold(&self.release.changes);
        let summaries = [Some(self.summary(&folded)), self.objects_summary()];
        let mut blocks = vec!["## CRD changes".to_owned()];
        blocks.extend(summaries.iter().flatten().map(|summary| cell(summary)));
        let advice = self.advice().map(|advice| cell(&advice));
        let used: usize = blocks.iter().chain(&advice).map(String::len).sum();
        let mut room = Room {
            bytes: (LONGEST_COMMENT - RESERVE).saturating_sub(used),
            left_out: Vec::new(),
        };

        let of = |section| {
            folded
                .iter()
                .filter(move |one| one.section == section && self.shows(one))
        };
        let items = |section| of(section).map(|one| self.item(one));
        let breaking: Vec<_> = of(Section::Breaking)
            .filter_map(|one| Some((room.take(self.item(one), "breaking changes")?, one)))
            .collect();
        let review = room.take_each(items(Section::Review), "changes to review");
        let unmatched = self
            .unmatched()
            .map(|entry| format!("- {}", code(&entry.subject)));
        let unmatched = room.take_each(unmatched, "unmatched entries");
        let files: Vec<_> = (self.shown_files())
            .filter_map(|file| {
                let line = format!("{} {}.", code(&file.path), file.complaint());
                Some((room.take(line, "files")?, file))
            })
            .collect();
        let objects = room.take_each(
            self.affected_objects().into_iter().map(object_item),
            "objects",
        );
        let with_witness = |(item, one): (String, &Folded)| {
            let witness = witness(one).and_then(|text| room.take(text, "witnesses"));
            item + &witness.unwrap_or_default()
        };
        let breaking: Vec<_> = breaking.into_iter().map(with_witness).collect();
        let accepted = room.take_each(items(Section::Accepted), "accepted changes");
        let compatible = room.take_each(items(Section::Compatible), "compatible changes");

        let open = [
            ("Breaking", breaking),
            ("To review", review),
            ("Objects", objects),
            ("Accepted", accepted),
            ("Accepted, but not among the changes", unmatched),
        ];
        for (title, items) in open.iter().filter(|(_, items)| !items.is_empty()) {
            blocks.push(format!("### {title}\n\n{}", items.join("\n")));
        }
        blocks.extend(
            (!compatible.is_empty()).then(|| details("Compatible", &compatible.join("\n"))),
        );
        for (line, file) in files {
            blocks.push(line);
            if let Some(diff) = &file.diff {
                blocks.extend(room.take(details("Diff", &fence(diff, "diff")), "text diffs"));
            }
        }
        blocks.extend(room.notice().into_iter().chain(advice));
        blocks.join("\n\n") + "\n"
    }

    fn item(&self, one: &Folded) -> String {
        let (subject, message) = (code(&one.subject()), cell(&one.change.message));
        let places = one
            .other_places()
            .take(LISTED_PLACES)
            .map(|place| format!("Also at {}", code(&place)));
        let unlisted = one.other_places().len().saturating_sub(LISTED_PLACES);
        let notes = places
            .chain((unlisted > 0).then(|| format!("And at {unlisted} more")))
            .chain(one.reason.map(|reason| format!("Reason: {}", cell(reason))))
            .chain(self.hits(one).map(|hits| cell(&hits)));
        let (rule, notes) = (one.change.rule, sublist(notes));
        format!("- {subject}: {message} (`{rule}`){notes}")
    }
}

fn object_item(object: &UpgradedObject) -> String {
    let findings = (object.findings.iter())
        .map(|finding| format!("{}: {}", code(&finding.path()), cell(&finding.message)));
    let notes = findings.chain(outlook(object).map(|outlook| format!("Meanwhile, {outlook}")));
    let title = code(&object.title());
    format!("- {title}: {}{}", object.fate, sublist(notes))
}

fn sublist(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("\n  - {item}")).collect()
}

/// The witness is indented, so that it belongs to the list item before it.
fn witness(one: &Folded) -> Option<String> {
    let (claim, yaml) = one.witness()?;
    let body = format!("{}\n\n{}", cell(&claim), fence(&yaml, "yaml"));
    let indented = |line| format!("\n  {line}").trim_end_matches(' ').to_owned();
    Some(details("Witness", &body).lines().map(indented).collect())
}

fn details(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}\n\n</details>")
}
