//! What the server would do with a value.

use serde_json::Value;

use crate::model::{Finding, Path};

// The ids that the code tests for. docs/validate.md lists them all.
pub(super) const TYPE: &str = "type";
pub(super) const FORMAT: &str = "format";
pub(super) const ENUM: &str = "enum";
pub(super) const REQUIRED: &str = "required";
pub(super) const MAX_LENGTH: &str = "max-length";
pub(super) const MAX_ITEMS: &str = "max-items";
pub(super) const MAX_PROPERTIES: &str = "max-properties";
pub(super) const NOT_EVALUATED: &str = "not-evaluated";
pub(super) const RULE_FAILED: &str = "rule";
pub(super) const RULE_ERROR: &str = "rule-error";
pub(super) const RULES_SKIPPED: &str = "rules-skipped";

#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    /// An error is a reason for which the server refuses the value, and nothing else is one.
    pub findings: Vec<Finding>,
    /// The unknown fields that the server drops. They have no findings.
    pub pruned: Vec<Path>,
    /// The value with unknown fields dropped and defaults filled in.
    pub stored: Value,
}

impl Verdict {
    pub(crate) fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_error())
    }

    /// Whether no check refused the value. See also [`Verdict::is_certain`].
    pub(crate) fn is_accepted(&self) -> bool {
        self.errors().next().is_none()
    }

    /// False if a rule or a pattern could not be evaluated, so that the server may yet refuse.
    pub(crate) fn is_certain(&self) -> bool {
        !(self.findings.iter()).any(|finding| finding.rule == NOT_EVALUATED)
    }
}

/// Whether a CEL rule was false, or failed on the value.
pub(crate) fn is_from_rule(finding: &Finding) -> bool {
    matches!(finding.rule, RULE_FAILED | RULE_ERROR)
}

/// Whether the server runs no CEL after this finding, as rules rely on types, sizes and presence.
pub(super) fn blocks_rules(finding: &Finding) -> bool {
    matches!(
        finding.rule,
        TYPE | FORMAT | ENUM | REQUIRED | MAX_LENGTH | MAX_ITEMS | MAX_PROPERTIES
    )
}

/// A value as a message quotes it, cut short if it is long.
pub(super) fn show(value: &Value) -> String {
    const LONGEST: usize = 60;
    let text = value.to_string();
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
