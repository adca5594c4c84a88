//! Small schemas that test one thing about a value. Lowering and the probe both put them in branches.

use crdgen_engine::model::SchemaOf;

/// Holds for an object that has these fields, and for any value that is no object.
pub(super) fn requiring<N: Default>(names: &[&str]) -> SchemaOf<N> {
    SchemaOf {
        required: names.iter().map(|&name| name.to_owned()).collect(),
        ..SchemaOf::default()
    }
}

/// `not: {}`, which only null passes.
pub(super) fn only_null<N: Default>() -> SchemaOf<N> {
    SchemaOf {
        not: Some(Box::default()),
        ..SchemaOf::default()
    }
}
