//! What `diff` found, as text, JSON and annotations.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use crdgen_engine::Crds;
use crdgen_engine::diff::{Change, Impact, Proof};
use crdgen_engine::manifest::{INDEX, to_yaml};
use crdgen_engine::model::{FileName, Keyword, Location, floor_boundary};
use serde::Serialize;

use super::{Entry, Level, count, printable};
use crate::folder::{Drift, State};
use crate::render;

/// Said of a stale file that `generate` does not remove.
pub(crate) const LEFT_BEHIND: &str = "is stale, but may not be this folder's own: remove it, or its header, or run `generate --take-over`";

/// After this, a text diff is still right, but may not be the shortest.
const DIFF_TIME: Duration = Duration::from_secs(2);

#[derive(Serialize)]
pub(crate) struct ChangeReport {
    /// The worst first.
    pub changes: Vec<Placed>,
    pub files: Vec<FileDrift>,
    /// The folder that was checked for drift.
    #[serde(skip)]
    pub folder: Option<String>,
}

/// A change, and its place in the new side's manifest.
#[derive(Serialize)]
pub(crate) struct Placed {
    #[serde(flatten)]
    pub change: Change,
    #[serde(flatten, serialize_with = "super::place")]
    pub location: Option<Location>,
}

#[derive(Serialize)]
pub(crate) struct FileDrift {
    pub path: String,
    pub state: State,
    /// A unified diff, for a changed file.
    pub diff: Option<String>,
    /// Whether plain `generate` would mend it.
    #[serde(skip)]
    is_ours: bool,
}

/// A change that is the same in several versions, told once.
pub(crate) struct Folded<'r> {
    pub change: &'r Change,
    versions: Vec<&'r str>,
}

impl FileDrift {
    fn new(path: String, state: State, old: &str, new: &str) -> Self {
        let diff = (state == State::Changed).then(|| {
            let lines = similar::TextDiff::configure()
                .timeout(DIFF_TIME)
                .diff_lines(old, new);
            lines
                .unified_diff()
                .header(&format!("a/{path}"), &format!("b/{path}"))
                .to_string()
        });
        Self {
            path,
            state,
            diff,
            is_ours: true,
        }
    }

    pub(crate) fn of(drift: &Drift) -> Self {
        let path = drift.path.display().to_string();
        Self {
            is_ours: drift.is_ours,
            ..Self::new(path, drift.state, &drift.found, &drift.wanted)
        }
    }

    /// Text diffs of the CRDs that both sides have, each written in the same style.
    pub(crate) fn of_crds(old: &Crds, new: &Crds) -> Result<Vec<Self>, render::Error> {
        let old: BTreeMap<_, _> = old
            .definitions()
            .iter()
            .map(|one| (one.crd.name(), &one.crd))
            .collect();
        let pairs = new
            .definitions()
            .iter()
            .filter_map(|one| Some((*old.get(one.crd.name())?, &one.crd)));
        let mut files = Vec::new();
        for (old, new) in pairs {
            let (before, after) = (render::yaml(old)?, render::yaml(new)?);
            files.extend(
                (before != after)
                    .then(|| Self::new(new.name().to_owned(), State::Changed, &before, &after)),
            );
        }
        Ok(files)
    }

    pub(crate) fn complaint(&self) -> &'static str {
        match self.state {
            State::Missing => "is missing",
            State::Changed => "has changed",
            State::Stale if !self.is_ours => LEFT_BEHIND,
            State::Stale => "is stale: nothing generates it any more",
        }
    }
}

impl Folded<'_> {
    /// `v1, v1beta1 .spec.size`
    pub(crate) fn place(&self) -> String {
        let path = (!self.change.path.steps().is_empty()).then(|| self.change.path.to_string());
        format!("{} {}", self.versions.join(", "), path.unwrap_or_default())
            .trim()
            .to_owned()
    }

    /// What the witness shows, and its YAML.
    pub(crate) fn witness(&self) -> Option<(String, String)> {
        let witness = self.change.witness.as_ref()?;
        let (request, yaml) = match &witness.proof {
            Proof::Create(object) => ("this object", to_yaml(object)),
            Proof::Status(object) => ("this write to /status", to_yaml(object)),
            Proof::Update { from, to } => (
                "an update from the first object to the second",
                format!("{}---\n{}", to_yaml(from), to_yaml(to)),
            ),
        };
        let claim = format!(
            "The old CRD accepts {request}. The new one {}",
            witness.detail
        );
        Some((claim, shortened(yaml)))
    }
}

impl ChangeReport {
    pub(crate) fn is_drifted(&self) -> bool {
        self.folder.is_some() && !self.files.is_empty()
    }

    /// The changes other than descriptions.
    pub(crate) fn folded(&self) -> Vec<Folded<'_>> {
        let (mut folded, mut places) = (Vec::<Folded>::new(), HashMap::new());
        for change in self
            .changes
            .iter()
            .map(|placed| &placed.change)
            .filter(|change| !change.is_description())
        {
            let key = (
                &change.resource,
                change.severity,
                &change.path,
                &change.message,
                change.new.to_string(),
            );
            let index = *places.entry(key).or_insert(folded.len());
            if index == folded.len() {
                folded.push(Folded {
                    change,
                    versions: Vec::new(),
                });
            }
            folded[index].versions.extend(change.version.as_deref());
        }
        folded
    }

    /// The index changes whenever the list of files does, which says nothing new.
    pub(crate) fn shown_files(&self) -> impl Iterator<Item = &FileDrift> {
        self.files
            .iter()
            .filter(|file| self.files.len() == 1 || !file.path.ends_with(INDEX))
    }

    /// `2 breaking, 1 to review, 3 compatible, 12 descriptions changed`
    pub(crate) fn summary(&self) -> String {
        let folded = self.folded();
        let kinds = [
            (Impact::Breaking, "breaking"),
            (Impact::Review, "to review"),
            (Impact::Compatible, "compatible"),
        ];
        let counts = kinds.map(|(impact, word)| {
            (
                folded
                    .iter()
                    .filter(|one| one.change.severity == impact)
                    .count(),
                word,
            )
        });
        let mut parts: Vec<_> = counts
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, word)| format!("{number} {word}"))
            .collect();
        let descriptions = self
            .changes
            .iter()
            .filter(|placed| placed.change.is_description())
            .count();
        parts.extend(
            (descriptions > 0).then(|| format!("{} changed", count(descriptions, "description"))),
        );
        match &self.folder {
            _ if !parts.is_empty() => format!("Changes: {}", parts.join(", ")),
            Some(folder) if self.files.is_empty() => format!("{folder} is up to date"),
            Some(_) => "No CRD changes its meaning".to_owned(),
            None => "No changes".to_owned(),
        }
    }

    pub(crate) fn advice(&self) -> Option<String> {
        let folder = self.folder.as_ref().filter(|_| self.is_drifted())?;
        let files = count(self.shown_files().count(), "file");
        let command = match self.files.iter().all(|file| file.is_ours) {
            true => "`crdgen generate` (or `make generate`)",
            false => "`crdgen generate --take-over`, if crdgen may replace what it did not write",
        };
        Some(format!(
            "Drift in {files} of {folder}: run {command}, and commit the result"
        ))
    }

    pub(crate) fn text(&self) -> String {
        let (mut text, bold) = (String::new(), Style::new().bold());
        let folded = self.folded();
        for group in folded.chunk_by(|a, b| {
            (a.change.severity, &a.change.resource) == (b.change.severity, &b.change.resource)
        }) {
            let Change {
                severity, resource, ..
            } = group[0].change;
            let style = colour(match severity {
                Impact::Breaking => AnsiColor::Red,
                Impact::Review => AnsiColor::Yellow,
                Impact::Compatible => AnsiColor::Green,
            });
            let _ = writeln!(
                text,
                "{0}{severity}{0:#} {bold}{1}{bold:#}",
                style.bold(),
                printable(resource)
            );
            for one in group {
                let line = format!(
                    "{}: {} [{}]",
                    one.place(),
                    one.change.message,
                    one.change.rule
                );
                let _ = writeln!(text, "  {}", printable(line.trim_start_matches(": ")));
                if let Some((claim, yaml)) = one.witness() {
                    let _ = writeln!(text, "    {}", printable(&claim));
                    text.extend(
                        printable(&yaml)
                            .lines()
                            .map(|line| format!("      {line}\n")),
                    );
                }
            }
            text.push('\n');
        }
        let _ = writeln!(text, "{}", printable(&self.summary()));
        text.extend(self.shown_files().map(file_text));
        text.extend(
            self.advice()
                .map(|advice| format!("\n{}\n", printable(&advice))),
        );
        text
    }

    pub(crate) fn github(&self) -> String {
        let told = self
            .changes
            .iter()
            .filter(|placed| !placed.change.is_description());
        let files = self
            .shown_files()
            .filter(|_| self.is_drifted())
            .map(|file| Entry {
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
            });
        super::github(told.map(annotation).chain(files))
    }
}

/// A witness for a bound of thousands is as long, and would bury the report.
fn shortened(yaml: String) -> String {
    const LINES: usize = 80;
    const BYTES: usize = 4_000;
    let end = yaml
        .match_indices('\n')
        .nth(LINES)
        .map_or(yaml.len(), |(at, _)| at);
    match floor_boundary(&yaml, end.min(BYTES)) {
        end if end + 1 >= yaml.len() => yaml,
        end => format!(
            "{}\n# Cut short: `--output json` has all of it.\n",
            &yaml[..end]
        ),
    }
}

fn colour(colour: AnsiColor) -> Style {
    Style::new().fg_color(Some(colour.into()))
}

fn file_text(file: &FileDrift) -> String {
    let Some(diff) = &file.diff else {
        return format!("\n{} {}\n", printable(&file.path), file.complaint());
    };
    let line = |line: &str| {
        let style = match line.as_bytes() {
            [b'+', ..] => colour(AnsiColor::Green),
            [b'-', ..] => colour(AnsiColor::Red),
            [b'@', ..] => colour(AnsiColor::Cyan),
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}\n")
    };
    format!(
        "\n{}",
        printable(diff).lines().map(line).collect::<String>()
    )
}

fn annotation(Placed { change, location }: &Placed) -> Entry {
    let folded = Folded {
        change,
        versions: change.version.as_deref().into_iter().collect(),
    };
    Entry {
        level: match change.severity {
            Impact::Breaking => Level::Error,
            Impact::Review => Level::Warning,
            Impact::Compatible => Level::Note,
        },
        label: change.severity.as_str(),
        rule: Some(change.rule.as_str()),
        message: format!("{}: {}", change.severity, change.message),
        subject: format!("{} {}", change.resource, folded.place())
            .trim_end()
            .to_owned(),
        location: location.clone(),
        notes: folded
            .witness()
            .map(|(claim, yaml)| ("witness", format!("{claim}\n{}", yaml.trim_end())))
            .into_iter()
            .collect(),
    }
}
