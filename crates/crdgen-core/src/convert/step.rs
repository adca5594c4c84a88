//! One declared difference between two versions.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::failure::without_panic;
use super::field_path::Segment;

/// One of the two versions that a step connects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Old = 0,
    New = 1,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Old, Self::New];

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Old => Self::New,
            Self::New => Self::Old,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Step {
    /// The field in the old version and in the new version, if that version has it.
    pub paths: [Option<Vec<Segment>>; 2],
    pub action: Action,
}

#[derive(Clone)]
pub(crate) enum Action {
    Move,
    Map {
        /// The function that reads the old value, and the function that reads the new value.
        functions: [Function; 2],
        /// Whether the author has declared that both functions lose something.
        #[cfg_attr(
            not(feature = "cli"),
            expect(dead_code, reason = "only checks read it")
        )]
        is_approximate: bool,
    },
    /// Only one version has the field. Objects from the other version get this value, if there is one.
    Fill(Option<Value>),
}

impl Step {
    pub(crate) fn path(&self, side: Side) -> Option<&[Segment]> {
        self.paths[side as usize].as_deref()
    }
}

/// Where the field at `path` in the version `from` stands in the other version. Gives `None` if a
/// step computes or removes the field, or something that holds the field.
pub(crate) fn destination(steps: &[Step], from: Side, path: &[Segment]) -> Option<Vec<Segment>> {
    let covering = steps.iter().filter_map(|step| {
        let rest = path.strip_prefix(step.path(from)?)?;
        Some((step, rest))
    });
    match covering.min_by_key(|(_, rest)| rest.len()) {
        None => Some(path.to_vec()),
        Some((step, rest)) if matches!(step.action, Action::Move) => {
            Some([step.path(from.other())?, rest].concat())
        }
        Some(_) => None,
    }
}

type Untyped = dyn Fn(&Value) -> Result<Option<Value>, String> + Send + Sync;

/// An author's typed function, as a function on JSON.
#[derive(Clone)]
pub(crate) struct Function {
    call: Arc<Untyped>,
    /// Reads a value as the type of the function's parameter, and writes it again.
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "only checks call it")
    )]
    rewrite: fn(&Value) -> Option<Value>,
}

impl Function {
    pub(super) fn new<A, B>(function: impl Fn(A) -> Option<B> + Send + Sync + 'static) -> Self
    where
        A: Serialize + DeserializeOwned,
        B: Serialize,
    {
        let call = move |value: &Value| match A::deserialize(value) {
            Ok(input) => (function(input).map(serde_json::to_value).transpose())
                .map_err(|error| format!("the function's result is not JSON: {error}")),
            Err(error) if is_partial(value, &error) => Ok(None),
            Err(error) => Err(error.to_string()),
        };
        Self {
            call: Arc::new(call),
            rewrite: |value| serde_json::to_value(A::deserialize(value).ok()?).ok(),
        }
    }

    /// Gives `None` if the other version has no value for this one, or if the value is partial.
    pub(super) fn call(&self, value: &Value) -> Result<Option<Value>, String> {
        without_panic(|| (self.call)(value))
    }

    /// Whether `inverse` gives back the value that this function was called with.
    #[cfg(feature = "cli")]
    pub(crate) fn is_undone_by(&self, inverse: &Self, value: &Value) -> bool {
        let back = without_panic(|| {
            let original = (self.rewrite)(value);
            let back = match self.call(value)? {
                Some(result) => inverse.call(&result)?,
                None => None,
            };
            Ok(back.is_some() && super::json::same(original.as_ref(), back.as_ref()))
        });
        back.unwrap_or(false)
    }
}

/// During server-side apply, the server converts objects from which it has removed any fields, and
/// in which it has put null for an emptied object. serde tells of such gaps only in its messages.
fn is_partial(value: &Value, error: &serde_json::Error) -> bool {
    const GAPS: [&str; 5] = [
        "missing field",
        "invalid type: null",
        "invalid value: map, expected map with a single key",
        "data did not match any variant",
        "no variant of enum",
    ];
    let message = error.to_string();
    (value.is_object() || value.is_array()) && GAPS.iter().any(|gap| message.starts_with(gap))
}
