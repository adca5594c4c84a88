//! Null, which the server checks against `type` and `enum` and no other keyword.

use crdgen_engine::model::Type;

use super::draft::{Draft, Edit, Note, type_test};
use crate::generate::checks::only_null;

pub(super) fn spell_out(schema: &mut Draft) {
    if schema.nullable {
        let_null_pass_enum(schema);
    }
    // A field of mixed types has no `type` that refuses null, so server-side apply would store a
    // null there.
    let exposed = schema
        .properties
        .iter()
        .filter(|(_, field)| field.has(&Note::Mixed) && !field.nullable && field.default.is_none());
    for guard in exposed
        .map(|(name, _)| has_null(name, schema))
        .collect::<Vec<_>>()
    {
        schema.forbid(guard);
    }
}

/// Moves `enum` into an `anyOf`, because a plain `enum` refuses null even if it lists null.
pub(super) fn let_null_pass_enum(schema: &mut Draft) {
    if !schema.enum_values.is_empty() {
        let enum_values = std::mem::take(&mut schema.enum_values);
        schema.require_any(vec![Draft {
            enum_values,
            ..Draft::default()
        }]);
    }
}

/// Holds for an object whose field `name` is null. `owner` has the field.
pub(super) fn has_null(name: &str, owner: &Draft) -> Draft {
    // `required` also passes for a value that is no object, so an untyped owner needs a test for
    // that.
    let object = match owner.ty {
        Some(_) => Draft::default(),
        None => type_test(Type::Object),
    };
    Draft {
        properties: [(name.to_owned(), only_null())].into(),
        required: vec![name.to_owned()],
        ..object
    }
}
