//! The edits that the search for a sample value can try, such as setting or removing a field.

use std::collections::HashMap;
use std::ptr;
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::build::Builder;
use super::shape::{anything, count, member, takes_any_key};
use super::{Hints, scalars};
use crate::model::{Path, Schema, Step, Type};

/// How many values are tried for a node, and in how many items of a list or a map.
const CHOICES: usize = 40;
const ITEMS: usize = 3;

/// Puts a value at a path, or removes what is there. An index past a list's end appends.
pub(super) struct Edit {
    pub path: Path,
    pub value: Option<Rc<Value>>,
}

impl Edit {
    pub(super) fn apply(&self, root: &Value) -> Value {
        let value = self.value.as_deref().cloned();
        let Some((last, above)) = self.path.steps().split_last() else {
            return value.unwrap_or_default();
        };
        let mut root = root.clone();
        let parent = above.iter().try_fold(&mut root, |value, step| match step {
            Step::Field(name) => value.get_mut(name),
            Step::Index(index) => value.get_mut(index),
            _ => None,
        });
        match (parent, last, value) {
            (Some(Value::Object(members)), Step::Field(name), value) => {
                match value {
                    Some(value) => members.insert(name.clone(), value),
                    None => members.remove(name),
                };
            }
            (Some(Value::Array(items)), &Step::Index(index), value) => {
                items.splice(index.min(items.len())..(index + 1).min(items.len()), value);
            }
            _ => {}
        }
        root
    }
}

/// Lists edits, and remembers each node's choices for the length of a search.
pub(super) struct Editor<'b, 's> {
    builder: &'b Builder<'s>,
    hints: &'b Hints,
    choices: HashMap<*const Schema, Vec<Rc<Value>>>,
    edits: Vec<Edit>,
}

impl<'b, 's> Editor<'b, 's> {
    pub(super) fn new(builder: &'b Builder<'s>, hints: &'b Hints) -> Self {
        Self {
            builder,
            hints,
            choices: HashMap::new(),
            edits: Vec::new(),
        }
    }

    pub(super) fn edits(&mut self, schema: &'s Schema, name: &str, value: &Value) -> Vec<Edit> {
        self.visit(schema, name, Some(value), &Path::root());
        self.builder.allowance.affords(self.edits.len());
        std::mem::take(&mut self.edits)
    }

    fn put(&mut self, path: Path, value: Option<Value>) {
        let value = value.map(Rc::new);
        self.edits.push(Edit { path, value });
    }

    fn visit(&mut self, schema: &'s Schema, name: &str, value: Option<&Value>, at: &Path) {
        if !self
            .builder
            .allowance
            .affords(1 + schema.properties.len() / 8)
        {
            return;
        }
        match value {
            Some(Value::Object(members)) => self.object(schema, members, at),
            Some(Value::Array(items)) => self.list(schema, name, items, at),
            _ => {}
        }
        if !self.choices.contains_key(&ptr::from_ref(schema)) {
            let choices = self.choices(schema, name, at.steps().is_empty());
            let choices = choices.into_iter().map(Rc::new).collect();
            self.choices.insert(ptr::from_ref(schema), choices);
        }
        let choices = self
            .choices
            .get(&ptr::from_ref(schema))
            .into_iter()
            .flatten();
        self.edits.extend(
            choices
                .filter(|choice| Some(&***choice) != value)
                .map(|choice| Edit {
                    path: at.clone(),
                    value: Some(Rc::clone(choice)),
                }),
        );
    }

    fn object(&mut self, schema: &'s Schema, members: &Map<String, Value>, at: &Path) {
        let hints = self.hints;
        let all = hints.all_fields && at.steps().is_empty();
        for (name, field) in &schema.properties {
            if all || hints.fields.contains(name) {
                self.member(schema, field, name, members.get(name), at);
            }
        }
        let mut keys: Vec<_> = (members.keys())
            .filter(|key| !schema.properties.contains_key(*key))
            .collect();
        keys.sort_by_key(|key| (!hints.fields.contains(*key), *key));
        for key in keys.into_iter().take(ITEMS) {
            self.member(schema, member(schema, key), key, members.get(key), at);
        }
        if !takes_any_key(schema) {
            return;
        }
        let value = schema
            .values()
            .map_or(json!("example"), |of| self.builder.value(of, ""));
        let named = hints
            .strings
            .iter()
            .chain(&hints.fields)
            .map(String::as_str);
        let mut keys: Vec<_> = named
            .chain(["key", "Other key!"])
            .map(str::to_owned)
            .collect();
        let long = hints.sizes.iter().filter(|&&size| size < 1024);
        keys.extend(long.map(|size| "a".repeat(size + 1)));
        for key in keys {
            if !members.contains_key(&key) && !schema.properties.contains_key(&key) {
                self.put(at.field(&key), Some(value.clone()));
            }
        }
    }

    fn member(
        &mut self,
        parent: &Schema,
        schema: &'s Schema,
        name: &str,
        value: Option<&Value>,
        at: &Path,
    ) {
        if value.is_some() && (!parent.index().requires(name) || schema.default.is_some()) {
            self.put(at.field(name), None);
        }
        self.visit(schema, name, value, &at.field(name));
    }

    fn list(&mut self, schema: &'s Schema, name: &str, items: &[Value], at: &Path) {
        let item_schema = schema.items.as_deref().unwrap_or(anything());
        for (index, item) in items.iter().enumerate().take(ITEMS) {
            self.put(at.index(index), None);
            self.visit(item_schema, name, Some(item), &at.index(index));
        }
        if items.len() <= ITEMS.max(count(schema.min_items)) {
            let fresh = self.builder.items(schema, name, items.len() + 1).pop();
            for item in items.last().cloned().into_iter().chain(fresh) {
                self.put(at.index(items.len()), Some(item));
            }
        }
    }

    /// The whole values to try for a node.
    fn choices(&self, schema: &'s Schema, name: &str, is_top: bool) -> Vec<Value> {
        let (builder, hints) = (self.builder, self.hints);
        let limit = if is_top { CHOICES * 10 } else { CHOICES };
        let mut choices: Vec<_> = scalars(
            schema,
            name,
            hints,
            self.builder.targets,
            &self.builder.allowance,
        )
        .take(limit)
        .collect();
        let sizes = |least: Option<i64>, most: Option<i64>| {
            let allowed = count(least)..=count(most.or(Some(i64::MAX)));
            (hints.sizes.iter())
                .flat_map(|&size| [size.saturating_add(1), size.saturating_sub(1), size])
                .filter(move |size| allowed.contains(size) && (is_top || *size <= CHOICES * 2))
                .take(ITEMS * 3)
        };
        match schema.ty {
            Some(Type::Object) => {
                // The top's plain value is where the search started.
                if !is_top {
                    choices.extend([builder.value(schema, name), self.filled(schema, name)]);
                }
                let sizes = sizes(schema.min_properties, schema.max_properties);
                let is_counted = takes_any_key(schema) || hints.all_fields;
                if is_counted {
                    choices.extend(sizes.map(|n| builder.object(schema, n)));
                }
            }
            Some(Type::Array) => {
                choices.extend([
                    builder.value(schema, name),
                    self.filled(schema, name),
                    json!([]),
                ]);
                let sizes = sizes(schema.min_items, schema.max_items);
                choices.extend(sizes.map(|size| builder.list(schema, name, size)));
            }
            None if !schema.int_or_string => {
                choices.extend([json!({}), json!({"key": "example"}), json!(["example"])]);
            }
            _ => {}
        }
        choices.extend(
            schema
                .enum_values
                .iter()
                .filter(|c| c.is_object() || c.is_array())
                .cloned(),
        );
        choices.extend(schema.nullable.then_some(Value::Null));
        choices.dedup();
        choices
    }

    /// Builds the plain value with every field that the hints name, so one edit reaches deep fields.
    fn filled(&self, schema: &'s Schema, name: &str) -> Value {
        let mut value = self.builder.value(schema, name);
        match (&mut value, schema.items.as_deref()) {
            (Value::Object(members), _) => {
                let fields = schema.properties.iter();
                for (name, field) in fields.filter(|(name, _)| self.hints.fields.contains(*name)) {
                    members.insert(name.clone(), self.filled(field, name));
                }
            }
            (Value::Array(items), Some(item_schema)) => {
                if let Some(first) = items.first_mut() {
                    *first = self.filled(item_schema, name);
                }
            }
            _ => {}
        }
        value
    }
}
