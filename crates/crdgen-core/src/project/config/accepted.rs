//! An entry of `accepted`: a change that a team has decided to release.

use std::collections::HashMap;
use std::fmt;

use crdgen_engine::Change;
use crdgen_engine::diff::{Cause, ChangeKind};
use crdgen_engine::manifest::{to_json, to_yaml};
use crdgen_engine::model::Keyword;
use serde::Deserialize;
use serde_json::{Value, json};

use super::scalar;
use crate::project::folder::checksum;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "an entry with `crd`, `rule` and `reason`"
)]
pub(crate) struct Accepted {
    crd: String,
    version: Option<String>,
    #[serde(default, deserialize_with = "scalar::path")]
    path: Option<String>,
    #[serde(deserialize_with = "scalar::change_kind")]
    rule: ChangeKind,
    /// This text is only for the people who read the file.
    change: Option<String>,
    /// A hash of the values before and after, so that the entry does not cover a later change.
    id: Option<String>,
    /// A hash for each further change that the entry accepts, with spaces between the hashes. A hash
    /// covers the change's place and id, so that the entry covers no other place and no later change.
    also_at: Option<String>,
    #[serde(deserialize_with = "scalar::reason")]
    pub reason: String,
}

/// An entry covers a change if one of the entry's keys is among [`Key::covering`].
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// What an entry leaves out matches anything.
    Named {
        rule: ChangeKind,
        crd: String,
        version: Option<String>,
        path: Option<String>,
        id: Option<String>,
    },
    AlsoAt(ChangeKind, String),
}

impl Key {
    pub(super) fn covering(change: &Change) -> Vec<Self> {
        let mut keys = vec![Self::AlsoAt(change.rule, place_id(change))];
        let (paths, ids) = (
            [None, Some(change.path())],
            [None, Some(id(change)), Some(id_of_values(change))],
        );
        for version in [&None, &change.version] {
            for path in &paths {
                keys.extend(ids.iter().map(|id| Self::Named {
                    rule: change.rule,
                    crd: change.resource.clone(),
                    version: version.clone(),
                    path: path.clone(),
                    id: id.clone(),
                }));
            }
        }
        keys
    }
}

impl Accepted {
    /// The entries that accept exactly these changes: one entry for each cause.
    pub(crate) fn for_changes(changes: &[&Change], reason: &str) -> Vec<Self> {
        let mut causes = Vec::<(&Change, Vec<String>)>::new();
        let mut indexes = HashMap::new();
        for &change in changes {
            let index = *indexes.entry(cause(change)).or_insert(causes.len());
            match causes.get_mut(index) {
                Some((_, others)) => others.push(place_id(change)),
                None => causes.push((change, Vec::new())),
            }
        }
        let entry = |(first, others): (_, Vec<_>)| Self::new(first, &others, reason);
        causes.into_iter().map(entry).collect()
    }

    fn new(change: &Change, other_places: &[String], reason: &str) -> Self {
        let what = match &change.cause {
            Cause::OtherVersion { event, .. } => event,
            _ => &change.message,
        };
        Self {
            crd: change.resource.clone(),
            version: change.version.clone(),
            path: Some(change.path()),
            rule: change.rule,
            change: Some(match other_places.len() {
                0 => change.message.clone(),
                others => format!("{what} (in {} places)", others + 1),
            }),
            id: Some(id(change)),
            also_at: (!other_places.is_empty()).then(|| other_places.join(" ")),
            reason: reason.to_owned(),
        }
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = Key> {
        let named = Key::Named {
            rule: self.rule,
            crd: self.crd.clone(),
            version: self.version.clone(),
            path: self.path.clone(),
            id: self.id.clone(),
        };
        let others = self.also_at.iter().flat_map(|ids| ids.split_whitespace());
        let others = others.map(|id| Key::AlsoAt(self.rule, id.to_owned()));
        others.chain([named])
    }

    /// The id to write in place of this entry's, if an earlier release recorded `change` without
    /// its schema.
    pub(crate) fn stricter_id(&self, change: &Change) -> Option<String> {
        let is_outdated = !change.new_schema.is_null() && self.id == Some(id_of_values(change));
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
            ("alsoAt", self.also_at.as_deref()),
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
        let below_root = self.path.as_ref().filter(|path| *path != ".");
        let parts = [Some(&self.crd), self.version.as_ref(), below_root];
        for part in parts.into_iter().flatten() {
            write!(f, "{part} ")?;
        }
        write!(f, "[{}]", self.rule)
    }
}

/// Changes share an entry if this value is equal for them. It only decides how the file reads, since
/// an entry names each change that it accepts.
fn cause(change: &Change) -> Value {
    use ChangeKind::{FieldAdded, FieldRemoved, RequiredAdded, RequiredRemoved};
    let rule = change.rule;
    if let Cause::OtherVersion { event, .. } = &change.cause {
        return json!([rule, change.resource, event]);
    }
    let Some(last_step) = change.version.as_ref().and(change.path.steps().last()) else {
        // A change to a whole CRD or version matters enough to be named in the file.
        return json!([rule, id(change), change.resource, change.version]);
    };
    // Only a change to a type can be shared by several CRDs.
    let crd = (!matches!(change.cause, Cause::Type(_))).then_some(&change.resource);
    // The id of these changes does not tell one field from another.
    let field = matches!(
        rule,
        FieldAdded | FieldRemoved | RequiredAdded | RequiredRemoved
    )
    .then(|| format!("{last_step:?}"));
    json!([rule, id(change), crd, field])
}

/// A hash of `alsoAt`. Users store it, so it must never change. Ten digits keep a long list short.
fn place_id(change: &Change) -> String {
    let place = json!([change.resource, change.version, change.path, id(change)]);
    let sum = checksum(&to_json(&place));
    format!("{:010x}", (sum ^ (sum >> 40)) & 0xff_ffff_ffff)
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
