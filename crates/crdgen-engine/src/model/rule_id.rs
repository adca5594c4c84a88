//! What every rule has: an id, a severity and an entry in the manual.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Keyword, LintRule, ObjectRule, Severity};

/// The rule behind a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuleId {
    Lint(LintRule),
    Object(ObjectRule),
}

/// What it means that a rule is broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    /// The server refuses the CRD or the object.
    Refusal,
    /// No CRD can be made of the registered types.
    RegistryError,
    /// The server accepts it, but it is likely a mistake.
    Warning,
    /// It departs from Kubernetes' API conventions, which are checked only on request.
    Convention,
}

/// A rule's entry in the manual.
#[derive(Clone, Copy, Debug)]
pub struct Manual {
    pub consequence: Consequence,
    pub problem: &'static str,
    pub fix: &'static str,
}

/// Declares an enum of rules. Each entry gives the id, the consequence, the problem and the fix.
macro_rules! rules {
    ($(#[$meta:meta])* $name:ident: $($case:ident = $id:literal, $consequence:ident, $problem:literal, $fix:literal;)+) => {
        $crate::model::keywords! { $(#[$meta])* $name { $($case = $id),+ } }

        impl $name {
            pub fn manual(self) -> $crate::model::Manual {
                match self {
                    $(Self::$case => $crate::model::Manual {
                        consequence: $crate::model::Consequence::$consequence,
                        problem: $problem,
                        fix: $fix,
                    }),+
                }
            }
        }
    };
}
pub(super) use rules;

impl Manual {
    pub(crate) fn severity(self) -> Severity {
        match self.consequence {
            Consequence::Refusal | Consequence::RegistryError => Severity::Error,
            Consequence::Warning | Consequence::Convention => Severity::Warning,
        }
    }
}

impl RuleId {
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
