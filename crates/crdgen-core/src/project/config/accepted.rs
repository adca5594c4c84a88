//! An entry of `accepted`: a change that a team has decided to release.

use std::fmt;

use crdgen_engine::Change;
use crdgen_engine::diff::ChangeKind;
use crdgen_engine::manifest::{to_json, to_yaml};
use crdgen_engine::model::Keyword;
use serde::Deserialize;
use serde_json::{Value, json};

use super::scalar;
use crate::project::folder::checksum;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an entry with `crd`, `rule` and `reason`"
)]
pub(crate) struct Accepted {
    pub crd: String,
    version: Option<String>,
    #[serde(default, deserialize_with = "scalar::path")]
    path: Option<String>,
    #[serde(deserialize_with = "scalar::change_kind")]
    rule: ChangeKind,
    /// This text is only for the people who read the file.
    change: Option<String>,
    /// A hash of the values before and after, so that the entry does not cover a later change.
    id: Option<String>,
    #[serde(deserialize_with = "scalar::reason")]
    pub reason: String,
}

impl Accepted {
    pub(crate) fn new(change: &Change, reason: &str) -> Self {
        Self {
            crd: change.resource.clone(),
            version: change.version.clone(),
            path: Some(change.path()),
            rule: change.rule,
            change: Some(change.message.clone()),
            id: Some(id(change)),
            reason: reason.to_owned(),
        }
    }

    /// Whether the entry accepts `change`. A key that the entry leaves out matches anything.
    pub(crate) fn covers(&self, change: &Change) -> bool {
        let has_id = |known: &String| *known == id(change) || *known == id_of_values(change);
        (self.rule, &self.crd) == (change.rule, &change.resource)
            && (self.version.is_none() || self.version == change.version)
            && self.path.as_ref().is_none_or(|path| *path == change.path())
            && self.id.as_ref().is_none_or(has_id)
    }

    /// The id to write in place of this entry's, if an earlier release recorded it without the schema.
    pub(crate) fn stricter_id(&self, change: &Change) -> Option<String> {
        let is_outdated = !change.new_schema.is_null()
            && self.covers(change)
            && self.id == Some(id_of_values(change));
        is_outdated.then(|| id(change))
    }

    /// Writes the entry as an item of a YAML list whose dashes are indented by `indent`.
    pub(super) fn to_yaml(&self, indent: &str) -> String {
        let members = [
            ("crd", Some(self.crd.as_str())),
            ("version", self.version.as_deref()),
            ("path", self.path.as_deref()),
            ("rule", Some(self.rule.as_str())),
            ("change", self.change.as_deref()),
            ("id", self.id.as_deref()),
            ("reason", Some(self.reason.as_str())),
        ];
        let member = |(key, text): (&str, Option<&str>)| Some(to_yaml(&json!({key: text?})));
        let yaml: String = members.into_iter().filter_map(member).collect();
        let line = |(number, line)| match (number, line) {
            (0, _) => format!("{indent}- {line}\n"),
            (_, "") => "\n".to_owned(),
            _ => format!("{indent}  {line}\n"),
        };
        yaml.lines().enumerate().map(line).collect()
    }
}

/// `caches.example.com v1 .spec.size [bound-changed]`
impl fmt::Display for Accepted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [Some(&self.crd), self.version.as_ref(), self.path.as_ref()];
        for part in parts.into_iter().flatten() {
            write!(f, "{part} ")?;
        }
        write!(f, "[{}]", self.rule)
    }
}

/// Users store this id, so it must not depend on a message's wording, or on finding a witness.
fn id(change: &Change) -> String {
    if change.new_schema.is_null() {
        return id_of_values(change);
    }
    hash(&json!([
        change.old,
        change.new,
        change.subject,
        change.new_schema
    ]))
}

/// An id made from the change's values. Earlier releases also used this id for type changes, and
/// those entries must still match.
fn id_of_values(change: &Change) -> String {
    hash(&json!([change.old, change.new, change.subject]))
}

fn hash(value: &Value) -> String {
    format!("{:016x}", checksum(&to_json(value)))
}
