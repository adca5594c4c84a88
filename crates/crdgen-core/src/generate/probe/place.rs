//! A place in the probe's object, and in the schema.

use crdgen_engine::model::{Path, Schema, Step};
use serde_json::Value;

#[derive(Clone)]
pub(super) struct Place<'s> {
    pub schema: &'s Schema,
    /// The path in the object, such as `.ports[0].name`.
    pub in_object: Path,
    /// The path in the schema, such as `.ports[].name`.
    pub in_schema: Path,
}

impl<'s> Place<'s> {
    pub(super) fn root(schema: &'s Schema) -> Self {
        Self {
            schema,
            in_object: Path::root(),
            in_schema: Path::root(),
        }
    }

    /// The member or item at `step`, if the schema describes it.
    pub(super) fn child(&self, step: Step) -> Option<Self> {
        let in_schema = match &step {
            Step::Field(name) if self.schema.properties.contains_key(name) => step.clone(),
            Step::Field(_) => Step::Values,
            _ => Step::Items,
        };
        Some(Self {
            schema: self.schema.child(&step)?,
            in_object: self.in_object.with(step),
            in_schema: self.in_schema.with(in_schema),
        })
    }

    pub(super) fn field(&self, name: &str) -> Option<Self> {
        self.child(Step::Field(name.to_owned()))
    }

    /// The place of `path`, which is at or below this one, as far as the schema goes.
    pub(super) fn towards(&self, path: &Path) -> Self {
        let mut place = self.clone();
        for step in path.steps().iter().skip(self.in_object.steps().len()) {
            match place.child(step.clone()) {
                Some(child) => place = child,
                None => break,
            }
        }
        place
    }

    /// The places of the parts of `value`, which stands here.
    pub(super) fn parts<'v>(&self, value: &'v Value) -> Vec<(Self, &'v Value)> {
        let members = value.as_object().into_iter().flatten();
        let members = members.map(|(name, member)| (Step::Field(name.clone()), member));
        let items = value.as_array().into_iter().flatten().enumerate();
        let parts = members.chain(items.map(|(index, item)| (Step::Index(index), item)));
        parts
            .filter_map(|(step, part)| Some((self.child(step)?, part)))
            .collect()
    }

    /// The name of the innermost field.
    pub(super) fn name(&self) -> &str {
        let name = self
            .in_schema
            .steps()
            .iter()
            .rev()
            .find_map(|step| match step {
                Step::Field(name) => Some(name.as_str()),
                _ => None,
            });
        name.unwrap_or_default()
    }

    /// Whether the server owns this field of a resource.
    pub(super) fn is_resource_field(&self, name: &str) -> bool {
        (self.in_object.steps().is_empty() || self.schema.embedded_resource)
            && matches!(name, "apiVersion" | "kind" | "metadata")
    }

    /// Whether the value here is one of several variants.
    pub(super) fn has_branches(&self) -> bool {
        self.schema.children().any(|(edge, _)| edge.is_junctor())
    }
}

pub(crate) fn value_at<'v>(value: &'v Value, path: &Path) -> Option<&'v Value> {
    path.steps()
        .iter()
        .try_fold(value, |value, step| match step {
            Step::Field(name) => value.get(name),
            Step::Index(index) => value.get(index),
            _ => None,
        })
}

/// Puts `new` at `path`, or removes the member there, and gives what was there.
pub(super) fn replace(root: &mut Value, path: &Path, new: Option<Value>) -> Option<Value> {
    let Some((last, above)) = path.steps().split_last() else {
        return Some(std::mem::replace(root, new.unwrap_or_default()));
    };
    let parent = above.iter().try_fold(root, |value, step| match step {
        Step::Field(name) => value.get_mut(name),
        Step::Index(index) => value.get_mut(index),
        _ => None,
    })?;
    match (parent, last, new) {
        (Value::Object(members), Step::Field(name), Some(new)) => members.insert(name.clone(), new),
        (Value::Object(members), Step::Field(name), None) => members.remove(name),
        (Value::Array(items), Step::Index(index), Some(new)) => {
            Some(std::mem::replace(items.get_mut(*index)?, new))
        }
        _ => None,
    }
}
