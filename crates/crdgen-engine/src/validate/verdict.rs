//! What the server would do with a value.

use serde_json::Value;

use crate::model::{Finding, ObjectRule, Path};

/// What the API server does with an object.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The errors and warnings. Every error is a reason for the server to refuse the value.
    pub findings: Vec<Finding>,
    /// The unknown fields that the server drops.
    pub pruned: Vec<Path>,
    /// The fields that the server drops for being null.
    pub(crate) dropped_nulls: Vec<Path>,
    /// The value with unknown fields dropped and defaults filled in, even if it is refused.
    pub stored: Value,
}

impl Verdict {
    /// Whether nothing refuses the object.
    pub fn is_accepted(&self) -> bool {
        self.errors().next().is_none()
    }

    /// The errors and the warnings.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The reasons for which the object is refused.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_error())
    }

    /// An accepted object as a client gets it back: pruned, and with its defaults.
    pub fn stored(&self) -> Option<&Value> {
        self.is_accepted().then_some(&self.stored)
    }

    /// False if a rule or a pattern could not be evaluated, so that the server may yet refuse.
    pub fn is_certain(&self) -> bool {
        !(self.findings.iter()).any(|finding| finding.is(ObjectRule::NotEvaluated))
    }

    pub(crate) fn refusal(finding: Finding) -> Self {
        Self {
            findings: vec![finding],
            pruned: Vec::new(),
            dropped_nulls: Vec::new(),
            stored: Value::Null,
        }
    }
}

/// Whether a CEL rule was false, or failed on the value.
pub fn is_from_rule(finding: &Finding) -> bool {
    finding.is(ObjectRule::Rule) || finding.is(ObjectRule::RuleError)
}

/// Whether the server runs no CEL after this finding, as rules rely on types, sizes and presence.
pub(super) fn blocks_rules(finding: &Finding) -> bool {
    use ObjectRule::{Enum, Format, MaxItems, MaxLength, MaxProperties, Required, Type};
    let blocking = [
        Type,
        Format,
        Enum,
        Required,
        MaxLength,
        MaxItems,
        MaxProperties,
    ];
    blocking.into_iter().any(|rule| finding.is(rule))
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
