//! The fields of a struct that hold another struct or an enum.

use crdgen_engine::model::{Schema, Step};

use super::kind::Kind;
use super::shapes::is_struct_or_enum;
use super::words::{pascal_case, singular};

/// A field that holds a struct or an enum, perhaps in a list or a map.
pub(super) struct Member<'c> {
    /// The field's name in JSON.
    pub field: &'c str,
    /// What the field calls one value, in Pascal case: `Port`, for `ports`.
    pub name: String,
    /// The steps from the field, through lists and maps, to `schema`.
    pub steps: Vec<Step>,
    /// The struct or the enum.
    pub schema: &'c Schema,
}

pub(super) fn members(owner: &Schema) -> impl Iterator<Item = Member<'_>> {
    owner.properties.iter().filter_map(|(field, schema)| {
        let (steps, schema) = held_type(schema)?;
        let mut name = pascal_case(field);
        if !steps.is_empty() {
            name = singular(&name);
        }
        Some(Member {
            field,
            name,
            steps,
            schema,
        })
    })
}

/// The members of a kind's root. The `spec` and the `status` of a `Cache` are called `CacheSpec`
/// and `CacheStatus`.
pub(super) fn root_members(kind: Kind<'_>) -> impl Iterator<Item = Member<'_>> {
    members(kind.schema).filter_map(move |mut member| {
        match member.field {
            "apiVersion" | "kind" | "metadata" => return None,
            "spec" | "status" => member.name.insert_str(0, &type_name_of_kind(kind)),
            _ => {}
        }
        Some(member)
    })
}

/// The struct or the enum inside all of a field's lists and maps, and the steps to it.
pub(super) fn held_type(mut schema: &Schema) -> Option<(Vec<Step>, &Schema)> {
    let mut steps = Vec::new();
    while !is_struct_or_enum(schema) {
        let items = schema.items.as_deref().map(|items| (Step::Items, items));
        let (step, inner) = items.or(schema.values().map(|values| (Step::Values, values)))?;
        steps.push(step);
        schema = inner;
    }
    Some((steps, schema))
}

/// A kind's name may have a hyphen or start in lower case, which a type's name may not.
pub(super) fn type_name_of_kind(kind: Kind) -> String {
    let name = kind.name();
    if name.starts_with(char::is_uppercase) && !name.contains('-') {
        name.to_owned()
    } else {
        pascal_case(name)
    }
}
