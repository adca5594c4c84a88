//! One thing that a check has to say.

use std::fmt;

use serde::Serialize;

use super::Path;

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The API server refuses it, or no CRD can be made of it.
    Error,
    /// The API server accepts it, but it is likely a mistake.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// A problem with a CRD or an object: what is wrong, where, and what to type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub(crate) rule: &'static str,
    pub(crate) severity: Severity,
    /// The CRD's full name, or an object's `Kind/name`.
    pub(crate) resource: Option<String>,
    pub(crate) version: Option<String>,
    /// The field as users know it.
    pub(crate) path: Path,
    /// The place in the manifest, when that is not `path`: a schema's keyword, say.
    #[serde(skip)]
    pub(crate) source: Option<Path>,
    /// The Rust type and field, for a registered type.
    pub(crate) rust: Option<String>,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

impl Finding {
    /// The stable id of the rule, as listed in `docs/rules.md`.
    pub fn rule(&self) -> &str {
        self.rule
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The field, as users write it: `.spec.ports[].name`.
    pub fn path(&self) -> String {
        self.path.to_string()
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How to fix it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    pub(crate) fn error(rule: &'static str, path: Path, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            resource: None,
            version: None,
            path,
            source: None,
            rust: None,
            message: message.into(),
            help: None,
        }
    }

    pub(crate) fn warning(rule: &'static str, path: Path, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(rule, path, message)
        }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    pub(crate) fn with_source(self, source: Path) -> Self {
        Self {
            source: Some(source),
            ..self
        }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: ", self.severity, self.rule)?;
        for part in [&self.resource, &self.version].into_iter().flatten() {
            write!(f, "{part} ")?;
        }
        write!(f, "{}", self.path)?;
        if let Some(rust) = &self.rust {
            write!(f, " ({rust})")?;
        }
        write!(f, ": {}", self.message)?;
        match &self.help {
            Some(help) => write!(f, "\n  help: {help}"),
            None => Ok(()),
        }
    }
}
