//! The old value that a new one is matched with in an update. Transition rules read it, and an
//! error in a value that has not changed is excused ("ratcheting").

use std::cell::OnceCell;
use std::collections::HashMap;

use serde_json::Value;

use super::lists;
use crate::model::{ListType, Schema};

pub(super) struct Previous<'a> {
    schema: &'a Schema,
    new: &'a Value,
    pub old: &'a Value,
    is_top: bool,
    unchanged: OnceCell<bool>,
    /// The items of a map list, by their keys.
    items: OnceCell<HashMap<String, &'a Value>>,
}

impl<'a> Previous<'a> {
    /// Pairs two whole objects. The pair never counts as unchanged, since no schema describes the
    /// metadata.
    pub(super) fn top(schema: &'a Schema, new: &'a Value, old: &'a Value) -> Self {
        Self {
            is_top: true,
            unchanged: OnceCell::from(false),
            ..Self::new(schema, new, old)
        }
    }

    fn new(schema: &'a Schema, new: &'a Value, old: &'a Value) -> Self {
        Self {
            schema,
            new,
            old,
            is_top: false,
            unchanged: OnceCell::new(),
            items: OnceCell::new(),
        }
    }

    pub(super) fn member(&self, name: &str) -> Option<Self> {
        let schema = self.schema.member(name)?;
        let member = Self::new(schema, self.new.get(name)?, self.old.get(name)?);
        // The server copies these fields from the new object to the old, so their equality must not
        // excuse an error.
        if self.is_top && matches!(name, "apiVersion" | "kind") {
            _ = member.unchanged.set(false);
        }
        Some(member)
    }

    /// Pairs a list item with the old item that has the same keys. Only a map list has such keys.
    pub(super) fn item(&self, index: usize) -> Option<Self> {
        if self.schema.list_type != Some(ListType::Map) {
            return None;
        }
        let key = |item| lists::full_key(item, &self.schema.list_map_keys);
        let items = self.items.get_or_init(|| {
            // The items are taken in reverse, so that the first of two equal keys wins.
            let old = self.old.as_array().into_iter().flatten().rev();
            old.filter_map(|item| Some((key(item)?, item))).collect()
        });
        let new = self.new.get(index)?;
        let old = items.get(&key(new)?)?;
        Some(Self::new(self.schema.items.as_deref()?, new, old))
    }

    /// Whether the new value equals the old, ignoring the order of a map list. A member that the
    /// schema does not describe counts as changed.
    pub(super) fn is_unchanged(&self) -> bool {
        let same = |child: Option<Self>| child.is_some_and(|child| child.is_unchanged());
        *self.unchanged.get_or_init(|| match (self.new, self.old) {
            (Value::Object(new), Value::Object(old)) => {
                new.len() == old.len() && new.keys().all(|name| same(self.member(name)))
            }
            (Value::Array(new), Value::Array(old))
                if self.schema.list_type == Some(ListType::Map) =>
            {
                new.len() == old.len() && (0..new.len()).all(|index| same(self.item(index)))
            }
            (new, old) => new == old,
        })
    }
}
