//! What can go wrong when the new CRDs are installed, although the server accepts each of them.

use std::collections::HashMap;

use super::{Change, ChangeKind, Impact};
use crate::lint::name_clashes::{Claim, clashes};
use crate::lint::size;
use crate::model::{Crd, Finding, LintRule, Path};
use crate::threads;

pub(super) fn compare(old: &[&Crd], new: &[&Crd]) -> Vec<Change> {
    let old: HashMap<_, _> = old.iter().map(|&crd| (crd.name(), crd)).collect();
    let mut changes = name_clashes(&old, new);
    changes.extend(threads::flat_map(new, |new| outgrown_limit(&old, new)));
    changes
}

fn name_clashes(old: &HashMap<&str, &Crd>, new: &[&Crd]) -> Vec<Change> {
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

/// The size limit that `new` exceeds, if the old CRDs were within that limit. An added CRD is installed
/// in the same way as the old CRDs, so it is compared with the largest of them.
fn outgrown_limit(old: &HashMap<&str, &Crd>, new: &Crd) -> Option<Change> {
    // The limit of a request is not here, because the server refuses a CRD that is over it.
    const LIMITS: [LintRule; 2] = [LintRule::TooLargeForApply, LintRule::TooLargeForEtcd];
    let rank = |finding: &Finding| LIMITS.iter().position(|&limit| finding.is(limit));
    let before = old.get(new.name()).copied();
    if before == Some(new) || old.is_empty() {
        return None;
    }
    let finding = size::check(new)?;
    let limit = rank(&finding)?;
    let was_over = |old: &Crd| {
        size::check(old).is_some_and(|finding| rank(&finding).is_none_or(|old| old >= limit))
    };
    if before.map_or_else(|| old.values().any(|old| was_over(old)), was_over) {
        return None;
    }
    let change = Change::new(
        ChangeKind::CrdTooLarge,
        Impact::Review,
        Path::root(),
        finding.message,
    );
    Some(Change {
        resource: new.name().to_owned(),
        source: finding.source,
        ..change.about(finding.rule)
    })
}
