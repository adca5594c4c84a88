//! Declaring a conversion, and converting one object.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::failure::{ConversionError, without_panic};
use super::field_path::{self, Segment};
use super::json::split_api_version;
use super::link::{self, Link};
use super::step::{Action, Function, Side, Step};

/// Starts a [`Conversion`] for kinds that `#[derive(CustomResource)]` made with any kube.
///
/// - `conversion!(v1alpha1::Queue => v1::Queue)` is [`Conversion::between`] these versions.
/// - `conversion!(v1::Queue, function)` is [`Conversion::custom`] for all versions of this kind.
///
/// It expands to calls of the calling crate's `::kube`.
#[macro_export]
macro_rules! conversion {
    ($old:ty => $new:ty) => {
        $crate::Conversion::between(
            &<$new as ::kube::Resource>::group(&()),
            &<$new as ::kube::Resource>::kind(&()),
            &<$old as ::kube::Resource>::version(&()),
            &<$new as ::kube::Resource>::version(&()),
        )
    };
    ($kind:ty, $function:expr $(,)?) => {
        $crate::Conversion::custom(
            &<$kind as ::kube::Resource>::group(&()),
            &<$kind as ::kube::Resource>::kind(&()),
            $function,
        )
    };
}

/// How objects get from one version of a kind to another.
///
/// Each step names a field by its path in the old version, in the new version, or both. A field that
/// no step names stays where it is. `[name]` stands for every item of a list whose items are told
/// apart by `name`, `[]` for every item of a list without keys, and `{}` for every value of a map.
///
/// A value that the other version cannot hold is kept in the annotation `GROUP/kept-values`. It
/// comes back unless a user has changed the field that was computed from it.
///
/// ```
/// # use crdgen_core as crdgen;
/// use serde_json::json;
///
/// let conversion = crdgen::Conversion::between("mq.example.com", "Queue", "v1alpha1", "v1")
///     .moved(".spec.broker", ".spec.brokerRef.name")
///     .mapped(".spec.ttlSeconds", ".spec.ttlMillis", |s: u32| u64::from(s) * 1000, |ms: u64| {
///         u32::try_from(ms / 1000).ok()
///     })
///     .added(".spec.encryption");
///
/// let queue = json!({
///     "apiVersion": "mq.example.com/v1",
///     "kind": "Queue",
///     "metadata": {"name": "jobs"},
///     "spec": {"brokerRef": {"name": "main"}, "ttlMillis": 1500, "encryption": true},
/// });
/// let old = conversion.convert(queue.clone(), "v1alpha1")?;
/// assert_eq!(old["spec"], json!({"broker": "main", "ttlSeconds": 1}));
/// assert_eq!(conversion.convert(old, "v1")?, queue);
/// # Ok::<(), crdgen::ConversionError>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Conversion {
    pub(crate) kinds: Vec<KindConversion>,
}

type Custom = dyn Fn(Value, &str) -> Result<Value, String> + Send + Sync;

/// All that has been declared for one kind.
#[derive(Clone)]
pub(crate) struct KindConversion {
    pub group: String,
    pub kind: String,
    pub links: Vec<Link>,
    pub custom: Option<Arc<Custom>>,
    /// What is wrong with the declaration. With any mistake, no object of the kind is converted.
    pub mistakes: Vec<String>,
}

impl Conversion {
    /// A conversion between two neighbouring versions, with no steps yet.
    /// [`conversion!`](crate::conversion!) takes these names from the Rust types.
    pub fn between(group: &str, kind: &str, old_version: &str, new_version: &str) -> Self {
        let link = Link {
            versions: [old_version, new_version].map(str::to_owned),
            steps: Vec::new(),
        };
        Self::default().with(KindConversion {
            links: vec![link],
            ..KindConversion::new(group, kind)
        })
    }

    /// A conversion by a function of your own, which gets an object and the `apiVersion` to convert
    /// it to. The function must take partial objects, and keep whatever a version cannot hold.
    ///
    /// Of the metadata that it returns, only labels and annotations are used. If it returns no
    /// `metadata`, the object keeps its own.
    pub fn custom<E: fmt::Display>(
        group: &str,
        kind: &str,
        function: impl Fn(Value, &str) -> Result<Value, E> + Send + Sync + 'static,
    ) -> Self {
        let custom =
            move |object: Value, to: &str| function(object, to).map_err(|e| format!("{e:#}"));
        Self::default().with(KindConversion {
            custom: Some(Arc::new(custom)),
            ..KindConversion::new(group, kind)
        })
    }

    /// The field has another name or place in the new version, and the same values.
    pub fn moved(self, old: &str, new: &str) -> Self {
        self.step([Some(old), Some(new)], Action::Move)
    }

    /// Each version's value is computed from the other's. A function may return an `Option`, with
    /// `None` to leave the field out. It is not called for a missing, null or partial value.
    ///
    /// In at least one direction, every value must come back from the other version unchanged.
    pub fn mapped<Old, New, ToNew, ToOld>(
        self,
        old: &str,
        new: &str,
        to_new: impl Fn(Old) -> ToNew + Send + Sync + 'static,
        to_old: impl Fn(New) -> ToOld + Send + Sync + 'static,
    ) -> Self
    where
        Old: Serialize + DeserializeOwned,
        New: Serialize + DeserializeOwned,
        ToNew: Into<Option<New>>,
        ToOld: Into<Option<Old>>,
    {
        self.step([Some(old), Some(new)], map(to_new, to_old, false))
    }

    /// As [`mapped`](Self::mapped), where each version has values that the other cannot hold.
    pub fn approximated<Old, New, ToNew, ToOld>(
        self,
        old: &str,
        new: &str,
        to_new: impl Fn(Old) -> ToNew + Send + Sync + 'static,
        to_old: impl Fn(New) -> ToOld + Send + Sync + 'static,
    ) -> Self
    where
        Old: Serialize + DeserializeOwned,
        New: Serialize + DeserializeOwned,
        ToNew: Into<Option<New>>,
        ToOld: Into<Option<Old>>,
    {
        self.step([Some(old), Some(new)], map(to_new, to_old, true))
    }

    /// Only the new version has this field.
    pub fn added(self, new: &str) -> Self {
        self.step([None, Some(new)], Action::Fill(None))
    }

    /// Only the new version has this field, and objects of the old version get `value` there.
    pub fn added_with(self, new: &str, value: impl Into<Value>) -> Self {
        self.step([None, Some(new)], Action::Fill(Some(value.into())))
    }

    /// Only the old version has this field.
    pub fn removed(self, old: &str) -> Self {
        self.step([Some(old), None], Action::Fill(None))
    }

    /// Only the old version has this field, and objects of the new version get `value` there.
    pub fn removed_with(self, old: &str, value: impl Into<Value>) -> Self {
        self.step([Some(old), None], Action::Fill(Some(value.into())))
    }

    /// Adds the conversion of another pair of versions, or of another kind. An object passes through
    /// the versions in between. Later steps belong to `other`.
    pub fn and(self, other: Self) -> Self {
        other.kinds.into_iter().fold(self, Self::with)
    }

    /// Converts an object to a version, which is given as `v1` or as `example.com/v1`.
    ///
    /// # Errors
    ///
    /// If nothing converts the object's kind or version, or a value cannot be read.
    pub fn convert(&self, object: Value, to: &str) -> Result<Value, ConversionError> {
        let text = |field: &str| {
            let missing = || ConversionError::new(format!(".{field}"), "expected a string");
            object[field].as_str().ok_or_else(missing)
        };
        let ((group, _), kind) = (split_api_version(text("apiVersion")?), text("kind")?);
        let conversion = self.of_kind(group, kind).ok_or_else(|| {
            let message = format!("there is no conversion for the kind `{kind}` of `{group}`");
            ConversionError::new(".kind", message)
        })?;
        conversion.convert(object, to)
    }

    pub(crate) fn of_kind(&self, group: &str, kind: &str) -> Option<&KindConversion> {
        (self.kinds.iter()).find(|one| one.group == group && one.kind == kind)
    }

    /// Joins `new` to what is declared for its kind, and makes that kind the last.
    fn with(mut self, new: KindConversion) -> Self {
        let is_same = |old: &KindConversion| old.group == new.group && old.kind == new.kind;
        let mut joined = match self.kinds.iter().position(is_same) {
            Some(index) => self.kinds.remove(index),
            None => KindConversion::new(&new.group, &new.kind),
        };
        if joined.custom.is_some() || new.custom.is_some() && !joined.links.is_empty() {
            let mistake = "a function of your own converts all versions, so the kind can have no other conversion";
            joined.mistakes.push(mistake.to_owned());
        }
        joined.custom = joined.custom.or(new.custom);
        joined.mistakes.extend(new.mistakes);
        for link in new.links {
            let [old, new] = &link.versions;
            if link::route(&joined.links, old, new).is_some() {
                let mistake = format!(
                    "{old} and {new} are already connected: declare each pair of neighbouring versions once"
                );
                joined.mistakes.push(mistake);
            }
            joined.links.push(link);
        }
        self.kinds.push(joined);
        self
    }

    fn step(mut self, paths: [Option<&str>; 2], action: Action) -> Self {
        if let Some(kind) = self.kinds.last_mut() {
            let added = match kind.links.last_mut() {
                Some(link) => add_step(link, paths, action),
                None => Err("a function of your own takes no steps: remove them".to_owned()),
            };
            kind.mistakes.extend(added.err());
        }
        self
    }
}

fn map<Old, New, ToNew, ToOld>(
    to_new: impl Fn(Old) -> ToNew + Send + Sync + 'static,
    to_old: impl Fn(New) -> ToOld + Send + Sync + 'static,
    is_approximate: bool,
) -> Action
where
    Old: Serialize + DeserializeOwned,
    New: Serialize + DeserializeOwned,
    ToNew: Into<Option<New>>,
    ToOld: Into<Option<Old>>,
{
    Action::Map {
        functions: [
            Function::new::<Old, New>(move |old| to_new(old).into()),
            Function::new::<New, Old>(move |new| to_old(new).into()),
        ],
        is_approximate,
    }
}

fn add_step(link: &mut Link, texts: [Option<&str>; 2], action: Action) -> Result<(), String> {
    let [old, new] = texts.map(|text| text.map(field_path::parse).transpose());
    let step = Step {
        paths: [old?, new?],
        action,
    };
    let [old, new] = texts.map(Option::unwrap_or_default);
    match &step.paths {
        [Some(from), Some(to)] => {
            let is_collection = |segment: &&Segment| !segment.is_field();
            if !(from.iter().filter(is_collection)).eq(to.iter().filter(is_collection)) {
                return Err(format!(
                    "`{old}` and `{new}` must go through as many lists and maps: to change that, use `mapped` on the whole list or map"
                ));
            }
        }
        [Some(path), None] | [None, Some(path)] if !path.last().is_some_and(Segment::is_field) => {
            return Err(format!(
                "`{old}{new}` must end in a field: name the list or map itself"
            ));
        }
        _ => {}
    }
    for (side, text) in Side::BOTH.into_iter().zip([old, new]) {
        let is_same = |other: &Step| other.path(side) == step.path(side);
        if step.path(side).is_some() && link.steps.iter().any(is_same) {
            return Err(format!(
                "two steps name `{text}` in {}: remove one",
                link.version(side)
            ));
        }
    }
    link.steps.push(step);
    Ok(())
}

impl KindConversion {
    fn new(group: &str, kind: &str) -> Self {
        Self {
            group: group.to_owned(),
            kind: kind.to_owned(),
            links: Vec::new(),
            custom: None,
            mistakes: Vec::new(),
        }
    }

    pub(crate) fn convert(&self, object: Value, to: &str) -> Result<Value, ConversionError> {
        if let Some(mistake) = self.mistakes.first() {
            let message = format!("the conversion is declared wrongly: {mistake}");
            return Err(ConversionError::new(".", message));
        }
        let api_version = object["apiVersion"].as_str().unwrap_or_default();
        let from = split_api_version(api_version).1.to_owned();
        let no_route = || {
            let message = format!("nothing converts {} from `{from}` to `{to}`", self.kind);
            ConversionError::new(".apiVersion", message)
        };
        let (group, version) = split_api_version(to);
        if !group.is_empty() && group != self.group {
            return Err(no_route());
        }
        if from == version {
            return Ok(object);
        }
        let Value::Object(object) = object else {
            return Err(ConversionError::new(".", "expected an object"));
        };
        let api_version = format!("{}/{version}", self.group);
        let mut converted = match &self.custom {
            Some(custom) => call_custom(&**custom, object, &api_version)?,
            None => {
                let route = link::route(&self.links, &from, version).ok_or_else(no_route)?;
                link::follow(&route, &self.group, object)?
            }
        };
        converted.insert("apiVersion".to_owned(), api_version.into());
        converted.insert("kind".to_owned(), self.kind.as_str().into());
        Ok(Value::Object(converted))
    }
}

/// The server refuses an answer in which the name, the namespace or the uid has changed.
fn call_custom(
    custom: &Custom,
    object: Map<String, Value>,
    api_version: &str,
) -> Result<Map<String, Value>, ConversionError> {
    let mut metadata = object.get("metadata").cloned();
    let converted = without_panic(|| custom(Value::Object(object), api_version));
    let Value::Object(mut converted) =
        converted.map_err(|message| ConversionError::new(".", message))?
    else {
        return Err(ConversionError::new(
            ".",
            "the function did not return an object",
        ));
    };
    if let (Some(Value::Object(mut returned)), Some(Value::Object(metadata))) =
        (converted.remove("metadata"), &mut metadata)
    {
        for field in ["labels", "annotations"] {
            match returned.remove(field) {
                Some(value) => metadata.insert(field.to_owned(), value),
                None => metadata.remove(field),
            };
        }
    }
    converted.extend(metadata.map(|metadata| ("metadata".to_owned(), metadata)));
    Ok(converted)
}

impl fmt::Debug for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = Vec::from_iter(self.kinds.iter().map(|one| &one.kind));
        f.debug_tuple("Conversion").field(&kinds).finish()
    }
}
