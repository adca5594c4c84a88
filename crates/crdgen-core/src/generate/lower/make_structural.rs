//! Makes one node structural, once nothing more will be merged into it.

use crdgen_engine::model::{Additional, Type};

use super::draft::{Draft, Edit, Note};

/// The server casts a bound to int64, so at this size it refuses every integer.
const INT64_LIMIT: f64 = i64::MAX as f64;

pub(super) fn node(schema: &mut Draft) {
    if schema.has(&Note::Unit) {
        schema.ty = Some(Type::Object);
        schema.forbid(Draft::default());
    } else if schema.is_any() {
        infer_type(schema);
    }
    schema.preserve_unknown_fields |= schema.ty.is_none();
    if schema.int_or_string {
        schema.preserve_unknown_fields = false;
        // This is the one place where a branch may name a type. The server does not need these
        // branches, but tools that read OpenAPI do.
        if schema.any_of.is_empty() {
            schema.any_of = vec![Draft::of(Type::Integer), Draft::of(Type::String)];
        }
    }
    if schema.is(Type::Array) && schema.items.is_none() {
        schema.items = Some(Box::default());
    }
    if !schema.is(Type::Number) {
        drop_unusable_bounds(schema);
    }
    choose_fields_or_values(schema);
    if schema.embedded_resource && schema.properties.is_empty() {
        schema.preserve_unknown_fields = true;
    }
    let takes_null_unasked = |items: &Draft| items.has(&Note::Mixed) && !items.nullable;
    if schema.items.as_deref().is_some_and(takes_null_unasked) {
        schema.warn_loose(
            "the server lets null into a list whose items have several JSON types",
            "give all variants one JSON type, or make the items `Option`s",
        );
    }
}

fn drop_unusable_bounds(schema: &mut Draft) {
    if schema.maximum.is_some_and(|most| most >= INT64_LIMIT) {
        (schema.maximum, schema.exclusive_maximum) = (None, false);
    }
    if schema.minimum.is_some_and(|least| least <= -INT64_LIMIT) {
        (schema.minimum, schema.exclusive_minimum) = (None, false);
    }
}

fn infer_type(schema: &mut Draft) {
    let has_members = !schema.properties.is_empty() || schema.values().is_some();
    if has_members || schema.embedded_resource || schema.map_type.is_some() {
        schema.ty = Some(Type::Object);
        schema.preserve_unknown_fields |= !has_members;
    } else if schema.items.is_some() || schema.list_type.is_some() {
        schema.ty = Some(Type::Array);
    } else {
        schema.nullable = true;
    }
}

/// Keeps either `properties` or `additionalProperties`, because a CRD does not allow both.
fn choose_fields_or_values(schema: &mut Draft) {
    let Some(Additional::Schema(values)) = schema.additional_properties.take() else {
        return;
    };
    let is_like_values = |field: &Draft| {
        *values
            == Draft {
                description: values.description.clone(),
                ..field.clone()
            }
    };
    if values.is_any() && *values == Draft::default() {
        schema.preserve_unknown_fields = true;
    } else if schema.properties.is_empty() {
        schema.additional_properties = Some(Additional::Schema(values));
    } else if schema.properties.values().all(is_like_values) && !names_fields(schema) {
        schema.properties.clear();
        schema.additional_properties = Some(Additional::Schema(values));
    } else {
        schema.preserve_unknown_fields = true;
        schema.warn_loose(
            "beside named fields, the values of a map are kept unchecked",
            "move the map into a field of its own",
        );
    }
}

/// Whether a rule or a branch relies on the fields being declared.
fn names_fields(schema: &Draft) -> bool {
    !schema.rules.is_empty() || schema.children().any(|(edge, _)| edge.is_junctor())
}

/// The server checks a status apart from its object, so it refuses branches on such a root.
pub(super) fn drop_root_branches(root: &mut Draft) {
    if root.children().any(|(edge, _)| edge.is_junctor()) {
        (root.all_of, root.any_of, root.one_of, root.not) = Default::default();
        root.warn_loose(
            "with the status subresource, the root cannot choose between variants",
            "move the enum into a field of the spec, or check it with a rule in `Options::root`",
        );
    }
}
