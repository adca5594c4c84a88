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
    fn transform(&mut self, schema: &mut Schema) {
        set(schema, json!({"nullable": true}));
    }
}

/// `+required`: objects must have this field, although serde can read one without it.
#[derive(Clone, Copy, Debug)]
pub struct Required;

impl Transform for Required {
    fn transform(&mut self, schema: &mut Schema) {
        Hint::Required.leave(schema);
    }
}

/// `+k8s:immutable`: an update cannot change this field. An optional one can be set once, and
/// not removed again.
#[derive(Clone, Copy, Debug)]
pub struct Immutable;

impl Transform for Immutable {
    fn transform(&mut self, schema: &mut Schema) {
        Hint::Immutable.leave(schema);
    }
}
