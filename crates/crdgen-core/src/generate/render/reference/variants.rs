//! Finds the variants of an enum, whose schema has the fields of all the variants side by side.

use crdgen_engine::model::{Rule, Schema};
use serde_json::Value;

use crate::generate::checks::only_null;
use crate::generate::stated::HasStated;

pub(super) struct Variant<'c> {
    /// The field that chooses this variant, and the value that it has here.
    pub tag: Option<(&'c str, &'c str)>,
    pub description: &'c str,
    /// The fields that the variant may have, apart from the tag.
    pub fields: Vec<&'c str>,
    branch: &'c Schema,
}

impl Variant<'_> {
    pub(super) fn requires(&self, field: &str) -> bool {
        let by_rule = self.branch.stated().variant.iter();
        self.branch.requires(field)
            || by_rule
                .flat_map(|variant| &variant.required_by_rule)
                .any(|name| name == field)
    }
}

/// Empty unless the node is an enum whose variants differ in their fields.
pub(super) fn variants(schema: &Schema) -> Vec<Variant<'_>> {
    let branches = if schema.one_of.is_empty() {
        &schema.any_of
    } else {
        &schema.one_of
    };
    let all = Vec::from_iter(branches.iter().map(|branch| variant(schema, branch)));
    let lacks_a_field = |variant: &Variant| {
        variant.fields.len() + usize::from(variant.tag.is_some()) < schema.properties.len()
    };
    // If each variant is one field, the plain table of fields already has a row for each variant.
    let is_one_field = |variant: &Variant| variant.tag.is_none() && variant.fields.len() <= 1;
    if all.iter().any(lacks_a_field) && !all.iter().all(is_one_field) {
        all
    } else {
        Vec::new()
    }
}

fn variant<'c>(schema: &'c Schema, branch: &'c Schema) -> Variant<'c> {
    let tag = branch
        .properties
        .iter()
        .find_map(|(name, field)| match &field.enum_values[..] {
            [Value::String(value)] if schema.requires(name) => {
                Some((name.as_str(), value.as_str()))
            }
            _ => None,
        });
    let from_rust = branch.stated().variant.as_deref();
    let of_any_variant = |name: &String| {
        let branches = schema.one_of.iter().chain(&schema.any_of);
        let mut all = branches.filter_map(|branch| branch.stated().variant.as_deref());
        all.any(|variant| variant.own_fields.contains(name))
    };
    let is_own = |name: &&String| {
        let is_foreign =
            from_rust.is_some_and(|own| !own.own_fields.contains(name)) && of_any_variant(name);
        !is_foreign
            && branch.properties.get(*name) != Some(&only_null())
            && tag.is_none_or(|(field, _)| field != *name)
    };
    let mut documented = schema.origin.variants.iter();
    let documented = documented.find(|one| tag.is_some_and(|(_, value)| one.value == value));
    Variant {
        tag,
        description: documented.map_or("", |one| &one.doc),
        fields: schema
            .properties
            .keys()
            .filter(is_own)
            .map(String::as_str)
            .collect(),
        branch,
    }
}

/// Whether crdgen wrote the rule to say which fields a variant needs or cannot have.
pub(super) fn is_about_fields(rule: &Rule, schema: &Schema) -> bool {
    let variants = schema
        .one_of
        .iter()
        .filter_map(|branch| branch.stated().variant.as_deref());
    let mut fields =
        variants.flat_map(|one| one.required_by_rule.iter().chain(&one.refused_by_rule));
    rule.reason.is_some()
        && fields.any(|name| {
            rule.field_path
                .as_deref()
                .and_then(|path| path.strip_prefix('.'))
                == Some(name)
        })
}
