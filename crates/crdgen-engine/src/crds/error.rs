//! Why CRDs could not be read.

use super::Definition;
use crate::manifest;

/// Why CRDs could not be read. The message names each place, and [`ReadError::help`] gives the fix.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ReadError(Reason);

#[derive(Debug, thiserror::Error)]
enum Reason {
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Unreadable(Vec<manifest::Error>),
    #[error("found no CustomResourceDefinition in {0}")]
    NoCrds(String),
    #[error("{name} is defined differently in {first} and {second}: pass only one of them")]
    Conflict {
        name: String,
        first: String,
        second: String,
    },
}

impl ReadError {
    /// Says how to fix the first unreadable file for which a fix is known.
    pub fn help(&self) -> Option<&str> {
        match &self.0 {
            Reason::Unreadable(errors) => errors.iter().find_map(|error| error.cause.help()),
            Reason::NoCrds(_) | Reason::Conflict { .. } => None,
        }
    }

    pub(super) fn unreadable(errors: Vec<manifest::Error>) -> Self {
        Self(Reason::Unreadable(errors))
    }

    pub(super) fn no_crds(origin: &str) -> Self {
        Self(Reason::NoCrds(origin.to_owned()))
    }

    pub(super) fn conflict(first: &Definition, second: &Definition) -> Self {
        let place = |definition: &Definition| match &definition.document {
            Some(document) => format!("{}:{}", document.file(), document.line()),
            None => "the registry".to_owned(),
        };
        Self(Reason::Conflict {
            name: first.name().to_owned(),
            first: place(first),
            second: place(second),
        })
    }
}
