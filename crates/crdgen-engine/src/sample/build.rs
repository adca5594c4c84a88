//! The plainest value of a schema, and lists and maps of a given size.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ptr;

use serde_json::{Map, Value, json};

use super::conjuncts::split_rules;
use super::shape::{MAX_BYTES, anything, count, member, takes_any_key};
use super::{Allowance, Hints, random, scalars, weight};
use crate::Targets;
use crate::model::{Schema, Type};
use crate::validate::{Verdict, check_value, meets};

/// How many values all the searches of one builder may try.
const FUEL: usize = 20_000;

/// The steps of the allowance that choosing one member's value costs.
const STEPS_PER_MEMBER: usize = 12;

pub(super) struct Builder<'s> {
    pub targets: Targets,
    pub fuel: Cell<usize>,
    pub allowance: Allowance,
    /// Whether to meet a rule without changing a default, where that can be done.
    pub keeps_defaults: bool,
    /// The key is the schema's address. The stored reference keeps that address from being reused.
    built: RefCell<HashMap<*const Schema, (&'s Schema, Value)>>,
}

impl<'s> Builder<'s> {
    pub(super) fn new(targets: Targets) -> Self {
        Self {
            targets,
            fuel: Cell::new(FUEL),
            allowance: Allowance::unlimited(),
            keeps_defaults: false,
            built: RefCell::default(),
        }
    }

    /// The plainest value that `schema` accepts, or a near miss. `name` is its field's.
    pub(super) fn value(&self, schema: &'s Schema, name: &str) -> Value {
        if let Some((_, value)) = self.built.borrow().get(&ptr::from_ref(schema))
            && self.allowance.affords(weight(value))
        {
            return value.clone();
        }
        if !self.allowance.affords(1 + schema.rules.len()) {
            return Value::Null;
        }
        let value = match (schema.ty, schema.enum_values.first()) {
            (Some(Type::Object | Type::Array), Some(case)) => case.clone(),
            (Some(Type::Object), None) => self.object(schema, 0),
            (Some(Type::Array), None) => self.plain_list(schema, name),
            (None, None) if !schema.int_or_string && !needs_search(schema) => {
                self.object(schema, 0)
            }
            _ => (scalars(
                schema,
                name,
                &Hints::of(schema),
                self.targets,
                &self.allowance,
            )
            .next())
            .unwrap_or(json!("example")),
        };
        let remember = |value: Value| {
            self.built
                .borrow_mut()
                .insert(ptr::from_ref(schema), (schema, value.clone()));
            value
        };
        // The search may ask for this very value, and must not start another search.
        remember(self.repair(schema, name, remember(value)))
    }

    fn repair(&self, schema: &'s Schema, name: &str, value: Value) -> Value {
        if !needs_search(schema) {
            return value;
        }
        let cost = |value: &Value| faults(&check_value(schema, value, self.targets));
        let plausible = |value: &Value| cost(value) + changed_defaults(schema, value);
        if self.keeps_defaults
            && let Ok(value) = self.search(
                schema,
                name,
                value.clone(),
                &|| Hints::of(schema),
                &plausible,
            )
        {
            return value;
        }
        self.search(schema, name, value, &|| Hints::of(schema), &cost)
            .unwrap_or_else(|nearest| {
                let can_go_on = self.allowance.affords_copy(schema);
                let Some(split) = can_go_on.then(|| split_rules(schema)).flatten() else {
                    return nearest;
                };
                let cost =
                    |value: &Value| cost(value) + faults(&check_value(&split, value, self.targets));
                (self.search(schema, name, nearest, &|| Hints::of(schema), &cost))
                    .unwrap_or_else(|nearest| nearest)
            })
    }

    /// Builds an object with the required members, and adds optional members until it has `size`.
    pub(super) fn object(&self, schema: &'s Schema, size: usize) -> Value {
        let size = size.max(count(schema.min_properties));
        let mut members = Map::new();
        if !(self.allowance).affords(size.max(schema.required.len()) * STEPS_PER_MEMBER) {
            return Value::Object(members);
        }
        if schema.embedded_resource {
            for (name, usual) in [("apiVersion", "example.com/v1"), ("kind", "Example")] {
                let declared = member(schema, name);
                let value = Some(json!(usual)).filter(|usual| meets(declared, usual, self.targets));
                let value = value.unwrap_or_else(|| self.value(declared, name));
                members.insert(name.to_owned(), value);
            }
        }
        let required = schema.required.iter().map(|name| (name, true));
        let mut room = MAX_BYTES;
        for (name, is_required) in required.chain(schema.properties.keys().map(|n| (n, false))) {
            if room == 0 || !is_required && members.len() >= size {
                break;
            }
            let value =
                (members.entry(name)).or_insert_with(|| self.value(member(schema, name), name));
            room = room.saturating_sub(bytes(value));
        }
        if members.len() < size && takes_any_key(schema) {
            let value = schema
                .values()
                .map_or(json!("example"), |values| self.value(values, ""));
            let missing = (size - members.len()).min(MAX_BYTES / (bytes(&value) + 8));
            members.extend((1..=missing).map(|n| (format!("key{n}"), value.clone())));
        }
        Value::Object(members)
    }

    /// A list with one valid item makes a better example than an empty list.
    fn plain_list(&self, schema: &'s Schema, name: &str) -> Value {
        let least = count(schema.min_items);
        let list = self.list(schema, name, least.max(1));
        if least == 0 && !meets(schema, &list, self.targets) {
            return json!([]);
        }
        list
    }

    /// The shortest list that starts with `first`.
    pub(super) fn list_with(&self, schema: &'s Schema, name: &str, first: Option<Value>) -> Value {
        let size = count(schema.min_items).max(1);
        let is_first = |item: &Value| {
            first
                .as_ref()
                .is_some_and(|first| match schema.list_map_keys.as_slice() {
                    [] => item == first,
                    keys => keys.iter().all(|key| item.get(key) == first.get(key)),
                })
        };
        let mut others = if size > 1 {
            self.items(schema, name, size)
        } else {
            Vec::new()
        };
        if let Some(index) = others.iter().position(is_first) {
            others.remove(index);
        }
        first.into_iter().chain(others).take(size).collect()
    }

    pub(super) fn list(&self, schema: &'s Schema, name: &str, size: usize) -> Value {
        Value::Array(self.items(schema, name, size))
    }

    /// `size` items, which differ as far as their schema lets them.
    pub(super) fn items(&self, list: &'s Schema, name: &str, size: usize) -> Vec<Value> {
        if is_too_large(list) {
            return Vec::new();
        }
        let schema = list.items.as_deref().unwrap_or(anything());
        let first = self.value(schema, name);
        let size = size.min(MAX_BYTES / bytes(&first));
        if !self
            .allowance
            .affords(size * (STEPS_PER_MEMBER + weight(&first)))
        {
            return Vec::new();
        }
        let distinct = match &first {
            _ if size <= 1 => Vec::new(),
            Value::Object(_) => self.distinct_objects(schema, &list.list_map_keys, &first, size),
            Value::Array(_) => Vec::new(),
            _ => self.distinct_scalars(schema, name, &first, size),
        };
        if distinct.is_empty() {
            return vec![first; size];
        }
        distinct.iter().cycle().take(size).cloned().collect()
    }

    /// Varies every field that has values enough, since rules may want any of them unique.
    /// Failing that, counts through the fields' combinations.
    fn distinct_objects(
        &self,
        schema: &'s Schema,
        keys: &[String],
        first: &Value,
        size: usize,
    ) -> Vec<Value> {
        let is_scalar = |field: &Schema| !field.is(Type::Object) && !field.is(Type::Array);
        self.allowance.affords(schema.properties.len());
        let mut fields: Vec<_> = (schema.properties.iter())
            .filter(|(_, field)| is_scalar(field))
            .collect();
        match keys {
            [] if fields.iter().any(|(name, _)| schema.index().requires(name)) => {
                fields.retain(|(name, _)| schema.index().requires(name));
            }
            [] => fields.truncate(1),
            keys => fields.retain(|(name, _)| keys.contains(name) || schema.index().requires(name)),
        }
        let mut columns: Vec<_> = (fields.into_iter())
            .map(|(name, field)| {
                let first = first.get(name).cloned();
                let first = first.unwrap_or_else(|| self.value(field, name));
                (
                    name,
                    field,
                    self.distinct_scalars(field, name, &first, size),
                )
            })
            .collect();
        let is_key = |name: &String| keys.is_empty() || keys.contains(name);
        let is_open = |field: &Schema, values: &[Value]| {
            values.len() >= size && field.enum_values.is_empty() && !field.is(Type::Boolean)
        };
        let in_step =
            (columns.iter()).any(|(n, field, values)| is_key(n) && is_open(field, values));
        columns.retain(|(name, field, values)| {
            if in_step {
                is_open(field, values)
            } else {
                is_key(name)
            }
        });
        let item = |mut nth: usize| {
            let mut item = first.clone();
            for (name, _, values) in &columns {
                item[name.as_str()] = values[nth % values.len()].clone();
                nth /= if in_step { 1 } else { values.len() };
            }
            self.repair(schema, "", item)
        };
        (0..size).map(item).collect()
    }

    /// Lists up to `size` different scalars, starting with `first`.
    fn distinct_scalars(
        &self,
        schema: &Schema,
        name: &str,
        first: &Value,
        size: usize,
    ) -> Vec<Value> {
        let (targets, allowance) = (self.targets, &self.allowance);
        let step = schema.multiple_of.map_or(1, |step| (step as i64).max(1));
        let numbered = (1..=size as i64).map_while(|n| match first {
            Value::String(text) => Some(json!(format!("{text}{}", n + 1))),
            number => Some(json!(number.as_i64()?.checked_add(n.checked_mul(step)?)?)),
        });
        let mut rng = fastrand::Rng::with_seed(0);
        let random =
            (0..size * 4 + 32).map(|_| random::value(schema, &mut rng, targets, allowance));
        let hints = Hints::of(schema);
        let others = (numbered
            .chain(scalars(schema, name, &hints, targets, allowance))
            .chain(random))
        .filter(|value| !value.is_null() && check_value(schema, value, targets).is_accepted());
        let mut seen = HashSet::new();
        ([first.clone()].into_iter().chain(others))
            .filter(|value| seen.insert(value.to_string()))
            .take(size)
            .collect()
    }
}

/// How many of the object's members differ from their defaults.
fn changed_defaults(schema: &Schema, value: &Value) -> usize {
    let is_changed = |(name, field): &(&String, &Schema)| {
        value
            .get(name)
            .is_some_and(|own| Some(own) != field.default.as_ref())
    };
    schema.index().defaulted_fields().filter(is_changed).count()
}

/// Whether lists within lists need more items, all told, than an object has room for.
pub(super) fn is_too_large(schema: &Schema) -> bool {
    fn least_bytes(schema: &Schema) -> usize {
        let inside = match (&schema.items, count(schema.min_items)) {
            (Some(_), 0) => 0,
            (Some(items), least) => least_bytes(items).saturating_mul(least),
            (None, _) => (schema.required.iter())
                .map(|name| least_bytes(member(schema, name)))
                .fold(0, usize::saturating_add),
        };
        inside.saturating_add(bytes(&Value::Null))
    }
    count(schema.min_items) > 1 && least_bytes(schema) > MAX_BYTES
}

/// Whether the node has demands that building by its keywords does not meet.
pub(super) fn needs_search(schema: &Schema) -> bool {
    !schema.rules.is_empty() || schema.all_branches().next().is_some()
}

/// Roughly the length of a value as JSON.
pub(super) fn bytes(value: &Value) -> usize {
    4 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(bytes).sum(),
        Value::Object(members) => members.iter().map(|(k, v)| k.len() + bytes(v)).sum(),
        _ => 0,
    }
}

pub(super) fn faults(verdict: &Verdict) -> usize {
    verdict.errors().count() + verdict.pruned.len()
}
