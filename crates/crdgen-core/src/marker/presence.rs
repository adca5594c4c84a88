//! Whether a field may be null, absent or changed.

use schemars::Schema;
use schemars::transform::Transform;
use serde_json::json;

use super::hint::{Hint, set};

/// `+nullable`: the server keeps `null` here.
///
/// An `Option` that serde writes as `null` needs no marker. Use this one where another writer
/// sends `null`, as Go does for a nil slice, and the field's type can read it.
#[derive(Clone, Copy, Debug)]
pub struct Nullable;

impl Transform for Nullable {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        set(schema, json!({"nullable": true}));
    }
}

/// `+required`: objects must have this field, although serde can read one without it.
#[derive(Clone, Copy, Debug)]
pub struct Required;

impl Transform for Required {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        Hint::Required.leave(schema);
    }
}

/// `+k8s:immutable`: an update cannot change this field. An optional one can be set once, and
/// not removed again.
#[derive(Clone, Copy, Debug)]
pub struct Immutable;

impl Immutable {
    /// What to tell the user whose update is refused.
    pub fn message(self, message: impl Into<String>) -> Immutability {
        Immutability::default().message(message)
    }

    /// Also refuses an update that sets an optional field. The field stays as it was at creation.
    pub fn strict(self) -> Immutability {
        Immutability::default().strict()
    }
}

impl Transform for Immutable {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        Immutability::default().transform(schema);
    }
}

/// [`Immutable`] with its options.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Immutability {
    message: Option<String>,
    is_strict: bool,
}

impl Immutability {
    /// See [`Immutable::message`].
    pub fn message(mut self, message: impl Into<String>) -> Self {
        self.message = Some(message.into());
        self
    }

    /// See [`Immutable::strict`].
    pub fn strict(mut self) -> Self {
        self.is_strict = true;
        self
    }
}

impl Transform for Immutability {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        let Self { message, is_strict } = self.clone();
        Hint::Immutable { message, is_strict }.leave(schema);
    }
}
