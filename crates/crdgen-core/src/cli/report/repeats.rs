//! Tells a repeated warning once, with a count and a few places. Errors are never merged, because
//! each error must be fixed.

use std::collections::HashMap;

use super::entry::{Entry, Level};

/// The most places that are listed after a warning's first place.
const LISTED_PLACES: usize = 3;

pub(super) fn merged(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut merged = Vec::<(Entry, usize)>::new();
    let mut indexes = HashMap::new();
    for entry in entries {
        let mut index = merged.len();
        // A warning about an ignored file has no rule and no subject, and JSON output lacks it.
        let is_in_json = entry.rule.is_some() || !entry.subject.is_empty();
        if entry.level == Level::Warning && is_in_json {
            let key = (entry.rule, wording(&entry.message));
            index = *indexes.entry(key).or_insert(index);
        }
        let Some((first, times)) = merged.get_mut(index) else {
            merged.push((entry, 1));
            continue;
        };
        if *times <= LISTED_PLACES {
            add_place(first, entry);
        }
        *times += 1;
    }
    let with_count = |(mut entry, times): (Entry, usize)| {
        if times > 1 + LISTED_PLACES {
            let note = format!("{times} places have this warning; JSON output lists them all");
            entry.notes.push(("note", note));
        } else if times > 1 {
            let note = format!("{times} places have this warning");
            entry.notes.push(("note", note));
        }
        entry
    };
    merged.into_iter().map(with_count).collect()
}

/// A message without its figures and without the names between backticks. A warning repeats another
/// warning if the two have the same wording.
fn wording(message: &str) -> String {
    let unquoted = message.split('`').step_by(2).flat_map(str::chars);
    unquoted
        .filter(|c| !c.is_ascii_digit() && *c != ',')
        .collect()
}

/// Lists the place of `repeat`, with its message and its help where they say something new.
fn add_place(first: &mut Entry, repeat: Entry) {
    let mut line = place(&repeat);
    if repeat.message != first.message {
        line += &format!(": {}", repeat.message);
    }
    first.notes.push(("also at", line));
    for note in repeat.notes {
        if !first.notes.contains(&note) {
            first.notes.push(note);
        }
    }
}

/// `crds/cache.yaml:12:9 caches.example.com v1 .spec.size`
fn place(entry: &Entry) -> String {
    let location = entry.location.as_ref();
    let file = location.map(|at| format!("{}:{}:{}", at.file(), at.line, at.column));
    let place = format!("{} {}", file.unwrap_or_default(), entry.subject);
    place.trim().to_owned()
}
