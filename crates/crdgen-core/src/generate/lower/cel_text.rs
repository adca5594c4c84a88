//! Small pieces of the CEL rules that crdgen writes.

use crdgen_engine::model::Rule;

pub(super) fn rule(rule: &str, message: &str) -> Rule {
    Rule {
        rule: rule.to_owned(),
        message: Some(message.to_owned()),
        ..Rule::default()
    }
}

/// A CEL string literal.
pub(super) fn quote(text: &str) -> String {
    format!(
        "'{}'",
        text.replace('\\', r"\\")
            .replace('\'', r"\'")
            .replace('\n', r"\n")
            .replace('\r', r"\r")
    )
}
