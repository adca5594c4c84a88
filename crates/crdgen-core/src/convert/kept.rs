//! The values that a version cannot hold.
//!
//! An object is converted and then converted back by the steps alone. Wherever the result differs
//! from the original, both values are kept. When the object really comes back, the original value
//! returns if the steps still compute the same value there. Otherwise a user has edited the field.
//!
//! Stored objects hold a [`Kept`] as JSON, so its format cannot change.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::field_path::Segment;
use super::json::{canonical, fingerprint, same};
use super::step::{Action, Side, Step};

/// What is kept for one place in an object, and for the places inside it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Kept {
    /// The original value. `None` stands for a field that was left out.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    value: Option<Value>,
    /// What the steps gave in its place.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    computed: Option<Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    fields: BTreeMap<String, Kept>,
    /// By the names from [`Scope::item_names`].
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    items: BTreeMap<String, Kept>,
}

/// Reads null as a value, where serde would take it for a missing field.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// The steps whose paths go through one place in an object, each with the rest of its path.
pub(super) struct Scope<'s>(Vec<(&'s Step, &'s [Segment])>);

impl<'s> Scope<'s> {
    pub(super) fn root(steps: &'s [Step], side: Side) -> Self {
        let paths = (steps.iter()).filter_map(|step| Some((step, step.path(side)?)));
        Self(paths.collect())
    }

    fn enter(&self, matches: impl Fn(&Segment) -> bool) -> Self {
        let inside = self.0.iter().filter_map(|&(step, path)| {
            let (first, rest) = path.split_first()?;
            matches(first).then_some((step, rest))
        });
        Self(inside.collect())
    }

    fn member(&self, name: &str) -> Self {
        self.enter(|segment| match segment {
            Segment::Field(field) => field == name,
            other => *other == Segment::Values,
        })
    }

    fn item(&self) -> Self {
        self.enter(|segment| matches!(segment, Segment::Items(_)))
    }

    /// A function's result is kept whole, since a mix of its old and new parts may mean nothing.
    fn is_computed(&self) -> bool {
        (self.0.iter())
            .any(|(step, rest)| rest.is_empty() && matches!(step.action, Action::Map { .. }))
    }

    fn has_steps_inside(&self) -> bool {
        self.0.iter().any(|(_, rest)| !rest.is_empty())
    }

    /// Names each item by its keys, or by all of its content if no step gives the list keys.
    /// Items that would have the same name are numbered.
    fn item_names(&self, items: &[Value]) -> Vec<String> {
        let keys = self.0.iter().find_map(|(_, rest)| match rest.first() {
            Some(Segment::Items(keys)) if !keys.is_empty() => Some(keys),
            _ => None,
        });
        let mut counts = HashMap::new();
        let name = |item: &Value| {
            let name = match keys {
                Some(keys) => {
                    Vec::from_iter(keys.iter().map(|key| canonical(&item[key]))).join(",")
                }
                None => fingerprint(item),
            };
            let count = counts.entry(name.clone()).or_insert(0);
            *count += 1;
            match *count {
                1 => name,
                count => format!("{name}#{count}"),
            }
        };
        items.iter().map(name).collect()
    }
}

impl Kept {
    /// What it takes to make `original` of `computed`, or `None` if they are the same.
    pub(super) fn between(
        computed: Option<&Value>,
        original: Option<&Value>,
        scope: &Scope,
    ) -> Option<Self> {
        if same(computed, original) {
            return None;
        }
        let mut kept = Self::default();
        let is_divisible = scope.has_steps_inside() && !scope.is_computed();
        match (computed, original) {
            (Some(Value::Object(computed)), Some(Value::Object(original))) if is_divisible => {
                kept.fields = Self::fields_between(computed, original, scope);
            }
            // The fields are kept one by one, so that they return even if an edit makes the object.
            (None, Some(Value::Object(original))) if is_divisible => {
                kept.value = Some(Value::Object(Map::new()));
                kept.fields = Self::fields_between(&Map::new(), original, scope);
            }
            (Some(Value::Array(computed)), Some(Value::Array(original)))
                if is_divisible && computed.len() == original.len() =>
            {
                let (names, inside) = (scope.item_names(computed), scope.item());
                for (name, (computed, original)) in
                    names.into_iter().zip(computed.iter().zip(original))
                {
                    let item = Self::between(Some(computed), Some(original), &inside);
                    kept.items.extend(item.map(|item| (name, item)));
                }
            }
            _ => (kept.computed, kept.value) = (computed.cloned(), original.cloned()),
        }
        Some(kept)
    }

    fn fields_between(
        computed: &Map<String, Value>,
        original: &Map<String, Value>,
        scope: &Scope,
    ) -> BTreeMap<String, Self> {
        let field = |name: &String| {
            let kept = Self::between(computed.get(name), original.get(name), &scope.member(name))?;
            Some((name.clone(), kept))
        };
        let names = BTreeSet::from_iter(computed.keys().chain(original.keys()));
        names.into_iter().filter_map(field).collect()
    }

    /// Puts the kept values back into what the steps have computed. A value whose object or list item
    /// has been removed is dropped.
    pub(super) fn restore(mut self, mut current: Option<Value>, scope: &Scope) -> Option<Value> {
        let replaces = self.value.is_some() || self.computed.is_some();
        if replaces && same(current.as_ref(), self.computed.as_ref()) {
            current = self.value;
        }
        match &mut current {
            Some(Value::Object(members)) => {
                for (name, kept) in self.fields {
                    let restored = kept.restore(members.remove(&name), &scope.member(&name));
                    members.extend(restored.map(|value| (name, value)));
                }
            }
            Some(Value::Array(items)) if !self.items.is_empty() => {
                let (names, inside) = (scope.item_names(items), scope.item());
                for (name, item) in names.iter().zip(items) {
                    if let Some(kept) = self.items.remove(name) {
                        *item = kept.restore(Some(item.take()), &inside).unwrap_or_default();
                    }
                }
            }
            _ => {}
        }
        current
    }
}
