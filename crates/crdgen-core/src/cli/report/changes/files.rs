//! Files that differ from what would be written, with a text diff.

use std::collections::BTreeMap;
use std::time::Duration;

use crdgen_engine::crds::Shelf;
use serde::Serialize;

use crate::generate::render;
use crate::project::folder::{Drift, State};

/// The message about a stale file that `generate` does not remove.
pub(crate) const LEFT_BEHIND: &str = "is stale, but may not be this folder's own: remove it, or its header, or run `generate --take-over`";

/// After this time, the search for the shortest text diff stops. The diff is still correct.
const DIFF_TIME: Duration = Duration::from_secs(2);

#[derive(Serialize)]
pub(crate) struct FileDrift {
    pub path: String,
    pub state: State,
    /// A unified diff, for a changed file.
    pub diff: Option<String>,
    /// Whether `generate` would fix the file without `--take-over`.
    #[serde(skip)]
    pub(super) is_ours: bool,
}

impl FileDrift {
    fn new(path: String, state: State, old: &str, new: &str) -> Self {
        let diff = (state == State::Changed).then(|| {
            let lines = similar::TextDiff::configure()
                .timeout(DIFF_TIME)
                .diff_lines(old, new);
            lines
                .unified_diff()
                .header(&format!("a/{path}"), &format!("b/{path}"))
                .to_string()
        });
        Self {
            path,
            state,
            diff,
            is_ours: true,
        }
    }

    pub(crate) fn of(drift: &Drift) -> Self {
        let path = drift.path.display().to_string();
        Self {
            is_ours: drift.is_ours,
            ..Self::new(path, drift.state, &drift.found, &drift.wanted)
        }
    }

    /// Text diffs of the CRDs that both sides have, each written in the same style.
    pub(crate) fn of_crds(old: &Shelf, new: &Shelf) -> anyhow::Result<Vec<Self>> {
        let mut files = Vec::new();
        for batch in Shelf::batches(&[old, new], &|crd| crd.name().to_owned()) {
            let (old, new) = (
                old.load(|crd| batch.has(crd))?,
                new.load(|crd| batch.has(crd))?,
            );
            let old =
                BTreeMap::from_iter(old.definitions().iter().map(|old| (old.name(), &old.crd)));
            for new in new.definitions() {
                let Some(old) = old.get(new.name()) else {
                    continue;
                };
                let (before, after) = (render::yaml(old)?, render::yaml(&new.crd)?);
                if before != after {
                    let name = new.name().to_owned();
                    files.push(Self::new(name, State::Changed, &before, &after));
                }
            }
        }
        Ok(files)
    }

    pub(crate) fn complaint(&self) -> &'static str {
        match self.state {
            State::Missing => "is missing",
            State::Changed => "has changed",
            State::Stale if !self.is_ours => LEFT_BEHIND,
            State::Stale => "is stale: nothing generates it any more",
        }
    }
}
