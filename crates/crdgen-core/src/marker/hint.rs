//! What a marker leaves in schemars' output when no CRD keyword can say it.

use schemars::Schema;
use schemars::transform::Transform;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Addition, Descriptions, place};

const PREFIX: &str = "x-crdgen-";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Hint {
    Allow(String),
    /// Keywords for the node at a path below this one.
    At(String, Value),
    ConditionLimits,
    Descriptions(Descriptions),
    Fields(FieldEdit, Vec<String>),
    Format(String),
    Gate(String),
    /// Another marker on this node depends on the gate.
    GatedMarker(String),
    Group(Quota, Vec<String>),
    /// Left only while places are recorded.
    Here(Here),
    Immutable {
        message: Option<String>,
        /// An optional field cannot be set later, either.
        is_strict: bool,
    },
    /// Keywords for the items of a list whose schema is behind a reference.
    Items(Value),
    /// Keywords that the marker has also set, which kube or `#[serde(flatten)]` may lose.
    Keywords(Value),
    NoProbe,
    PodOverride,
    Required,
    Rule(Value),
    Schemaless,
    /// As `Items`, for a map's values.
    Values(Value),
    /// The JSON of the marker `Keywords`, as its author wrote it.
    Verbatim(String),
    Without(Addition),
}

/// What `#[crdgen::api]` puts on a part of a type, so that a finding can point at that part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Here {
    /// The name of a kind's spec type.
    Kind,
    /// The name of a field.
    Field,
    /// The key `default`.
    Default,
}

impl Transform for Here {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        if place::is_recorded() {
            Hint::Here(*self).leave(schema);
        }
    }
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

#[cfg(feature = "cli")]
impl FieldEdit {
    /// Its key in `#[crd(..)]`.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Keep => "keep_fields",
            Self::Drop => "drop_fields",
            Self::Optional => "optional_fields",
        }
    }
}

#[cfg(feature = "cli")]
impl Quota {
    /// Its key in `#[crd(..)]`.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::AtMost => "at_most_one_of",
            Self::Exactly => "exactly_one_of",
            Self::AtLeast => "at_least_one_of",
        }
    }
}

impl Hint {
    /// The hint is the key itself, because `#[serde(flatten)]` keeps one value for each key.
    /// While places are recorded, the value is the place of the marker.
    #[track_caller]
    pub(super) fn leave(&self, schema: &mut Schema) {
        let key = format!("{PREFIX}{}", serde_json::json!(self));
        schema.insert(key, place::of_caller().unwrap_or(Value::Bool(true)));
    }

    pub(crate) fn from_key(key: &str) -> Option<Self> {
        serde_json::from_str(key.strip_prefix(PREFIX)?).ok()
    }
}

/// Sets the members of `keywords`, and leaves a hint that a marker did.
#[track_caller]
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
            #[track_caller]
            fn transform(&mut self, schema: &mut schemars::Schema) {
                let fields = self.0.iter().map(|&field| field.to_owned()).collect();
                $hint($case, fields).leave(schema);
            }
        }
    )+};
}
pub(super) use field_list_markers;
