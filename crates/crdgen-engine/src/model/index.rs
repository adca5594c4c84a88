//! Lookups in a node that cost the same however wide it is.

use std::sync::OnceLock;

use serde_json::Value;

use super::schema::{SchemaOf, Tables};

/// A list of at most this length is searched without a table.
const SHORT: usize = 32;

/// Answers questions about a node in constant time. [`SchemaOf::index`] makes it.
pub struct Index<'s, N>(&'s SchemaOf<N>);

impl<N> SchemaOf<N> {
    /// The tables of the index are built on first use, so the node must not change afterwards.
    pub fn index(&self) -> Index<'_, N> {
        Index(self)
    }
}

impl<'s, N> Index<'s, N> {
    /// Whether `required` lists the field.
    pub fn requires(&self, name: &str) -> bool {
        match self.0.required.len() {
            ..=SHORT => self.0.required.iter().any(|required| required == name),
            _ => self.tables().required.contains(name),
        }
    }

    pub(crate) fn has_case(&self, value: &Value) -> bool {
        match self.0.enum_values.len() {
            ..=SHORT => self.0.enum_values.contains(value),
            _ => self.tables().cases.contains(value),
        }
    }

    pub(crate) fn defaulted_fields(self) -> impl Iterator<Item = (&'s String, &'s SchemaOf<N>)> {
        let names = self.tables().defaulted.iter();
        names.filter_map(move |name| self.0.properties.get_key_value(name))
    }

    /// About how many values the defaults add to an object that has none of these fields.
    pub(crate) fn filled_values(&self) -> usize {
        self.tables().filled_values
    }

    /// Whether the node, or any node inside it, has a CEL rule.
    pub(crate) fn holds_rules(&self) -> bool
    where
        N: Default,
    {
        let mut children = self.0.children().map(|(_, child)| child.index()).peekable();
        let is_leaf = children.peek().is_none();
        let has_rules_below = || children.any(|child| child.holds_rules());
        !self.0.rules.is_empty()
            || !is_leaf && *self.tables().has_rules_below.get_or_init(has_rules_below)
    }

    fn tables(&self) -> &'s Tables {
        fn if_long<T: Clone>(list: &[T]) -> impl Iterator<Item = T> {
            if list.len() > SHORT { list } else { &[] }.iter().cloned()
        }
        let schema = self.0;
        schema.tables.get(|| {
            let defaulted = (schema.properties.iter()).filter(|(_, field)| field.default.is_some());
            let filled = |(_, field): (_, &SchemaOf<N>)| {
                field.default.as_ref().map_or(0, count_values) + field.index().filled_values()
            };
            Box::new(Tables {
                filled_values: defaulted.clone().map(filled).sum(),
                defaulted: defaulted.map(|(name, _)| name.clone()).collect(),
                has_rules_below: OnceLock::new(),
                required: if_long(&schema.required).collect(),
                cases: if_long(&schema.enum_values).collect(),
            })
        })
    }
}

fn count_values(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count_values).sum(),
        Value::Object(members) => members.values().map(count_values).sum(),
        _ => 0,
    }
}
