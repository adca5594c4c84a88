//! The id of every finding about a CRD. Each has an entry in `docs/rules.md`.

use super::found::suggest;
use crate::model::Severity::{self, Error, Warning};

const RULES: &[(&str, Severity)] = &[
    ("api-approval", Error),
    ("cel-constant", Error),
    ("cel-cost", Error),
    ("cel-field-path", Error),
    ("cel-message", Error),
    ("cel-old-self", Error),
    ("cel-result", Error),
    ("cel-syntax", Error),
    ("cel-total-cost", Error),
    ("cel-type", Error),
    ("cel-unknown-field", Error),
    ("cel-unknown-name", Error),
    ("cel-untyped", Error),
    ("crd-metadata", Error),
    ("crd-name", Error),
    ("deprecation-warning", Error),
    ("duplicate-kind", Error),
    ("duplicate-version", Error),
    ("embedded-resource", Error),
    ("forbidden-default", Error),
    ("forbidden-keyword", Error),
    ("inconsistent-versions", Error),
    ("int-or-string", Error),
    ("invalid-column", Error),
    ("invalid-conversion", Error),
    ("invalid-default", Error),
    ("invalid-name", Error),
    ("invalid-pattern", Error),
    ("invalid-scale", Error),
    ("invalid-selectable-field", Error),
    ("kube-panic", Error),
    ("list-map-keys", Error),
    ("list-type", Error),
    ("map-type", Error),
    ("misplaced-marker", Error),
    ("missing-items", Error),
    ("missing-schema", Error),
    ("missing-type", Error),
    ("preserve-unknown-fields", Error),
    ("properties-and-map", Error),
    ("resource-field-type", Error),
    ("root-metadata", Error),
    ("root-schema", Error),
    ("schema-too-large", Error),
    ("storage-version", Error),
    ("structure-in-branch", Error),
    ("too-large-for-request", Error),
    ("undeclared-in-branch", Error),
    ("unknown-marker-field", Error),
    ("unknown-rule", Error),
    ("unresolved-reference", Error),
    ("unsupported-value", Error),
    ("wrong-field-type", Error),
    ("cel-near-limit", Warning),
    ("cel-unchecked", Warning),
    ("column-path", Warning),
    ("column-type", Warning),
    ("conditions-list-type", Warning),
    ("ignored-format", Warning),
    ("ignored-keyword", Warning),
    ("loose-schema", Warning),
    ("lossy-versions", Warning),
    ("mishandled-bound", Warning),
    ("nullable-enum", Warning),
    ("pruned-object", Warning),
    ("required-status", Warning),
    ("scale-path", Warning),
    ("scale-type", Warning),
    ("status-without-subresource", Warning),
    ("suspicious-plural", Warning),
    ("too-large-for-apply", Warning),
    ("too-large-for-etcd", Warning),
    ("unchecked-default", Warning),
    ("unreadable-output", Warning),
    ("unsatisfiable", Warning),
];

/// Why an id cannot be allowed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NotAllowable {
    #[error("there is no rule `{0}`")]
    Unknown(String),
    #[error("`{0}` is an error, which cannot be allowed")]
    Error(String),
}

impl NotAllowable {
    pub(crate) fn help(&self) -> String {
        const ELSE: &str = "a warning shows its id in brackets";
        match self {
            Self::Unknown(id) => suggest(id, ids(Warning), ELSE),
            Self::Error(_) => "fix what it reports: the server would refuse the CRD".to_owned(),
        }
    }
}

/// Whether `id` names a warning.
pub(crate) fn allowable(id: &str) -> Result<(), NotAllowable> {
    if ids(Warning).any(|known| known == id) {
        Ok(())
    } else if ids(Error).any(|known| known == id) {
        Err(NotAllowable::Error(id.to_owned()))
    } else {
        Err(NotAllowable::Unknown(id.to_owned()))
    }
}

fn ids<'a>(severity: Severity) -> impl Iterator<Item = &'a str> {
    RULES
        .iter()
        .filter(move |rule| rule.1 == severity)
        .map(|rule| rule.0)
}
