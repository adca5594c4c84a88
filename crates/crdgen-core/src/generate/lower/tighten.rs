//! The intersection of two schemas: a field's keywords on its type's, or two flattened structs.

use std::collections::btree_map::Entry;

use crdgen_engine::model::{Origin, Type};

use super::draft::{Draft, Edit};
use crate::generate::stated::Stated;

pub(super) trait Tighten {
    /// Narrows this schema by `other`. Where only one value can stay, as for a description, the
    /// value of `other` stays.
    fn tighten(&mut self, other: Self);
}

impl Tighten for Draft {
    fn tighten(&mut self, mut other: Draft) {
        if !(self.is(Type::Integer) && other.is(Type::Number)) {
            self.ty = other.ty.or(self.ty);
        }
        tighten_bounds(self, &other);
        tighten_members(self, &mut other);
        tighten_values(self, &mut other);

        self.default = other.default.or(self.default.take());
        self.description = other.description.or(self.description.take());
        self.example = other.example.or(self.example.take());
        self.external_docs = other.external_docs.or(self.external_docs.take());
        self.format = other.format.or(self.format.take());
        self.title = other.title.or(self.title.take());
        self.map_type = other.map_type.or(self.map_type);
        if other.list_type.is_some() || !other.list_map_keys.is_empty() {
            (self.list_type, self.list_map_keys) = (other.list_type, other.list_map_keys);
        }
        self.nullable |= other.nullable;
        self.embedded_resource |= other.embedded_resource;
        self.int_or_string |= other.int_or_string;
        self.preserve_unknown_fields |= other.preserve_unknown_fields;

        self.all_of.extend(other.all_of);
        self.require_any(other.any_of);
        self.require_one(other.one_of);
        if let Some(not) = other.not.filter(|not| self.not.as_ref() != Some(not)) {
            self.forbid(*not);
        }
        extend_new(&mut self.rules, other.rules);
        extend_new(&mut self.notes, other.notes);
        absorb(&mut self.origin, other.origin);
    }
}

fn tighten_bounds(schema: &mut Draft, other: &Draft) {
    let lower = |a: Option<i64>, b: Option<i64>| a.into_iter().chain(b).min();
    schema.max_items = lower(schema.max_items, other.max_items);
    schema.max_length = lower(schema.max_length, other.max_length);
    schema.max_properties = lower(schema.max_properties, other.max_properties);
    schema.min_items = schema.min_items.max(other.min_items);
    schema.min_length = schema.min_length.max(other.min_length);
    schema.min_properties = schema.min_properties.max(other.min_properties);
    if (other.minimum, other.exclusive_minimum) > (schema.minimum, schema.exclusive_minimum) {
        (schema.minimum, schema.exclusive_minimum) = (other.minimum, other.exclusive_minimum);
    }
    let ceiling = |node: &Draft| (node.maximum.map(|most| -most), node.exclusive_maximum);
    if ceiling(other) > ceiling(schema) {
        (schema.maximum, schema.exclusive_maximum) = (other.maximum, other.exclusive_maximum);
    }
}

fn tighten_members(schema: &mut Draft, other: &mut Draft) {
    if schema.properties.is_empty() {
        std::mem::swap(&mut schema.properties, &mut other.properties);
    }
    for (name, field) in std::mem::take(&mut other.properties) {
        match schema.properties.entry(name) {
            Entry::Occupied(mut own) => own.get_mut().tighten(field),
            Entry::Vacant(free) => drop(free.insert(field)),
        }
    }
    schema.required.append(&mut other.required);
    schema.required.sort_unstable();
    schema.required.dedup();
    match (&mut schema.items, other.items.take()) {
        (Some(own), Some(items)) => own.tighten(*items),
        (own, items) => *own = own.take().or(items),
    }
    match (schema.values_mut(), other.values_mut()) {
        (Some(own), Some(values)) => own.tighten(std::mem::take(values)),
        (None, Some(_)) => schema.additional_properties = other.additional_properties.take(),
        (_, None) => {}
    }
}

/// Merges `enum`, `pattern` and `multipleOf`. A node can hold each only once, so a second value
/// goes into `allOf`.
fn tighten_values(schema: &mut Draft, other: &mut Draft) {
    let mut second = Draft::default();
    let mut values = std::mem::take(&mut other.enum_values);
    if values
        .iter()
        .any(|value| schema.enum_values.contains(value))
    {
        values.retain(|value| schema.enum_values.contains(value));
        schema.enum_values = values;
        schema
            .origin
            .variants
            .retain(|variant| schema.enum_values.contains(&variant.value));
    } else if schema.enum_values.is_empty() {
        schema.enum_values = values;
    } else {
        second.enum_values = values;
    }
    second.pattern = keep_first(&mut schema.pattern, other.pattern.take());
    second.multiple_of = keep_first(&mut schema.multiple_of, other.multiple_of);
    if !second.enum_values.is_empty() || second.pattern.is_some() || second.multiple_of.is_some() {
        extend_new(&mut schema.all_of, vec![second]);
    }
}

fn absorb(own: &mut Origin, other: Origin) {
    if own.type_name.is_none() {
        (own.type_name, own.type_doc) = (other.type_name, other.type_doc);
    }
    own.recursive |= other.recursive;
    if let Some(stated) = other.attachment.get::<Stated>() {
        own.attachment.get_mut::<Stated>().extend(stated);
    }
    extend_new(&mut own.variants, other.variants);
    extend_new(&mut own.allowed, other.allowed);
}

/// Stores `other` in `own` if that is empty. Gives `other` back if `own` holds a different value.
fn keep_first<T: PartialEq>(own: &mut Option<T>, other: Option<T>) -> Option<T> {
    if own.is_none() {
        *own = other;
        return None;
    }
    other.filter(|other| own.as_ref() != Some(other))
}

pub(super) fn extend_new<T: PartialEq>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
