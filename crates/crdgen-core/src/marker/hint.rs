//! What a marker leaves in schemars' output when no CRD keyword can say it.

use schemars::Schema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Descriptions;

const PREFIX: &str = "x-crdgen-";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Hint {
    Allow(String),
    Descriptions(Descriptions),
    Format(String),
    Group(Quota, Vec<String>),
    Immutable,
    /// Keywords for the items of a list whose schema is behind a reference.
    Items(Value),
    Required,
    Rule(Value),
    /// As `Items`, for a map's values.
    Values(Value),
}

/// How the number of a group's fields that are set compares with one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Quota {
    AtMost,
    Exactly,
    AtLeast,
}

impl Hint {
    /// The hint is the key itself, because `#[serde(flatten)]` keeps one value for each key.
    pub(super) fn leave(&self, schema: &mut Schema) {
        let key = format!("{PREFIX}{}", serde_json::json!(self));
        schema.insert(key, true.into());
    }

    #[cfg(feature = "cli")]
    pub(crate) fn from_key(key: &str) -> Option<Self> {
        serde_json::from_str(key.strip_prefix(PREFIX)?).ok()
    }
}
