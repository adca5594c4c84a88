//! Adds to `accepted`. The file is edited as text, so that its comments and layout stay.

use std::collections::HashSet;
use std::fs;

use crdgen_engine::manifest;
use crdgen_engine::model::{FileName, Location, Path};

use super::{Accepted, Config, ConfigError};
use crate::project::atomic;

const KEY: &str = "accepted";

impl Config {
    /// Appends the entries to the file as it is now: another run may have added some since it was read.
    pub(crate) fn record(&self, mut entries: Vec<Accepted>) -> Result<(), ConfigError> {
        let unwritable = |cause| ConfigError::Unwritable {
            path: self.path.clone(),
            cause,
        };
        // The link's target is written, so that a symbolic link is not replaced with a file.
        let file = fs::canonicalize(&self.path).or_else(|_| std::path::absolute(&self.path));
        let file = file.map_err(unwritable)?;
        let _lock = atomic::lock(file.parent().unwrap_or(&file)).map_err(unwritable)?;
        let mut current = if file.exists() {
            Self::load(Some(&self.path))?
        } else {
            Self::empty(self.path.clone())
        };
        let known = HashSet::<_>::from_iter(&current.accepted);
        entries.retain(|entry| !known.contains(entry));
        let text = with_entries(&current.text, &entries);
        current.accepted.extend(entries);
        // Parsing the new text catches a layout that the edit has misunderstood.
        let edited = Self::parse(self.path.clone(), text).ok();
        let edited = edited.filter(|edited| edited.accepted == current.accepted);
        let text = edited
            .ok_or_else(|| ConfigError::Layout(self.path.clone()))?
            .text;
        let text = text.replace('\n', if current.has_crlf { "\r\n" } else { "\n" });
        let staged = atomic::stage(&file, &text).map_err(unwritable)?;
        staged
            .persist(&file)
            .map_err(|failure| unwritable(failure.error))
    }

    /// Gives a function from the index of an entry of `accepted` to the entry's place in the file.
    pub(crate) fn accepted_places(&self) -> impl Fn(usize) -> Option<Location> {
        let name = FileName::new(manifest::file_name(&self.path));
        let documents = manifest::read_bytes(name, self.text.clone().into()).documents;
        move |index| Some(documents.first()?.locate(&Path::of([KEY]).index(index)))
    }
}

fn with_entries(text: &str, entries: &[Accepted]) -> String {
    let mut lines: Vec<_> = text.lines().map(|line| format!("{line}\n")).collect();
    let after_key = |line: &str| {
        let (key, rest) = line.split_once(':')?;
        (key.trim_end().trim_matches(['"', '\'']) == KEY).then(|| rest.to_owned())
    };
    let found = (lines.iter().enumerate()).find_map(|(at, line)| Some((at, after_key(line)?)));
    let key_line = match found {
        Some((at, rest)) => {
            if let Some(comment) = rest.trim_start().strip_prefix("[]") {
                lines[at] = format!("{KEY}:{comment}");
            }
            at
        }
        None => {
            let end = lines.iter().position(|line| line.starts_with("..."));
            let end = end.unwrap_or(lines.len());
            lines.insert(end, format!("{KEY}:\n"));
            end
        }
    };
    let below = &lines[key_line + 1..];
    let length = below
        .iter()
        .position(|line| !line.starts_with([' ', '-', '#', '\n']));
    let list = &below[..length.unwrap_or(below.len())];
    let first_item = list.iter().find(|line| line.trim_start().starts_with('-'));
    let indent = first_item.and_then(|line| line.split('-').next());
    let added = entries
        .iter()
        .map(|entry| entry.to_yaml(indent.unwrap_or("  ")))
        .collect();
    // Comments at the margin after the last entry are about the next key.
    let last = list
        .iter()
        .rposition(|line| !line.starts_with('#') && !line.trim().is_empty());
    lines.insert(key_line + 1 + last.map_or(0, |last| last + 1), added);
    lines.concat()
}
