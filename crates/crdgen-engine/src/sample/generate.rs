//! Random accepted objects.

use serde_json::Value;

use super::shape::{anything, member};
use super::{Sampler, faults, random};
use crate::model::{Schema, sorted};
use crate::validate::check_value;

impl<'s> Sampler<'s> {
    /// Builds an accepted object with random optional fields. Some seeds give no such object.
    pub fn random(&self, seed: u64) -> Option<Value> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let schema = self.schema();
        let mut object = random::value(schema, &mut rng, self.builder.targets, self.allowance());
        if let (Some(spec), Value::Object(members)) = (schema.properties.get("spec"), &mut object) {
            members.insert(
                "spec".to_owned(),
                random::value(spec, &mut rng, self.builder.targets, self.allowance()),
            );
        }
        self.mend_parts(schema, &mut object);
        self.settle(self.identify(object)).ok().map(sorted)
    }

    /// Puts a plain value in the place of each innermost part that is refused.
    fn mend_parts(&self, schema: &'s Schema, value: &mut Value) {
        let parts: Vec<_> = match value {
            Value::Object(members) => (members.iter_mut())
                .map(|(name, part)| (member(schema, name), part))
                .collect(),
            Value::Array(items) => (items.iter_mut())
                .map(|item| (schema.items.as_deref().unwrap_or(anything()), item))
                .collect(),
            _ => Vec::new(),
        };
        for (schema, part) in parts {
            self.mend_parts(schema, part);
            if faults(&check_value(schema, part, self.builder.targets)) > 0 {
                *part = self.builder.value(schema, "");
            }
        }
    }
}
