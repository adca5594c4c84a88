//! What it means for the CRDs that the output folder is out of date.

use std::collections::{BTreeMap, BTreeSet};

use crdgen_engine::crds::{Definition, Loaded};
use crdgen_engine::model::{Crd, FileName};
use crdgen_engine::{Change, Crds, Targets, manifest};

use super::{Drift, Plan, State};
use crate::generate::registry::{Format, Rendering};
use crate::generate::render::{Holds, without_actions};

/// The CRDs in the files that `generate` would change, before and after.
pub(crate) struct DriftedCrds {
    /// Several files may hold different copies of a CRD, so there can be several sets. The first
    /// set has a copy of every CRD.
    pub old: Vec<Crds>,
    pub new: Crds,
    /// The files that were left out of both sides, and why each cannot be read.
    pub unreadable: Vec<(String, Vec<manifest::Error>)>,
}

impl DriftedCrds {
    /// `current` are the CRDs that the plan was made for. `as_installed` adds to the CRDs of a file
    /// what their installation adds.
    pub(crate) fn of(
        plan: &Plan,
        current: &[Crd],
        settings: &Rendering,
        targets: Targets,
        as_installed: impl Fn(Vec<Definition>) -> Vec<Definition>,
    ) -> Self {
        let (mut old, mut new, mut unreadable) = (Vec::new(), BTreeMap::new(), Vec::new());
        for drift in &plan.drift {
            let Some(holds) = crds_in(drift, settings) else {
                continue;
            };
            let name = drift.path.display().to_string();
            let read = |text: &str| read(FileName::new(&name), text.into(), holds, settings);
            let found = read(&drift.found);
            if found.errors.is_empty() {
                old.extend(as_installed(found.definitions));
                for definition in as_installed(read(&drift.wanted).definitions) {
                    new.entry(definition.name().to_owned())
                        .or_insert(definition);
                }
            } else {
                unreadable.push((name, found.errors));
            }
        }
        // A stale copy of a CRD whose current file is up to date changes nothing.
        let current: BTreeSet<_> = current.iter().map(Crd::name).collect();
        old.retain(|old| new.contains_key(old.name()) || !current.contains(old.name()));
        Self {
            old: sets(old)
                .map(|set| Crds::new(set).with_target(targets))
                .collect(),
            new: Crds::new(new.into_values().collect()),
            unreadable,
        }
    }

    pub(crate) fn changes(&self) -> Vec<Change> {
        let of_set = |(index, old): (usize, &Crds)| {
            let mut changes = old.diff(&self.new);
            changes
                .retain(|change| index == 0 || old.names().any(|name| name == change.resource()));
            changes
        };
        self.old.iter().enumerate().flat_map(of_set).collect()
    }
}

/// How the file holds CRDs, or `None` if the file is not compared. Helm templates repeat the plain
/// manifests, so templates are compared only if no plain manifests are written.
fn crds_in(drift: &Drift, settings: &Rendering) -> Option<Holds> {
    let holds = match drift.state {
        State::Stale
            if !drift.found.contains(Crd::API_VERSION) || drift.found.starts_with("<!--") =>
        {
            Holds::Other
        }
        State::Stale if drift.holds == Holds::CrdTemplates || drift.found.starts_with("{{") => {
            Holds::CrdTemplates
        }
        State::Stale => Holds::Crds,
        State::Missing | State::Changed => drift.holds,
    };
    let is_compared =
        holds == Holds::Crds || holds == Holds::CrdTemplates && !settings.writes(Format::Crd);
    is_compared.then_some(holds)
}

/// The CRDs in a file, which may be a Helm template.
pub(super) fn read(
    name: FileName,
    mut bytes: Vec<u8>,
    holds: Holds,
    settings: &Rendering,
) -> Loaded {
    if holds == Holds::CrdTemplates {
        let namespace = settings.release_namespace.as_deref().unwrap_or("default");
        bytes = without_actions(&manifest::decode(&bytes).0, namespace).into();
    }
    manifest::read_bytes(name, bytes).into()
}

/// Sorts the CRDs into sets, so that differing CRDs of the same name are in different sets. There
/// is at least one set.
fn sets(definitions: Vec<Definition>) -> impl Iterator<Item = Vec<Definition>> {
    let mut sets = vec![BTreeMap::<String, Definition>::new()];
    for definition in definitions {
        let has_room = |set: &BTreeMap<_, Definition>| {
            set.get(definition.name())
                .is_none_or(|other| other.crd == definition.crd)
        };
        let index = sets.iter().position(has_room).unwrap_or(sets.len());
        sets.resize_with(sets.len().max(index + 1), BTreeMap::new);
        sets[index].insert(definition.name().to_owned(), definition);
    }
    sets.into_iter().map(|set| set.into_values().collect())
}
