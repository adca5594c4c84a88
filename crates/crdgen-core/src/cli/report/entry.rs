//! The common form in which findings, changes and errors reach the printers.

use crdgen_engine::manifest;
use crdgen_engine::model::{Finding, Location};

/// The severity of an entry.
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
    pub rule: Option<&'static str>,
    pub message: String,
    /// What the entry is about, such as `caches.example.com v1 .spec.size`.
    pub subject: String,
    pub location: Option<Location>,
    /// Further lines, each under a name such as `help`.
    pub notes: Vec<(&'static str, String)>,
}

impl From<&Finding> for Entry {
    fn from(finding: &Finding) -> Self {
        let level = if finding.is_error() {
            Level::Error
        } else {
            Level::Warning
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
            rule: Some(finding.rule.as_str()),
            message: finding.message.clone(),
            subject: subject.join(" "),
            location: finding.location.clone(),
            notes: Vec::from_iter(finding.help.clone().map(|help| ("help", help))),
        }
    }
}

impl From<&manifest::Error> for Entry {
    fn from(error: &manifest::Error) -> Self {
        let level = match error.cause {
            manifest::Cause::Ignored | manifest::Cause::EmptyPipe => Level::Warning,
            _ => Level::Error,
        };
        Self {
            level,
            rule: None,
            message: match error.location {
                Some(_) => error.cause.to_string(),
                None => error.to_string(),
            },
            subject: String::new(),
            location: error.location.clone(),
            notes: Vec::from_iter(error.cause.help().map(|help| ("help", help.to_owned()))),
        }
    }
}
