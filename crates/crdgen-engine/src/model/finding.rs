//! One thing that a check has to say.

use std::fmt;

use serde::Serialize;

use super::{Consequence, LintRule, Location, Manual, Path, RuleId};

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The API server refuses the CRD or the object, or no CRD can be made of the Rust types.
    Error,
    /// The API server accepts the CRD or the object, but there is likely a mistake.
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
    /// The rule that is broken.
    pub rule: RuleId,
    /// Whether the finding is an error or a warning.
    pub severity: Severity,
    /// The name of the CRD or the object.
    pub resource: Option<String>,
    /// The object's namespace, if it names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The version of the CRD, unless the finding is about the whole CRD.
    pub version: Option<String>,
    /// The field that the finding is about.
    pub path: Path,
    /// The place in the manifest, when that is not `path`: a schema's keyword, say.
    #[serde(skip)]
    pub source: Option<Path>,
    /// The Rust field behind `path`, for a registered kind.
    pub rust: Option<String>,
    /// What is wrong.
    pub message: String,
    /// How to fix the problem.
    pub help: Option<String>,
    /// The place in a file.
    #[serde(skip)]
    pub location: Option<Location>,
}

impl Finding {
    /// The stable id of the rule, as listed in `docs/rules.md` and `docs/validate.md`.
    pub fn rule(&self) -> &str {
        self.rule.as_str()
    }

    /// The resource that the finding is about: a CRD's full name, or an object's `Kind/name`.
    pub fn resource(&self) -> Option<&str> {
        self.resource.as_deref()
    }

    /// The namespace of the object that it is about, if the object names one.
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// The version of the CRD, unless the finding is about all versions.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The Rust type and field, for a registered type: `CacheSpec.size`.
    pub fn rust(&self) -> Option<&str> {
        self.rust.as_deref()
    }

    /// The file that the finding is about, if there is a file.
    pub fn file(&self) -> Option<&str> {
        self.location.as_ref().map(Location::file)
    }

    /// The line in the file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.location.as_ref().map(|location| location.line)
    }

    /// The column in that line, from 1.
    pub fn column(&self) -> Option<usize> {
        self.location.as_ref().map(|location| location.column)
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

    /// How to fix the problem.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Makes a finding with the rule's usual severity.
    pub fn new(rule: impl Into<RuleId>, path: Path, message: impl Into<String>) -> Self {
        let rule = rule.into();
        Self {
            rule,
            severity: rule.manual().severity(),
            location: None,
            resource: None,
            namespace: None,
            version: None,
            path,
            source: None,
            rust: None,
            message: message.into(),
            help: None,
        }
    }

    /// Whether the finding comes from this rule.
    pub fn is(&self, rule: impl Into<RuleId>) -> bool {
        self.rule == rule.into()
    }

    /// Adds how to fix the problem.
    pub fn with_help(self, help: impl Into<String>) -> Self {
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

    /// Whether the finding says that objects do not get whole from one version to another. That is an
    /// error in a registry, although the server accepts the CRD.
    pub fn is_about_lost_data(&self) -> bool {
        self.is(LintRule::LossyVersions) || self.is(LintRule::LossyConversion)
    }

    /// Whether an author may choose to accept what the finding reports.
    pub fn can_be_allowed(&self) -> bool {
        !self.is_error() || self.is_about_lost_data()
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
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

impl Manual {
    pub(crate) fn severity(self) -> Severity {
        match self.consequence {
            Consequence::Refusal | Consequence::RegistryError => Severity::Error,
            Consequence::Warning | Consequence::Convention => Severity::Warning,
        }
    }
}
