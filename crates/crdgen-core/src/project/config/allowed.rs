//! An entry of `allow`: a warning of `lint`, or a finding of `validate`, that a team tolerates.

use crdgen_engine::Finding;
use crdgen_engine::model::{Path, Step};
use serde::Deserialize;

use super::scalar;

#[derive(Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an entry such as `rule: pruned-object`"
)]
pub(super) struct Allowed {
    /// The rule is kept as text, because `lint` and `validate` may each have a rule with this id.
    #[serde(deserialize_with = "scalar::allowable_rule")]
    rule: String,
    crd: Option<String>,
    version: Option<String>,
    /// The entry also covers the fields below this path.
    #[serde(default, deserialize_with = "scalar::path")]
    path: Option<String>,
    /// This text is only for the people who read the file.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

impl Allowed {
    /// `crd` is the name of the CRD that the finding, or its object, belongs to.
    pub(super) fn covers(&self, finding: &Finding, crd: Option<&str>) -> bool {
        finding.rule() == self.rule
            && (self.crd.is_none() || self.crd.as_deref() == crd)
            && (self.version.is_none() || self.version == finding.version)
            && (self.path.as_deref()).is_none_or(|path| is_below(&finding.path, path))
    }
}

/// Whether `found` is at or below `allowed`, in which `[]` stands for any index and `{}` for any
/// key.
fn is_below(found: &Path, allowed: &str) -> bool {
    let shown = found.to_string();
    let rest = shown.strip_prefix(allowed.trim_end_matches('.'));
    let is_same_step = |(allowed, found): (&Step, &Step)| match (allowed, found) {
        (Step::Items, Step::Index(_)) | (Step::Values, Step::Field(_)) => true,
        _ => allowed == found,
    };
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[', '{']))
        || Path::parse(allowed).is_some_and(|allowed| {
            allowed.steps().len() <= found.steps().len()
                && allowed.steps().iter().zip(found.steps()).all(is_same_step)
        })
}
