//! Valid objects of a registered kind, for an operator's own tests.

use std::any::type_name;

use crdgen_engine::model::{Finding, LintRule, Path};
use crdgen_engine::threads;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::checked::BuildError;
use super::{Registry, conversion};

/// How many objects may be tried for each that is wanted.
const ATTEMPTS: usize = 20;

impl Registry {
    /// Builds `count` objects of the registered type `K` that each supported server accepts. They
    /// have random optional fields and statuses, variants, and values at their bounds. A seed always gives the
    /// same objects.
    ///
    /// # Errors
    ///
    /// As [`Registry::build`]; if the default channel lacks `K`; and if too few objects are found.
    pub fn samples<K: DeserializeOwned + Send>(
        &self,
        seed: u64,
        count: usize,
    ) -> Result<Vec<K>, BuildError> {
        let (kinds, name) = (self.without_errors()?.default, type_name::<K>());
        let error = |message: String, help: &str| {
            BuildError::of(
                Finding::new(LintRule::NoAcceptedObject, Path::root(), message).with_help(help),
            )
        };
        let registered = kinds.types.iter().find(|(_, ty)| ty.name == name);
        let found = registered.and_then(|((crd_name, version), _)| {
            let crd = kinds.crds().find(|crd| crd.name() == crd_name)?;
            Some((crd, crd.version(version)?))
        });
        let Some((crd, version)) = found else {
            return Err(error(
                format!("the registry's default channel lacks `{name}`"),
                "name the type in `registry![..]`",
            ));
        };
        let read = |objects: &mut dyn Iterator<Item = Option<Value>>| {
            let objects = objects.take(count.saturating_mul(ATTEMPTS)).flatten();
            Vec::from_iter(
                objects
                    .filter_map(|object| K::deserialize(object).ok())
                    .take(count),
            )
        };
        let targets = self.settings.targets();
        let samples = threads::on_deep_stack(|| {
            conversion::seeded_objects(crd, version, targets, seed, read)
        });
        if samples.len() < count {
            let message = format!(
                "crdgen found only {} valid objects of `{name}`",
                samples.len()
            );
            return Err(error(
                message,
                "give the fields that are hard to guess an `example`",
            ));
        }
        Ok(samples)
    }
}
