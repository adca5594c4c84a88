//! What a schema says about the members and the size of a value.

pub(super) use crate::model::anything;
use crate::model::{Additional, Schema};

/// No value is built beyond about this many bytes; the server would not store it.
pub(super) const MAX_BYTES: usize = 1 << 20;

pub(super) fn takes_any_key(schema: &Schema) -> bool {
    match schema.additional_properties {
        Some(Additional::Allowed(allowed)) => allowed,
        Some(Additional::Schema(_)) => true,
        None => schema.preserve_unknown_fields,
    }
}

pub(super) fn member<'s>(schema: &'s Schema, name: &str) -> &'s Schema {
    schema.member(name).unwrap_or(anything())
}

/// A lower bound on a count, as a size.
pub(super) fn count(bound: Option<i64>) -> usize {
    bound.map_or(0, |bound| bound.clamp(0, MAX_BYTES as i64) as usize)
}
