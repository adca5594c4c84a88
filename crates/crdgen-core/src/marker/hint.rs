//! What a marker leaves in schemars' output when no CRD keyword can say it.

use schemars::Schema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Addition, Descriptions};

const PREFIX: &str = "x-crdgen-";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Hint {
    Allow(String),
    /// Keywords for the node at a path below this one.
    At(String, Value),
    Descriptions(Descriptions),
    Fields(FieldEdit, Vec<String>),
    Format(String),
    Gate(String),
    /// Another marker on this node depends on the gate.
    GatedMarker(String),
    Group(Quota, Vec<String>),
    Immutable,
    /// Keywords for the items of a list whose schema is behind a reference.
    Items(Value),
    /// Keywords that the marker has also set, which kube or `#[serde(flatten)]` may lose.
    Keywords(Value),
    NoProbe,
    Required,
    Rule(Value),
    Schemaless,
    /// As `Items`, for a map's values.
    Values(Value),
    /// The JSON of the marker `Keywords`, as its author wrote it.
    Verbatim(String),
    Without(Addition),
}

/// What becomes of the named fields of an embedded type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FieldEdit {
    Keep,
    Drop,
    Optional,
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

    pub(crate) fn from_key(key: &str) -> Option<Self> {
        serde_json::from_str(key.strip_prefix(PREFIX)?).ok()
    }
}

/// Sets the members of `keywords`, and leaves a hint that a marker did.
pub(super) fn set(schema: &mut Schema, keywords: Value) {
    for (keyword, value) in keywords.as_object().into_iter().flatten() {
        schema.insert(keyword.clone(), value.clone());
    }
    // The keywords of an earlier marker have just been replaced, and so must its hint be.
    let is_replaced = |key: &str| match Hint::from_key(key) {
        Some(Hint::Keywords(Value::Object(earlier))) => earlier
            .keys()
            .all(|keyword| keywords.get(keyword).is_some()),
        _ => false,
    };
    schema.ensure_object().retain(|key, _| !is_replaced(key));
    Hint::Keywords(keywords).leave(schema);
}

/// Defines markers that name some of a struct's fields, each with its hint and that hint's case.
macro_rules! field_list_markers {
    ($($(#[$doc:meta])+ $name:ident = $hint:path, $case:path;)+) => {$(
        $(#[$doc])+
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'a>(pub &'a [&'a str]);

        impl schemars::transform::Transform for $name<'_> {
            fn transform(&mut self, schema: &mut schemars::Schema) {
                let fields = self.0.iter().map(|&field| field.to_owned()).collect();
                $hint($case, fields).leave(schema);
            }
        }
    )+};
}
pub(super) use field_list_markers;
