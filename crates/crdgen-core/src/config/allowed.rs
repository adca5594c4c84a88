//! An entry of `allow`: a warning that a team tolerates.

use crdgen_engine::Finding;
use crdgen_engine::model::LintRule;
use serde::Deserialize;

use super::scalar;

#[derive(Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an entry such as `rule: pruned-object`"
)]
pub(super) struct Allowed {
    #[serde(deserialize_with = "scalar::warning")]
    rule: LintRule,
    crd: Option<String>,
    version: Option<String>,
    /// Covers the fields below it too.
    #[serde(default, deserialize_with = "scalar::path")]
    path: Option<String>,
    /// For the people who read the file.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

impl Allowed {
    pub(super) fn covers(&self, finding: &Finding) -> bool {
        let is_below = |path: &str| {
            let found = finding.path();
            let rest = found.strip_prefix(path.trim_end_matches('.'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[', '{']))
        };
        finding.is(self.rule)
            && (self.crd.is_none() || self.crd == finding.resource)
            && (self.version.is_none() || self.version == finding.version)
            && self.path.as_deref().is_none_or(is_below)
    }
}
