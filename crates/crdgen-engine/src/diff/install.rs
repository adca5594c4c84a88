//! What can go wrong when the new CRDs are installed, although the server accepts each of them.

use std::collections::HashMap;

use super::{Change, ChangeKind, Impact};
use crate::lint::name_clashes::{Claim, clashes};
use crate::lint::size;
use crate::model::{Crd, Finding, LintRule, Path};
use crate::threads;

pub(super) fn name_clashes(old: &HashMap<&str, &Crd>, new: &[&Crd]) -> Vec<Change> {
    let change = |crd: &Crd, at: Path, name: &str, message: String| Change {
        resource: crd.name().to_owned(),
        source: Some(at),
        ..Change::new(
            ChangeKind::NameClash,
            Impact::Review,
            Path::of(["spec", "names"]),
            message,
        )
        .between((), name)
    };
    // The names that the cluster has given out already keep their owners.
    let is_held =
        |claim: &Claim| (old.get(claim.crd.name())).is_some_and(|old| claim.is_made_by(old));
    let claims = new.iter().flat_map(|crd| Claim::all_of(crd));
    let (held, asked): (Vec<_>, Vec<_>) = claims.partition(is_held);
    let mut changes = Vec::new();
    for clash in clashes(held.into_iter().chain(asked)) {
        if !is_held(&clash.claim) {
            let Claim { crd, at, name, .. } = &clash.claim;
            changes.push(change(crd, at.clone(), name, clash.message()));
        }
    }
    // A new CRD may repeat its own name as a short name, but in an installed CRD that name is taken.
    for crd in new {
        let Some(before) = old.get(crd.name()).map(|old| &old.names) else {
            continue;
        };
        for (index, name) in crd.names.short_names.iter().enumerate() {
            let is_taken = *name == before.plural || *name == before.singular;
            if is_taken && !before.short_names.contains(name) {
                let at = Path::of(["spec", "names", "shortNames"]).index(index);
                let message = format!(
                    "the new short name `{name}` is already the CRD's plural or singular, so the server accepts none of its new short names"
                );
                changes.push(change(crd, at, name, message));
            }
        }
    }
    changes
}

/// Finds the CRDs that exceed a size limit which the old CRDs were within. An added CRD is installed in
/// the same way as the old CRDs, so it is compared with the largest of them.
pub(super) struct Growth {
    is_first_release: bool,
    has_added_crds: bool,
    /// The highest limit that an old CRD exceeds, as an index into [`LIMITS`].
    largest_old: Option<usize>,
    grown: Vec<Change>,
    /// Each added CRD that exceeds a limit, with the index of that limit.
    added: Vec<(usize, Change)>,
}

const LIMITS: [LintRule; 3] = [
    LintRule::TooLargeForApply,
    LintRule::TooLargeForEtcd,
    LintRule::TooLargeForRequest,
];

impl Growth {
    pub(super) fn new(old: &HashMap<&str, &Crd>, new: &[&Crd]) -> Self {
        Self {
            is_first_release: old.is_empty(),
            has_added_crds: new.iter().any(|crd| !old.contains_key(crd.name())),
            largest_old: None,
            grown: Vec::new(),
            added: Vec::new(),
        }
    }

    /// Takes the old and the new CRD of some names.
    pub(super) fn add<'c>(&mut self, pairs: impl Iterator<Item = [Option<&'c Crd>; 2]>) {
        if self.is_first_release {
            return;
        }
        let measured = threads::map(pairs, |[old, new]| {
            let after = new.filter(|_| old != new).and_then(too_large);
            let needs_old = self.has_added_crds || after.is_some();
            let before = if needs_old {
                old.and_then(excess)
            } else {
                None
            };
            (old.is_none(), before.map(|(limit, _)| limit), after)
        });
        for (is_added, before, after) in measured {
            self.largest_old = self.largest_old.max(before);
            match after {
                Some(after) if is_added => self.added.push(after),
                Some((limit, change)) if before < Some(limit) => self.grown.push(change),
                _ => {}
            }
        }
    }

    pub(super) fn changes(self) -> impl Iterator<Item = Change> {
        let added = self.added.into_iter();
        let added = added.filter(move |(limit, _)| self.largest_old < Some(*limit));
        (self.grown.into_iter()).chain(added.map(|(_, change)| change))
    }
}

fn excess(crd: &Crd) -> Option<(usize, Finding)> {
    let finding = size::check(crd)?;
    Some((LIMITS.iter().position(|&limit| finding.is(limit))?, finding))
}

fn too_large(new: &Crd) -> Option<(usize, Change)> {
    let (limit, finding) = excess(new)?;
    // The server refuses such a CRD, which is a change of its own.
    if finding.is(LintRule::TooLargeForRequest) {
        return None;
    }
    let change = Change::new(
        ChangeKind::CrdTooLarge,
        Impact::Review,
        Path::root(),
        finding.message,
    );
    let change = Change {
        resource: new.name().to_owned(),
        source: finding.source,
        ..change.about(finding.rule)
    };
    Some((limit, change))
}
