//! Recognises Kubernetes' own types by their shape, since a CRD from a manifest has no type names.

use std::sync::LazyLock;

use crdgen_engine::model::{Crd, Keyword, Schema};

use crate::generate::kubernetes::Shape;

/// A schema with fewer fields than this, counted at every depth, could match a known type by
/// chance.
const FEWEST_FIELDS: usize = 3;

/// Names the nodes that have the shape of a known type, as if they came from Rust.
pub(crate) fn kubernetes_types(crd: &mut Crd) {
    let roots = crd.versions.iter_mut().flat_map(|v| &mut v.schema);
    for (_, top) in roots.flat_map(Schema::children_mut) {
        top.walk_mut(&mut |schema| {
            if let Some((name, description)) = best_match(schema) {
                schema.origin.type_name = Some(name.to_owned());
                schema.origin.is_named_by_shape = false;
                schema.origin.type_doc = Some(description.to_owned());
            }
        });
    }
}

/// A CRD built with an older Kubernetes lacks the newest fields, so a schema matches a type if it
/// has two thirds of the type's fields.
fn best_match(schema: &Schema) -> Option<(&'static str, &'static str)> {
    static KNOWN: LazyLock<Vec<(&str, &str, Shape)>> =
        LazyLock::new(|| Shape::recognisable().collect());
    let found = schema.properties.len();
    if found == 0 {
        return None;
    }
    (KNOWN.iter())
        .filter(|(.., known)| found <= known.field_count() && found * 3 >= known.field_count() * 2)
        .filter(|(.., known)| shared_fields(schema, *known) >= Some(FEWEST_FIELDS))
        .min_by_key(|(name, _, known)| (known.field_count(), *name))
        .map(|&(name, description, _)| (name, description))
}

/// How many fields `schema` has at any depth, if `known` has them all with the same types.
fn shared_fields(schema: &Schema, known: Shape) -> Option<usize> {
    if let (Some(ty), Some(known)) = (schema.ty, known.json_type())
        && ty.as_str() != known
    {
        return None;
    }
    let mut count = 0;
    for (name, field) in &schema.properties {
        // The reference only links to a known type, which would hide the rules that the author
        // added.
        if !field.rules.is_empty() {
            return None;
        }
        count += 1 + shared_fields(field, known.field(name)?)?;
    }
    if let Some(items) = &schema.items {
        count += shared_fields(items, known.items()?)?;
    }
    Some(count)
}
