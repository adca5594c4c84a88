//! The intersection of two schemas: a field's keywords on its type's, or two flattened structs.

use std::collections::btree_map::Entry;

use crate::model::{Origin, Schema, Type};

impl Schema {
    /// Narrows this schema by `other`. Where one must win, as for a description, `other` does.
    pub(super) fn tighten(&mut self, mut other: Schema) {
        if !(self.is(Type::Integer) && other.is(Type::Number)) {
            self.ty = other.ty.or(self.ty);
        }
        self.tighten_bounds(&other);
        self.tighten_members(&mut other);
        self.tighten_values(&mut other);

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
        self.origin.absorb(other.origin);
    }

    fn tighten_bounds(&mut self, other: &Schema) {
        let lower = |a: Option<i64>, b: Option<i64>| a.into_iter().chain(b).min();
        self.max_items = lower(self.max_items, other.max_items);
        self.max_length = lower(self.max_length, other.max_length);
        self.max_properties = lower(self.max_properties, other.max_properties);
        self.min_items = self.min_items.max(other.min_items);
        self.min_length = self.min_length.max(other.min_length);
        self.min_properties = self.min_properties.max(other.min_properties);
        if (other.minimum, other.exclusive_minimum) > (self.minimum, self.exclusive_minimum) {
            (self.minimum, self.exclusive_minimum) = (other.minimum, other.exclusive_minimum);
        }
        let ceiling =
            |schema: &Schema| (schema.maximum.map(|most| -most), schema.exclusive_maximum);
        if ceiling(other) > ceiling(self) {
            (self.maximum, self.exclusive_maximum) = (other.maximum, other.exclusive_maximum);
        }
    }

    fn tighten_members(&mut self, other: &mut Schema) {
        if self.properties.is_empty() {
            std::mem::swap(&mut self.properties, &mut other.properties);
        }
        for (name, field) in std::mem::take(&mut other.properties) {
            match self.properties.entry(name) {
                Entry::Occupied(mut own) => own.get_mut().tighten(field),
                Entry::Vacant(free) => drop(free.insert(field)),
            }
        }
        self.required.append(&mut other.required);
        self.required.sort_unstable();
        self.required.dedup();
        match (&mut self.items, other.items.take()) {
            (Some(own), Some(items)) => own.tighten(*items),
            (own, items) => *own = own.take().or(items),
        }
        match (self.values_mut(), other.values_mut()) {
            (Some(own), Some(values)) => own.tighten(std::mem::take(values)),
            (None, Some(_)) => self.additional_properties = other.additional_properties.take(),
            (_, None) => {}
        }
    }

    /// Keywords that a node can hold only once. A second one goes into `allOf`.
    fn tighten_values(&mut self, other: &mut Schema) {
        let mut second = Schema::default();
        let mut values = std::mem::take(&mut other.enum_values);
        if values.iter().any(|value| self.enum_values.contains(value)) {
            values.retain(|value| self.enum_values.contains(value));
            self.enum_values = values;
            self.origin
                .variants
                .retain(|variant| self.enum_values.contains(&variant.value));
        } else if self.enum_values.is_empty() {
            self.enum_values = values;
        } else {
            second.enum_values = values;
        }
        second.pattern = keep_first(&mut self.pattern, other.pattern.take());
        second.multiple_of = keep_first(&mut self.multiple_of, other.multiple_of);
        if !second.enum_values.is_empty()
            || second.pattern.is_some()
            || second.multiple_of.is_some()
        {
            extend_new(&mut self.all_of, vec![second]);
        }
    }
}

impl Origin {
    pub(super) fn absorb(&mut self, other: Origin) {
        if self.type_name.is_none() {
            (self.type_name, self.type_doc) = (other.type_name, other.type_doc);
        }
        self.recursive |= other.recursive;
        extend_new(&mut self.variants, other.variants);
        extend_new(&mut self.allowed, other.allowed);
        extend_new(&mut self.notes, other.notes);
    }
}

/// Gives `other` back if `own` is taken by something else.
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
