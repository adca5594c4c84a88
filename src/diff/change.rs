//! One logical change, as it is reported.

use serde::Serialize;
use serde::ser::SerializeMap;
use serde_json::{Value, json};

use crate::model::{Path, keywords};

/// The most characters of a value that a message quotes.
const LONGEST: usize = 100;

keywords! {
    /// What a change does to those who use the old CRD. The worst is the greatest.
    Impact { Compatible = "compatible", Review = "review", Breaking = "breaking" }
}

keywords! {
    /// The rule ids. Each has an entry in `docs/diff.md`.
    Kind {
        BoundChanged = "bound-changed",
        CategoriesChanged = "categories-changed",
        ColumnsChanged = "columns-changed",
        ConversionChanged = "conversion-changed",
        CrdAdded = "crd-added",
        CrdRefused = "crd-refused",
        CrdRemoved = "crd-removed",
        DefaultChanged = "default-changed",
        DeprecationChanged = "deprecation-changed",
        DescriptionChanged = "description-changed",
        EmbeddedResourceChanged = "embedded-resource-changed",
        EnumChanged = "enum-changed",
        FieldAdded = "field-added",
        FieldRemoved = "field-removed",
        FormatChanged = "format-changed",
        JunctorChanged = "junctor-changed",
        ListTypeChanged = "list-type-changed",
        MapTypeChanged = "map-type-changed",
        MetadataChanged = "metadata-changed",
        NameChanged = "name-changed",
        NullableChanged = "nullable-changed",
        PatternChanged = "pattern-changed",
        RequiredAdded = "required-added",
        RequiredRemoved = "required-removed",
        RuleAdded = "rule-added",
        RuleChanged = "rule-changed",
        RuleMessageChanged = "rule-message-changed",
        RuleRemoved = "rule-removed",
        ScaleChanged = "scale-changed",
        ScopeChanged = "scope-changed",
        SelectableFieldsChanged = "selectable-fields-changed",
        ShortNamesChanged = "short-names-changed",
        StatusChanged = "status-subresource-changed",
        StorageChanged = "storage-changed",
        StorageLosesData = "storage-loses-data",
        TypeChanged = "type-changed",
        Unclassified = "unclassified",
        UnknownFieldsChanged = "unknown-fields-changed",
        VersionAdded = "version-added",
        VersionRemoved = "version-removed",
        VersionServedChanged = "version-served-changed",
    }
}

keywords! {
    /// What the new CRD does with a witness.
    Effect { Refused = "refused", Pruned = "pruned", Changed = "changed" }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Change {
    pub rule: Kind,
    pub severity: Impact,
    pub resource: String,
    pub version: Option<String>,
    /// A field of the objects, or without a version, of the CRD.
    pub path: Path,
    /// The place in the new manifest, when that is not `path`.
    #[serde(skip)]
    pub source: Option<Path>,
    pub message: String,
    pub old: Value,
    pub new: Value,
    #[serde(flatten, serialize_with = "evidence")]
    pub witness: Option<Witness>,
}

/// Proof that a change breaks something, checked against both sides.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub proof: Proof,
    pub effect: Effect,
    /// The effect in words: `refuses it: .spec.size: must be at most 5`.
    pub detail: String,
}

/// A request that the old CRD accepts.
#[derive(Clone, Debug)]
pub(crate) enum Proof {
    Create(Value),
    /// A write to `/status`, since a create drops the status.
    Status(Value),
    Update {
        from: Value,
        to: Value,
    },
}

impl Change {
    pub(super) fn new(
        rule: Kind,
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
        }
    }

    /// A change whose message is `what` and its two values.
    pub(super) fn of(
        rule: Kind,
        severity: Impact,
        path: Path,
        what: &str,
        (old, new): (impl Serialize, impl Serialize),
    ) -> Self {
        let (old, new) = (json!(old), json!(new));
        let message = match (&old, &new) {
            (Value::Null, new) => format!("{what} {} was added", brief(new)),
            (old, Value::Null) => format!("{what} {} was removed", brief(old)),
            (old, new) => {
                let (old, new) = from_first_difference(old, new);
                format!("{what} changed from {} to {}", brief(&old), brief(&new))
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

    /// Adds the consequence to the message.
    pub(super) fn so(mut self, consequence: &str) -> Self {
        self.message += &format!("; {consequence}");
        self
    }

    pub(crate) fn is_description(&self) -> bool {
        self.rule == Kind::DescriptionChanged
    }
}

/// A value in a message: on one line, in backticks, and cut short if it is long.
pub(super) fn brief(value: &Value) -> String {
    let text = match value {
        Value::String(text) if !text.trim().is_empty() => {
            text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
        }
        value => value.to_string(),
    };
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// Two long texts without most of the start that they share, which would fill the message.
fn from_first_difference(old: &Value, new: &Value) -> (Value, Value) {
    const CONTEXT: usize = 20;
    if let (Value::String(a), Value::String(b)) = (old, new) {
        let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
        if a.len().max(b.len()) > LONGEST && shared > LONGEST / 2 {
            let rest = |text: &str| {
                format!("...{}", &text[text.floor_char_boundary(shared - CONTEXT)..]).into()
            };
            return (rest(a), rest(b));
        }
    }
    (old.clone(), new.clone())
}

/// `` `a`, `b` and 3 more ``.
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
pub(super) fn missing<'a, T: PartialEq>(these: &'a [T], those: &[T]) -> Vec<&'a T> {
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
        _ => {}
    }
    map.serialize_entry("effect", &witness.as_ref().map(|witness| witness.effect))?;
    map.serialize_entry("detail", &witness.as_ref().map(|witness| &witness.detail))?;
    map.end()
}
