//! One logical change, as it is reported.

use std::collections::HashSet;

use serde::Serialize;
use serde::ser::SerializeMap;
use serde_json::{Value, json};

use super::{Cause, ChangeKind};
use crate::manifest::Document;
use crate::model::{Keyword, Location, Path, Schema, keywords};

/// The most characters of a value that a message quotes.
const LONGEST: usize = 100;

keywords! {
    /// What a change does to the users of the old CRD. A worse impact compares as greater.
    Impact {
        /// Every old object is still accepted, and keeps its values.
        Compatible = "compatible",
        /// The change may break something, but crdgen has neither a proof nor a counter-example.
        Review = "review",
        /// Something that worked with the old CRD fails, or is stored differently.
        Breaking = "breaking",
    }
}

keywords! {
    /// What the new CRD does with a witness.
    Effect { Refused = "refused", Pruned = "pruned", Changed = "changed" }
}

/// One difference between two revisions of a CRD.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// The kind of change.
    pub rule: ChangeKind,
    /// What the change does to the users of the old CRD.
    pub severity: Impact,
    /// The CRD's full name.
    pub resource: String,
    /// The version, unless the change is about the whole CRD.
    pub version: Option<String>,
    /// A field of the objects, or without a version, of the CRD.
    pub path: Path,
    /// The place in the new manifest, when that is not `path`.
    #[serde(skip)]
    pub source: Option<Path>,
    /// What changed, in words.
    pub message: String,
    /// The value before the change.
    pub old: Value,
    /// The value after the change.
    pub new: Value,
    /// The proof that the change breaks something, if any was found.
    #[serde(flatten, serialize_with = "evidence")]
    pub witness: Option<Witness>,
    /// Distinguishes this change from others with the same kind, path and values.
    #[serde(skip)]
    pub subject: String,
    /// The new schema at its path, if `old` and `new` do not say all that this change stands for.
    /// Otherwise null.
    #[serde(skip)]
    pub new_schema: Value,
    /// Whether the server refuses to replace the old CRD with the new one.
    #[serde(skip)]
    pub blocks_upgrade: bool,
    /// What the change may have in common with other changes.
    #[serde(skip)]
    pub cause: Cause,
}

/// Proof that a change breaks something, checked against both sides.
#[derive(Clone, Debug)]
pub struct Witness {
    /// The request that shows the break.
    pub proof: Proof,
    /// How the new CRD treats that request.
    pub effect: Effect,
    /// The effect in words: `refuses it: .spec.size: must be at most 5`.
    pub detail: String,
}

/// A request that the old CRD accepts.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "`to` replaces the stored `from`")]
pub enum Proof {
    /// A create of this object.
    Create(Value),
    /// A write to `/status`, since a create drops the status.
    Status(Value),
    /// A create, followed by an update.
    Update { from: Value, to: Value },
    /// Two writes to `/status`, one after the other.
    StatusUpdate { from: Value, to: Value },
}

impl Change {
    /// The stable id of this kind of change, as listed in `docs/diff.md`.
    pub fn rule(&self) -> &str {
        self.rule.as_str()
    }

    /// What the change does to the users of the old CRD.
    pub fn impact(&self) -> Impact {
        self.severity
    }

    /// The CRD's full name.
    pub fn resource(&self) -> &str {
        &self.resource
    }

    /// The version, unless the change is about the whole CRD.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The field, as users write it: `.spec.ports[].name`.
    pub fn path(&self) -> String {
        self.path.to_string()
    }

    /// What changed.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// An object that the old CRD accepts on a create, and the new one treats differently.
    pub fn witness(&self) -> Option<&Value> {
        match &self.witness.as_ref()?.proof {
            Proof::Create(object) => Some(object),
            _ => None,
        }
    }

    /// The place of the change in the new CRD's manifest.
    pub(crate) fn locate_in(&self, manifest: &Document) -> Location {
        manifest.locate(self.source.as_ref().unwrap_or(&self.path))
    }

    pub(super) fn new(
        rule: ChangeKind,
        severity: Impact,
        path: Path,
        message: impl Into<String>,
    ) -> Self {
        Self {
            rule,
            severity,
            resource: String::new(),
            version: None,
            path,
            source: None,
            message: message.into(),
            old: Value::Null,
            new: Value::Null,
            witness: None,
            subject: String::new(),
            new_schema: Value::Null,
            blocks_upgrade: false,
            cause: Cause::Own,
        }
    }

    /// A change whose message is `what` and its two values.
    pub(super) fn of(
        rule: ChangeKind,
        severity: Impact,
        path: Path,
        what: &str,
        (old, new): (impl Serialize, impl Serialize),
    ) -> Self {
        let (old, new) = (json!(old), json!(new));
        // A reviewer must see all of a rule or a pattern that has changed.
        let is_code = matches!(
            rule,
            ChangeKind::RuleAdded | ChangeKind::RuleChanged | ChangeKind::PatternChanged
        );
        let show = |value: &Value| {
            if is_code {
                format!("`{}`", one_line(value))
            } else {
                brief(value)
            }
        };
        let message = match (&old, &new) {
            (Value::Null, new) => format!("{what} {} was added", show(new)),
            (old, Value::Null) => format!("{what} {} was removed", brief(old)),
            (old, new) => {
                let (old, new) = differing_parts(old, new);
                format!("{what} changed from {} to {}", show(&old), show(&new))
            }
        };
        Self {
            old,
            new,
            ..Self::new(rule, severity, path, message)
        }
    }

    pub(super) fn between(self, old: impl Serialize, new: impl Serialize) -> Self {
        Self {
            old: json!(old),
            new: json!(new),
            ..self
        }
    }

    pub(super) fn about(self, subject: impl ToString) -> Self {
        Self {
            subject: subject.to_string(),
            ..self
        }
    }

    /// Ties the change to the whole schema `new`, for when no other change would report a later edit to
    /// that schema.
    pub(super) fn replaced_by(self, new: &Schema) -> Self {
        let mut new = new.clone();
        new.walk_mut(&mut |node| {
            (
                node.description,
                node.title,
                node.example,
                node.external_docs,
            ) = Default::default();
            node.required.sort();
        });
        Self {
            new_schema: json!(new),
            ..self
        }
    }

    pub(super) fn refused_by_server(self) -> Self {
        Self {
            blocks_upgrade: true,
            ..self.with_consequence("the server refuses that update")
        }
    }

    pub(super) fn with_consequence(mut self, consequence: &str) -> Self {
        self.message += &format!("; {consequence}");
        self
    }

    /// Whether only a description, title, example or link changed.
    pub fn is_description(&self) -> bool {
        self.rule == ChangeKind::DescriptionChanged
    }
}

/// Formats a value for a message: on one line, in backticks, and cut short if it is long.
pub(super) fn brief(value: &Value) -> String {
    let text = one_line(value);
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

fn one_line(value: &Value) -> String {
    match value {
        Value::String(text) if !text.trim().is_empty() => {
            text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
        }
        value => value.to_string(),
    }
}

/// Two long texts without most of the start and the end that they share.
fn differing_parts(old: &Value, new: &Value) -> (Value, Value) {
    const CONTEXT: usize = 30;
    let [a, b] = [old, new].map(|text| one_line(text).chars().collect::<Vec<_>>());
    if !old.is_string() || !new.is_string() || a.len().max(b.len()) <= LONGEST {
        return (old.clone(), new.clone());
    }
    let start = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let ends = a[start..].iter().rev().zip(b[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    let [start, end] = [start, end].map(|shared| shared.saturating_sub(CONTEXT));
    let dots = |left_out| if left_out > 0 { "..." } else { "" };
    let part = |text: &[char]| {
        let middle = String::from_iter(&text[start..text.len() - end]);
        format!("{}{middle}{}", dots(start), dots(end)).into()
    };
    (part(&a), part(&b))
}

/// Lists the first few values for a message, as in `` `a`, `b` and 3 more ``.
pub(super) fn some_of(values: impl IntoIterator<Item = impl Serialize>) -> String {
    const SHOWN: usize = 8;
    let values: Vec<_> = values
        .into_iter()
        .map(|value| brief(&json!(value)))
        .collect();
    match values.split_at_checked(SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => values.join(", "),
    }
}

/// The members of `these` that `those` lacks.
pub(super) fn missing<'a>(these: &'a [String], those: &[String]) -> Vec<&'a String> {
    let those: HashSet<_> = those.iter().collect();
    these.iter().filter(|item| !those.contains(item)).collect()
}

/// `witness` is always an object to create, so that a script can replay it without asking.
fn evidence<S: serde::Serializer>(
    witness: &Option<Witness>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    let proof = witness.as_ref().map(|witness| &witness.proof);
    match proof {
        Some(Proof::Create(object)) => map.serialize_entry("witness", object)?,
        _ => map.serialize_entry("witness", &Value::Null)?,
    }
    match proof {
        Some(Proof::Status(object)) => map.serialize_entry("statusWitness", object)?,
        Some(Proof::Update { from, to }) => {
            map.serialize_entry("updateWitness", &json!({"from": from, "to": to}))?
        }
        Some(Proof::StatusUpdate { from, to }) => {
            map.serialize_entry("statusUpdateWitness", &json!({"from": from, "to": to}))?
        }
        _ => {}
    }
    map.serialize_entry("effect", &witness.as_ref().map(|witness| witness.effect))?;
    map.serialize_entry("detail", &witness.as_ref().map(|witness| &witness.detail))?;
    map.end()
}
