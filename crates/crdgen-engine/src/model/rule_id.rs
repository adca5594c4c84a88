//! The id of a rule about a CRD or about an object.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Keyword, LintRule, Manual, ObjectRule};

/// The rule behind a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuleId {
    /// A rule about a CRD.
    Lint(LintRule),
    /// A rule about an object.
    Object(ObjectRule),
}

impl RuleId {
    /// The id as findings show it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Lint(rule) => rule.as_str(),
            Self::Object(rule) => rule.as_str(),
        }
    }

    pub(crate) fn manual(self) -> Manual {
        match self {
            Self::Lint(rule) => rule.manual(),
            Self::Object(rule) => rule.manual(),
        }
    }
}

impl From<LintRule> for RuleId {
    fn from(rule: LintRule) -> Self {
        Self::Lint(rule)
    }
}

impl From<ObjectRule> for RuleId {
    fn from(rule: ObjectRule) -> Self {
        Self::Object(rule)
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for RuleId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
