//! Every printer of findings and changes: text with source snippets, JSON, GitHub annotations and
//! Markdown.

mod changes;
mod entry;
mod github;
mod objects;
mod printed;
mod repeats;
mod supported;
mod text;

use crdgen_engine::model::{Finding, Location};
use serde::Serialize;

pub(crate) use changes::{ChangeReport, CheckedFolder, FileDrift, LEFT_BEHIND};
use entry::{Entry, Level};
pub(crate) use objects::{ObjectReport, passed_over};
pub(crate) use printed::{Annotations, one_line, printable, without_commands};
pub(crate) use supported::Supported;

/// How a command writes its findings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Output {
    /// For people, with source snippets
    #[default]
    Text,
    /// One JSON document
    Json,
    /// Annotations for GitHub Actions
    Github,
}

/// Writes findings as the JSON output has them, each with its place.
pub(crate) fn findings<S: serde::Serializer>(
    findings: &[Finding],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Located<'f> {
        #[serde(flatten)]
        finding: &'f Finding,
        #[serde(flatten, serialize_with = "place")]
        location: &'f Option<Location>,
    }

    serializer.collect_seq(findings.iter().map(|finding| Located {
        finding,
        location: &finding.location,
    }))
}

/// Writes a location as the keys `file`, `line` and `column`, for `#[serde(flatten)]`.
pub(crate) fn place<S: serde::Serializer>(
    location: &Option<Location>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct LocationKeys<'a> {
        file: Option<&'a str>,
        line: Option<usize>,
        column: Option<usize>,
    }

    let location = location.as_ref();
    LocationKeys {
        file: location.map(Location::file),
        line: location.map(|location| location.line),
        column: location.map(|location| location.column),
    }
    .serialize(serializer)
}

/// Entries as text with colour, which the stream drops where it is not wanted. A repeated warning
/// is told once.
pub(crate) fn text(entries: impl IntoIterator<Item = impl Into<Entry>>) -> String {
    text::render(repeats::merged(entries.into_iter().map(Into::into)))
}

/// Entries as workflow commands, one a line.
pub(crate) fn github(entries: impl IntoIterator<Item = impl Into<Entry>>) -> Annotations {
    let entries = entries.into_iter();
    Annotations(entries.map(|entry| github::render(&entry.into())).collect())
}

/// One indented JSON document.
pub(crate) fn json(report: &impl Serialize) -> serde_json::Result<String> {
    serde_json::to_string_pretty(report).map(|text| text + "\n")
}

/// `Checked 3 CRDs: 1 error, 2 warnings`, as a line. `checked` is the `3 CRDs`.
pub(crate) fn summary<'f>(
    checked: &str,
    findings: impl IntoIterator<Item = &'f Finding>,
) -> String {
    let (mut errors, mut warnings) = (0, 0);
    for finding in findings {
        errors += usize::from(finding.is_error());
        warnings += usize::from(!finding.is_error());
    }
    let found = match (errors, warnings) {
        (0, 0) => "no problems".to_owned(),
        (_, 0) => count(errors, "error"),
        (0, _) => count(warnings, "warning"),
        _ => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
    };
    format!("Checked {checked}: {found}\n")
}

/// Puts a number before a noun, as in `1 CRD` or `2 CRDs`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
