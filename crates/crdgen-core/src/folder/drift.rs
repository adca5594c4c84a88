//! What it means for the CRDs that the output folder is out of date.

use crdgen_engine::crds::Loaded;
use crdgen_engine::model::FileName;
use crdgen_engine::{Crds, manifest};

use super::folder::{Plan, State};

/// The CRDs in the files that `generate` would change, before and after.
pub(crate) struct DriftedCrds {
    pub old: Crds,
    pub new: Crds,
    /// The files that were left out of both sides, and why each cannot be read.
    pub unreadable: Vec<(String, Vec<manifest::Error>)>,
}

impl DriftedCrds {
    pub(crate) fn of(plan: &Plan) -> Self {
        let (mut old, mut new, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
        for drift in plan
            .drift
            .iter()
            .filter(|drift| drift.name.starts_with("crds/"))
        {
            let name = plan.path(drift).display().to_string();
            let read =
                |text: &str| Loaded::from(manifest::read_bytes(FileName::new(&name), text.into()));
            let found = match drift.state {
                State::Missing => Loaded::default(),
                State::Changed | State::Stale => read(&drift.found),
            };
            if found.errors.is_empty() {
                old.extend(found.definitions);
                new.extend(read(&drift.wanted).definitions);
            } else {
                unreadable.push((name, found.errors));
            }
        }
        new.sort_by(|a, b| a.name().cmp(b.name()));
        Self {
            old: Crds::new(old),
            new: Crds::new(new),
            unreadable,
        }
    }
}
