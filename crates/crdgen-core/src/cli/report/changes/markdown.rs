//! What `diff` found, as a comment for a pull request.

use std::collections::BTreeMap;

use super::fold::{Folded, Section, in_turns};
use super::overview::overview;
use super::{ChangeReport, outlook};
use crate::generate::render::markdown::{cell, code, fence};
use crate::project::release::UpgradedObject;

/// GitHub refuses a longer comment.
const LONGEST_COMMENT: usize = 65_000;
/// These bytes are kept free for the headings, and for the notice of what was left out.
const RESERVE: usize = 1_000;
/// The counts of further CRDs would take the room of the changes.
const COUNTED_CRDS: usize = 100;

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
        let folded = self.folded();
        let summaries = [Some(self.summary(&folded)), self.objects_summary()];
        let mut blocks = vec!["## CRD changes".to_owned()];
        blocks.extend(summaries.iter().flatten().map(|summary| cell(summary)));
        let advice = self.webhook_hint().map(str::to_owned).into_iter();
        let advice = Vec::from_iter(advice.chain(self.advice()).map(|advice| cell(&advice)));
        let used: usize = blocks.iter().chain(&advice).map(String::len).sum();
        let mut room = Room {
            bytes: (LONGEST_COMMENT - RESERVE).saturating_sub(used),
            left_out: Vec::new(),
        };

        // The rules take turns, so that no rule is left out while another rule is shown twice.
        let shown = (folded.iter().enumerate()).filter(|(_, one)| self.shows(one.change));
        let turns = in_turns(shown, |(_, one)| (one.section, one.change.rule));
        let mut items = BTreeMap::new();
        let take_items = |items: &mut BTreeMap<usize, String>,
                          room: &mut Room,
                          is_due: &dyn Fn(usize, Section) -> bool| {
            for &(turn, (index, one)) in &turns {
                if is_due(turn, one.section)
                    && let Some(item) = room.take(self.item(one), plural(one.section))
                {
                    items.insert(index, item);
                }
            }
        };
        take_items(&mut items, &mut room, &|turn, _| turn == 0);
        blocks.extend(counts_table(&folded, &mut room));
        for due in [Section::Breaking, Section::Review] {
            take_items(&mut items, &mut room, &|turn, section| {
                turn > 0 && section == due
            });
        }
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
        let mut witnesses = BTreeMap::new();
        for &(_, (index, one)) in &turns {
            if one.section == Section::Breaking && items.contains_key(&index) {
                let witness = witness(one).and_then(|text| room.take(text, "witnesses"));
                witnesses.extend(witness.map(|witness| (index, witness)));
            }
        }
        for due in [Section::Accepted, Section::Compatible] {
            take_items(&mut items, &mut room, &|turn, section| {
                turn > 0 && section == due
            });
        }

        let of = |section: Section| {
            let items = items.iter();
            let items = items.filter(|(index, _)| folded[**index].section == section);
            let with_witness = |(index, item): (&usize, &String)| {
                item.clone() + witnesses.get(index).map_or("", String::as_str)
            };
            Vec::from_iter(items.map(with_witness))
        };
        let compatible = of(Section::Compatible);
        let open = [
            ("Breaking", of(Section::Breaking)),
            ("To review", of(Section::Review)),
            ("Objects", objects),
            ("Accepted", of(Section::Accepted)),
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
        let (subject, message) = (code(&one.subject()), cell(&one.message()));
        let places = one.place_lines().into_iter();
        let notes = places
            .map(|line| line.write(code, cell))
            .chain(one.reason.map(|reason| format!("Reason: {}", cell(reason))))
            .chain(self.hits(one).map(|hits| cell(&hits)));
        let (rule, notes) = (one.change.rule, sublist(notes));
        format!("- {subject}: {message} (`{rule}`){notes}")
    }
}

fn plural(section: Section) -> &'static str {
    match section {
        Section::Breaking => "breaking changes",
        Section::Review => "changes to review",
        Section::Accepted => "accepted changes",
        Section::Compatible => "compatible changes",
    }
}

fn counts_table(folded: &[Folded], room: &mut Room) -> Option<String> {
    const WHAT: &str = "counts by CRD";
    let overview = overview(folded);
    if overview.len() > COUNTED_CRDS {
        room.left_out.push((WHAT, overview.len() - COUNTED_CRDS));
    }
    let counted = overview.iter().take(COUNTED_CRDS);
    let rows = counted.map(|counts| format!("| {} | {} |", code(counts.crd), counts.text()));
    let rows = room.take_each(rows, WHAT);
    (!rows.is_empty()).then(|| format!("| CRD | Changes |\n|---|---|\n{}", rows.join("\n")))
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
