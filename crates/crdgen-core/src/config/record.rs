//! Adds to `accepted`. The file is edited as text, so that its comments and layout stay.

use std::{fs, io};

use crdgen_engine::manifest;
use crdgen_engine::model::{FileName, Location, Path};

use super::{Accepted, Config, ConfigError};
use crate::atomic;

const KEY: &str = "accepted";

impl Config {
    /// Appends the entries, and writes the file.
    pub(crate) fn record(&mut self, entries: Vec<Accepted>) -> Result<(), ConfigError> {
        let text = with_entries(&self.text, &entries);
        self.accepted.extend(entries);
        // Reading it back catches a layout that the edit mistook.
        let edited = Self::parse(self.path.clone(), text).ok();
        let edited = edited.filter(|edited| edited.accepted == self.accepted);
        self.text = edited
            .ok_or_else(|| ConfigError::Layout(self.path.clone()))?
            .text;
        self.write().map_err(|cause| ConfigError::Unwritable {
            path: self.path.clone(),
            cause,
        })
    }

    fn write(&self) -> io::Result<()> {
        let text = self
            .text
            .replace('\n', if self.has_crlf { "\r\n" } else { "\n" });
        // A symbolic link stays one.
        let file = fs::canonicalize(&self.path).or_else(|_| std::path::absolute(&self.path))?;
        Ok(atomic::stage(&file, &text)?.persist(&file)?)
    }

    /// Where each entry of `accepted` stands.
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
