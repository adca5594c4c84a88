//! One version of a kind, with objects that it accepts.

use std::collections::{BTreeMap, HashSet};

use crdgen_engine::model::{Crd, Schema, Version};
use crdgen_engine::sample::Sampler;
use crdgen_engine::validate::Validator;
use crdgen_engine::{Target, Targets, Verdict, diff, threads};
use serde_json::{Value, json};

use crate::generate::probe::{RoundTrip, rewritten};

/// How many random objects each version gets, beside those at its edges.
const RANDOM_OBJECTS: u64 = 12;

/// The Rust type of a version.
#[derive(Clone, Copy)]
pub(crate) struct RustType {
    pub name: &'static str,
    /// `None` if the author has asked crdgen not to call the type.
    pub round_trip: Option<RoundTrip>,
}

/// The registered types, by the name of their CRD and their version.
pub(crate) type RustTypes = BTreeMap<(String, String), RustType>;

pub(super) struct Sampled<'c> {
    pub schema: &'c Schema,
    pub is_storage: bool,
    /// Objects as the server would store them, which the Rust type reads.
    pub objects: Vec<Value>,
    alone: Crd,
    round_trip: Option<RoundTrip>,
    target: Target,
}

/// A CRD with only this version. It has no status subresource, so that a create checks the status too.
fn alone(crd: &Crd, version: &Version) -> Crd {
    let mut version = version.clone();
    (version.served, version.storage, version.subresources.status) = (true, true, false);
    Crd {
        metadata: crd.metadata.clone(),
        group: crd.group.clone(),
        names: crd.names.clone(),
        scope: crd.scope,
        versions: vec![version],
        ..Crd::default()
    }
}

/// Hands `take` an endless series of accepted objects, in which random objects and objects at the
/// schema's edges take turns. An attempt that finds no object gives `None`.
pub(crate) fn seeded_objects<T>(
    crd: &Crd,
    version: &Version,
    targets: Targets,
    seed: u64,
    take: impl FnOnce(&mut dyn Iterator<Item = Option<Value>>) -> T,
) -> T {
    let crd = alone(crd, version);
    let sampler = Sampler::new(&crd, &crd.versions[0], targets);
    let mut edges = version
        .schema
        .as_ref()
        .map_or_else(Vec::new, |own| sampler.edges(own));
    let start = seed % edges.len().max(1) as u64;
    edges.rotate_left(start as usize);
    let mut edges = edges.into_iter();
    let mut objects = (0..u64::MAX).map(|nth| {
        let edge = if nth % 2 == 1 { edges.next() } else { None };
        let object = edge.or_else(|| sampler.random(seed.rotate_left(32).wrapping_add(nth)))?;
        sampler.create(&object).stored().cloned()
    });
    take(&mut objects)
}

impl<'c> Sampled<'c> {
    pub(super) fn all(
        crd: &Crd,
        versions: &[&'c Version],
        types: &RustTypes,
        target: Target,
    ) -> Vec<Self> {
        threads::flat_map(versions, |&version| {
            let mut sampled = Self {
                schema: version.schema.as_ref()?,
                is_storage: version.storage,
                objects: Vec::new(),
                alone: alone(crd, version),
                round_trip: types
                    .get(&(crd.name().to_owned(), version.name.clone()))
                    .and_then(|ty| ty.round_trip),
                target,
            };
            let others = versions.iter().filter(|other| other.name != version.name);
            sampled.objects = sampled.sample(others.copied());
            Some(sampled)
        })
    }

    fn sample<'o>(&self, others: impl Iterator<Item = &'o Version>) -> Vec<Value> {
        let sampler = Sampler::new(&self.alone, &self.alone.versions[0], self.target);
        let mut objects = Vec::from_iter(sampler.sample());
        for other in others {
            objects.extend(other.schema.iter().flat_map(|schema| sampler.edges(schema)));
            objects.extend(self.witnesses(other));
        }
        objects.extend((0..RANDOM_OBJECTS).filter_map(|seed| sampler.random(seed)));
        let mut seen = HashSet::new();
        let stored = objects.into_iter().filter_map(|mut object| {
            object["metadata"]["labels"] = json!({"app": "example"});
            object["metadata"]["annotations"] = json!({"note": "example"});
            self.stored(&object)
        });
        stored
            .filter(|object| seen.insert(object.to_string()))
            .collect()
    }

    /// `diff` searches for objects that break a pattern or a rule of `other`, which edges rarely do.
    fn witnesses(&self, other: &Version) -> Vec<Value> {
        let mut changed = self.alone.clone();
        changed.versions[0].schema.clone_from(&other.schema);
        let changes = diff::compare(
            &[(&self.alone, &[][..])],
            &[(&changed, &[][..])],
            self.target.into(),
        );
        changes
            .iter()
            .filter_map(|change| change.witness().cloned())
            .collect()
    }

    pub(super) fn name(&self) -> &str {
        &self.alone.versions[0].name
    }

    pub(super) fn api_version(&self) -> String {
        self.alone.api_version(&self.alone.versions[0])
    }

    pub(super) fn judge(&self, object: &Value) -> Verdict {
        Validator::new(&self.alone, &self.alone.versions[0], self.target).create(object)
    }

    /// The object with its defaults, if the server accepts it and the Rust type reads it.
    pub(super) fn stored(&self, object: &Value) -> Option<Value> {
        let verdict = self.judge(object);
        (verdict.is_accepted() && self.read(&verdict.stored).is_ok()).then_some(verdict.stored)
    }

    /// The object as the Rust type writes it. Without a Rust type, the object stays as it is.
    pub(super) fn read(&self, object: &Value) -> Result<Value, String> {
        match self.round_trip {
            Some(round_trip) => rewritten(round_trip, object),
            None => Ok(object.clone()),
        }
    }
}
