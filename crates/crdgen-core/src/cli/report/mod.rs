//! Every printer of findings and changes: text with source snippets, JSON, GitHub annotations and
//! Markdown.

mod changes;
mod github;
mod objects;
mod printed;
mod supported;
mod text;

use crdgen_engine::manifest::{self};
use crdgen_engine::model::{Finding, Location};
use serde::Serialize;

pub(crate) use changes::{ChangeReport, FileDrift, LEFT_BEHIND};
pub(crate) use objects::{ObjectReport, passed_over};
pub(crate) use printed::{Annotations, Printed};
pub(crate) use supported::Supported;
pub(crate) use text::{one_line, printable};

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

/// How loudly an [`Entry`] is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Error,
    Warning,
    Note,
}

/// One thing to tell a person: a finding, a change, or a file that could not be read.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub level: Level,
    /// The word that stands for the level: `error`, or `breaking`.
    pub label: &'static str,
    pub rule: Option<&'static str>,
    pub message: String,
    /// What it is about: `caches.example.com v1 .spec.size`.
    pub subject: String,
    pub location: Option<Location>,
    /// Further lines, each under a name such as `help`.
    pub notes: Vec<(&'static str, String)>,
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
    struct Place<'a> {
        file: Option<&'a str>,
        line: Option<usize>,
        column: Option<usize>,
    }

    let location = location.as_ref();
    Place {
        file: location.map(Location::file),
        line: location.map(|location| location.line),
        column: location.map(|location| location.column),
    }
    .serialize(serializer)
}

impl From<&Finding> for Entry {
    fn from(finding: &Finding) -> Self {
        let (level, label) = if finding.is_error() {
            (Level::Error, "error")
        } else {
            (Level::Warning, "warning")
        };
        let path = (!finding.path.steps().is_empty()).then(|| finding.path.to_string());
        let rust = finding.rust.as_ref().map(|rust| format!("({rust})"));
        let namespace = finding.namespace.as_ref().map(|name| format!("in {name}"));
        let subject = [
            &finding.resource,
            &namespace,
            &finding.version,
            &path,
            &rust,
        ];
        let subject: Vec<_> = subject.into_iter().filter_map(Option::as_deref).collect();
        Self {
            level,
            label,
            rule: Some(finding.rule.as_str()),
            message: finding.message.clone(),
            subject: subject.join(" "),
            location: finding.location.clone(),
            notes: finding
                .help
                .iter()
                .map(|help| ("help", help.clone()))
                .collect(),
        }
    }
}

impl From<&manifest::Error> for Entry {
    fn from(error: &manifest::Error) -> Self {
        let (level, label) = match error.cause {
            manifest::Cause::Ignored | manifest::Cause::EmptyPipe => (Level::Warning, "warning"),
            _ => (Level::Error, "error"),
        };
        Self {
            level,
            label,
            rule: None,
            message: match error.location {
                Some(_) => error.cause.to_string(),
                None => error.to_string(),
            },
            subject: String::new(),
            location: error.location.clone(),
            notes: error
                .cause
                .help()
                .map(|help| ("help", help.to_owned()))
                .into_iter()
                .collect(),
        }
    }
}

/// Entries as text with colour, which the stream drops where it is not wanted.
pub(crate) fn text(entries: impl IntoIterator<Item = impl Into<Entry>>) -> String {
    text::render(entries.into_iter().map(Into::into).collect())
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
        *(if finding.is_error() {
            &mut errors
        } else {
            &mut warnings
        }) += 1;
    }
    let found = match (errors, warnings) {
        (0, 0) => "no problems".to_owned(),
        (_, 0) => count(errors, "error"),
        (0, _) => count(warnings, "warning"),
        _ => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
    };
    format!("Checked {checked}: {found}\n")
}

/// `1 CRD`, `2 CRDs`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
