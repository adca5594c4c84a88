//! Objects that hold something particular at a path.

use serde_json::{Value, json};

use super::{Hints, Sampler, child, faults};
use crate::model::{Path, Schema, Step, sorted};
use crate::validate::check_value;

/// Missing the wanted value weighs more than a few errors, so the search first meets it and then repairs.
const MISSED: usize = 3;
/// How many wanted values are tried in their surroundings.
const ATTEMPTS: usize = 3;

/// What must be true of the value at a path; `None` stands for a field that is left out.
type Holds<'w> = &'w dyn Fn(Option<&Value>) -> bool;

impl<'s> Sampler<'s> {
    /// Builds an accepted object that has `value` at `path`. For `None`, the object has the parent but
    /// not the field. If the path stands for every item or value, a single item or value is enough.
    pub fn holding(&self, path: &Path, value: Option<Value>) -> Option<Value> {
        let holds = |found: Option<&Value>| found == value.as_ref();
        self.surround(path, value.clone(), &Hints::default(), &holds)
    }

    /// An accepted object with a value at `path` that passes `test`. The search for that value
    /// tries the names and values in `hints`.
    pub(crate) fn satisfying(
        &self,
        path: &Path,
        hints: &Hints,
        test: &dyn Fn(&Value) -> bool,
    ) -> Option<Value> {
        let (schema, name) = self.node(path.steps());
        let mut tried = Vec::new();
        for _ in 0..ATTEMPTS {
            let cost = |value: &Value| {
                let is_met = !tried.contains(value) && test(value);
                self.faults_at(path.steps(), schema, value) + if is_met { 0 } else { MISSED }
            };
            let hints_here = || Hints::of(schema).after(hints);
            let start = self.start(path.steps());
            let value = (self.builder.search(schema, name, start, &hints_here, &cost)).ok()?;
            let holds = |found: Option<&Value>| found.is_some_and(test);
            if let Some(object) = self.surround(path, Some(value.clone()), hints, &holds) {
                return Some(object);
            }
            tried.push(value);
        }
        None
    }

    /// Lists a plain value for `path`, and then the values one edit away, whether or not they are
    /// valid.
    pub(crate) fn variations(&self, path: &Path, hints: &Hints) -> Vec<Value> {
        let (schema, name) = self.node(path.steps());
        if !self
            .allowance()
            .affords(schema.rules.len() + schema.required.len())
        {
            return Vec::new();
        }
        let hints = Hints::of(schema).after(hints);
        (self.builder).neighbours(schema, name, self.start(path.steps()), &hints)
    }

    /// `value`, which stands `depth` steps down `path`, with a null at the end of the path wherever
    /// that replaces nothing. The objects and items on the way are added if they are missing.
    pub(crate) fn with_null(&self, path: &Path, depth: usize, mut value: Value) -> Value {
        let steps = path.steps();
        let is_last = depth + 1 == steps.len();
        let missing = || {
            if is_last {
                Value::Null
            } else {
                self.start(&steps[..=depth])
            }
        };
        let parts: Vec<&mut Value> = match (steps.get(depth), &mut value) {
            (Some(Step::Field(name)), Value::Object(members)) => {
                vec![members.entry(name).or_insert_with(missing)]
            }
            (Some(Step::Values), Value::Object(members)) => {
                if is_last || members.is_empty() {
                    members.entry("extra").or_insert_with(missing);
                }
                members.values_mut().collect()
            }
            (Some(Step::Items), Value::Array(items)) => {
                if items.is_empty() {
                    items.push(missing());
                }
                items.iter_mut().collect()
            }
            _ => Vec::new(),
        };
        for part in parts {
            *part = self.with_null(path, depth + 1, part.take());
        }
        value
    }

    /// The schema at `steps`, and the name of the innermost field on the way.
    fn node<'p>(&self, steps: &'p [Step]) -> (&'s Schema, &'p str) {
        let name = steps.iter().rev().find_map(|step| match step {
            Step::Field(name) => Some(name.as_str()),
            _ => None,
        });
        let schema = steps.iter().fold(self.schema(), child);
        (schema, name.unwrap_or_default())
    }

    fn start(&self, steps: &[Step]) -> Value {
        let (schema, name) = self.node(steps);
        match steps {
            [] => self.bare(),
            [Step::Field(field)] if field == "metadata" => self.bare()["metadata"].take(),
            _ => self.builder.value(schema, name),
        }
    }

    fn faults_at(&self, steps: &[Step], schema: &Schema, value: &Value) -> usize {
        match steps {
            [] => self.faults(value),
            // Metadata has a shape of its own, which only the root's check knows.
            [Step::Field(field)] if field == "metadata" => {
                check_value(schema, value, self.builder.targets)
                    .errors()
                    .count()
            }
            _ => faults(&check_value(schema, value, self.builder.targets)),
        }
    }

    /// Builds the ancestors of a value, from its parent up to the root.
    fn surround(
        &self,
        path: &Path,
        mut value: Option<Value>,
        hints: &Hints,
        holds: Holds,
    ) -> Option<Value> {
        let mut ancestors =
            (0..path.steps().len()).map(|depth| self.node(&path.steps()[..depth]).0);
        if ancestors.any(super::build::is_too_large) {
            return None;
        }
        for depth in (0..path.steps().len()).rev() {
            let (above, below) = path.steps().split_at(depth);
            let (schema, name) = self.node(above);
            let mut parent = self.parent(above, below.first()?, value);
            if depth == 0 || has_own_demands(schema) {
                let cost = |value: &Value| {
                    let missed = if reaches(value, below, holds) {
                        0
                    } else {
                        MISSED
                    };
                    self.faults_at(above, schema, value) + missed
                };
                let hints_here = || Hints::of(schema).after(hints);
                let found = (self.builder).search(schema, name, parent, &hints_here, &cost);
                parent = found.ok()?;
            }
            value = Some(parent);
        }
        value.map(sorted)
    }

    fn parent(&self, above: &[Step], step: &Step, value: Option<Value>) -> Value {
        let (schema, name) = self.node(above);
        let key = match step {
            Step::Field(field) => field.as_str(),
            Step::Values => "key",
            _ => return self.builder.list_with(schema, name, value),
        };
        let mut parent = match self.start(above) {
            Value::Object(members) => members,
            _ => serde_json::Map::new(),
        };
        match value {
            Some(value) => parent.insert(key.to_owned(), value),
            None => parent.remove(key),
        };
        json!(parent)
    }
}

/// Whether a container can be refused although all that it holds is accepted.
fn has_own_demands(schema: &Schema) -> bool {
    super::build::needs_search(schema)
        || schema.list_type.is_some()
        || schema.min_properties.or(schema.max_properties).is_some()
}

fn reaches(value: &Value, steps: &[Step], holds: Holds) -> bool {
    match (steps, value) {
        ([], value) => holds(Some(value)),
        ([Step::Field(name)], Value::Object(members)) => holds(members.get(name)),
        ([Step::Field(name), rest @ ..], Value::Object(members)) => {
            (members.get(name)).is_some_and(|member| reaches(member, rest, holds))
        }
        ([Step::Values, rest @ ..], Value::Object(members)) => {
            members.values().any(|member| reaches(member, rest, holds))
        }
        ([Step::Items | Step::Index(_), rest @ ..], Value::Array(items)) => {
            items.iter().any(|item| reaches(item, rest, holds))
        }
        _ => false,
    }
}
