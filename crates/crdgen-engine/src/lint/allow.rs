//! Which rules an author can allow.

use super::sink::suggest;
use crate::model::{Keyword, LintRule, Severity};

/// Why an id cannot be allowed.
#[derive(Debug, thiserror::Error)]
pub enum NotAllowable {
    /// No rule has this id.
    #[error("there is no rule `{0}`")]
    Unknown(String),
    /// The rule reports an error.
    #[error("`{0}` is an error, which cannot be allowed")]
    Error(LintRule),
}

impl NotAllowable {
    /// Says what to write instead.
    pub fn help(&self) -> String {
        match self {
            Self::Unknown(id) => {
                let warnings = LintRule::ALL.iter().filter(|rule| is_warning(**rule));
                let ids = warnings.map(|rule| rule.as_str());
                suggest(id, ids, "a warning shows its id in brackets")
            }
            Self::Error(_) => "fix what it reports: the server would refuse the CRD".to_owned(),
        }
    }
}

/// Finds the warning that `id` names. Only a warning can be allowed.
pub fn allowable(id: &str) -> Result<LintRule, NotAllowable> {
    match LintRule::parse(id) {
        Some(rule) if is_warning(rule) => Ok(rule),
        Some(rule) => Err(NotAllowable::Error(rule)),
        None => Err(NotAllowable::Unknown(id.to_owned())),
    }
}

fn is_warning(rule: LintRule) -> bool {
    rule.manual().severity() == Severity::Warning
}
