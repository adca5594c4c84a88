//! Builds objects that a schema accepts: samples, and the raw material of witnesses.
//!
//! A value is built from its leaves up. Wherever junctors or CEL rules refuse it, a bounded search
//! edits it, guided by the names and literals that they mention. Every choice is seeded, so the
//! same schema gives the same object on every machine.
//!
//! Make a [`Sampler`] for a version of a CRD, and call [`Sampler::sample`]. Only the crate root is a
//! stable interface.

mod allowance;
mod build;
mod conjuncts;
mod edges;
mod edits;
mod generate;
mod hints;
mod language;
mod numbers;
mod random;
mod reaching;
mod scalars;
mod search;
mod shape;
mod targeted;
#[cfg(test)]
mod tests;

use serde_json::{Value, json};

use crate::Targets;
use crate::model::{Crd, Path, Schema, Step, Type, Version, sorted};
use crate::validate::{Validator, Verdict, meets};
use build::{Builder, faults};
use shape::{anything, member};

pub use allowance::Allowance;
pub(crate) use allowance::weight;
pub use hints::Hints;
pub(crate) use language::{StringSearch, shortest};
pub(crate) use reaching::search_from_field;
pub use scalars::scalars;

/// Makes objects of one version of a CRD.
pub struct Sampler<'s> {
    crd: &'s Crd,
    version: &'s Version,
    builder: Builder<'s>,
}

impl<'s> Sampler<'s> {
    /// Makes a sampler whose objects each server of `targets` should accept.
    pub fn new(crd: &'s Crd, version: &'s Version, targets: impl Into<Targets>) -> Self {
        Self {
            crd,
            version,
            builder: Builder::new(targets.into()),
        }
    }

    /// Prefers objects that keep their defaults. Such samples meet rules as the rules' authors meant.
    #[must_use]
    pub fn keeping_defaults(mut self) -> Self {
        self.builder.keeps_defaults = true;
        self
    }

    /// Limits the sampler to `steps` steps in total.
    #[must_use]
    pub(crate) fn allowing(mut self, steps: usize) -> Self {
        self.builder.allowance = Allowance::of(steps);
        self
    }

    pub(crate) fn allowance(&self) -> &Allowance {
        &self.builder.allowance
    }

    /// Builds a small, plausible object with a `spec`. `Err` holds the best attempt, which is refused.
    pub fn sample(&self) -> Result<Value, Value> {
        let mut object = self.bare();
        if let Some(spec) = self.schema().properties.get("spec") {
            object["spec"] = self.builder.value(spec, "spec");
        }
        self.settle(object).map(sorted).map_err(sorted)
    }

    /// The plainest value that `schema` accepts, or a near miss. `name` is its field's.
    pub fn plain(&self, schema: &'s Schema, name: &str) -> Value {
        self.builder.value(schema, name)
    }

    /// A value that meets the keywords of `schema` by way of one of its branches.
    pub fn of_branch(&self, schema: &'s Schema, branch: &'s Schema, name: &str) -> Option<Value> {
        let targets = self.builder.targets;
        let mut start = match branch.allowed_values().first() {
            Some(value) => value.clone(),
            None if schema.is(Type::Object) || !schema.properties.is_empty() => {
                self.builder.object(schema, 0)
            }
            None => json!("example"),
        };
        if let Value::Object(members) = &mut start {
            for name in &branch.required {
                (members.entry(name))
                    .or_insert_with(|| self.builder.value(member(schema, name), name));
            }
            for (name, field) in &branch.properties {
                if let (Some(member), Some(tag)) =
                    (members.get_mut(name), field.allowed_values().first())
                {
                    *member = tag.clone();
                }
            }
        }
        let cost = |value: &Value| {
            [schema, branch]
                .into_iter()
                .filter(|test| !meets(test, value, targets))
                .count()
        };
        let hints = || Hints::of(schema).after(&Hints::of(branch));
        self.builder.search(schema, name, start, &hints, &cost).ok()
    }

    /// The versions of the servers.
    pub fn targets(&self) -> Targets {
        self.builder.targets
    }

    fn schema(&self) -> &'s Schema {
        self.version.schema.as_ref().unwrap_or(anything())
    }

    /// The root with only what its keywords require.
    fn bare(&self) -> Value {
        self.identify(self.builder.object(self.schema(), 0))
    }

    /// The object with this version's `apiVersion` and `kind`, and a name.
    pub fn identify(&self, mut object: Value) -> Value {
        if !object.is_object() {
            object = json!({});
        }
        let name = self.schema().at(&Path::of(["metadata", "name"]));
        let name = name.map_or(json!("example"), |name| self.builder.value(name, "name"));
        object["apiVersion"] = self.crd.api_version(self.version).into();
        object["kind"] = self.crd.names.kind.as_str().into();
        object["metadata"] = json!({ "name": name });
        object
    }

    fn settle(&self, object: Value) -> Result<Value, Value> {
        let schema = self.schema();
        let cost = |object: &Value| self.faults(object);
        (self.builder).search(schema, "", object, &|| Hints::of(schema), &cost)
    }

    /// Counts the faults that keep a whole object from being accepted unchanged.
    fn faults(&self, object: &Value) -> usize {
        let is_ours = object["apiVersion"] == self.crd.api_version(self.version)
            && object["kind"] == self.crd.names.kind;
        faults(&self.create(object)) + usize::from(!is_ours)
    }

    /// Gives the server's verdict on creating `object`.
    pub fn create(&self, object: &Value) -> Verdict {
        Validator::new(self.crd, self.version, self.builder.targets).create(object)
    }
}

/// The schema below `schema` at `step`. What it does not describe may be anything.
fn child<'s>(schema: &'s Schema, step: &Step) -> &'s Schema {
    match step {
        Step::Field(name) => member(schema, name),
        step => schema.child(step).unwrap_or(anything()),
    }
}
