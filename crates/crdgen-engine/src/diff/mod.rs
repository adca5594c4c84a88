//! Finds what changed between two sets of CRDs, and whether each change breaks the CRDs' users.
//!
//! A change is compatible only if there is a proof. For any other change, crdgen searches for a witness:
//! an object that the two sides treat differently. A change with a witness is breaking.
//!
//! [`compare`] lists the [`Change`]s, and an [`Upgrade`] concerns the stored objects of one CRD. Only
//! the crate root is a stable interface.

mod budget;
mod cause;
mod change;
mod compared_defaults;
mod definition;
mod difference;
mod implies;
mod install;
mod keywords;
mod kind;
mod members;
mod metadata;
mod objects;
mod presence;
mod probe;
mod read_index;
mod rule_cost;
mod rule_proof;
mod rules;
mod scale;
mod schema;
mod search;
mod storage;
#[cfg(test)]
mod tests;
mod topology;
mod versions;
mod watchers;
mod witness;

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::model::{Crd, Finding, Path, Problem};
use crate::server_version::Asked;
use crate::{Target, Targets, lint, threads};
use probe::{Probe, UnprovenChange};

pub use cause::Cause;
pub use change::{Change, Effect, Impact, Proof, Witness};
pub use kind::ChangeKind;
pub use objects::{Fate, StoredObject, Upgrade};

/// A CRD, and what could not be decoded from its manifest.
pub type Side<'c> = (&'c Crd, &'c [Problem]);

type Pairs<'c> = BTreeMap<&'c str, (Option<Side<'c>>, Option<Side<'c>>)>;

/// Lists the changes from `old` to `new`, the worst first. Names must be unique on each side.
pub fn compare<'c>(old: &[Side<'c>], new: &[Side<'c>], targets: Targets) -> Vec<Change> {
    let mut pairs = Pairs::new();
    for &side in old {
        pairs.entry(side.0.name()).or_default().0 = Some(side);
    }
    for &side in new {
        pairs.entry(side.0.name()).or_default().1 = Some(side);
    }
    let (mut changes, refusals) = threads::join(
        || compare_on_each(&pairs, targets),
        || {
            threads::flat_map(&pairs, |(name, &(old, new))| {
                let mut refusals = refusals(old, new, targets);
                refusals
                    .iter_mut()
                    .for_each(|change| change.resource = (*name).to_owned());
                refusals
            })
        },
    );
    changes.extend(refusals);
    let [old, new] = [old, new].map(|sides| Vec::from_iter(sides.iter().map(|side| side.0)));
    changes.extend(install::compare(&old, &new));
    changes.sort_by(|a, b| (b.severity, &a.resource).cmp(&(a.severity, &b.resource)));

    changes
}

/// Stands for whatever has changed in a file that cannot be read.
pub fn unreadable(file: &str) -> Change {
    let change = Change::new(
        ChangeKind::Unclassified,
        Impact::Review,
        Path::root(),
        "the file cannot be read, so it was not compared",
    );
    Change {
        resource: file.to_owned(),
        ..change
    }
}

/// Servers differ in steps, so the two ends of a range show both sides of each. A change keeps
/// the worse of its two verdicts.
fn compare_on_each(pairs: &Pairs, targets: Targets) -> Vec<Change> {
    let (mut changes, asked) = Asked::during(|| compare_on(pairs, targets.newest()));
    if !targets.iter().skip(1).any(|later| asked.changes_in(later)) {
        return changes;
    }
    let place = |change: &Change| {
        (
            change.resource.clone(),
            change.rule,
            change.version.clone(),
            change.path.clone(),
        )
    };
    let mut worst = HashMap::new();
    for change in &changes {
        let known = worst.entry(place(change)).or_insert(change.severity);
        *known = change.severity.max(*known);
    }
    let mut worse = compare_on(pairs, targets.oldest());
    worse.retain(|change| {
        worst
            .get(&place(change))
            .is_none_or(|&known| change.severity > known)
    });
    let replaced: HashSet<_> = worse.iter().map(place).collect();
    changes.retain(|change| !replaced.contains(&place(change)));
    changes.extend(worse);
    changes
}

fn compare_on(pairs: &Pairs, target: Target) -> Vec<Change> {
    let mut added = Vec::new();
    let mut existing = Vec::new();
    for (&name, &sides) in pairs {
        match sides {
            (Some((old, _)), new) => existing.push((old, new.map(|side| side.0))),
            (None, _) => added.push(Change {
                resource: name.to_owned(),
                ..Change::new(
                    ChangeKind::CrdAdded,
                    Impact::Compatible,
                    Path::root(),
                    "the CRD is new",
                )
            }),
        }
    }
    let unproven = threads::map(existing, |(old, new)| {
        let mut changes = unproven_changes(old, new, target);
        for unproven in &mut changes {
            unproven.change.resource = old.name().to_owned();
        }
        (witness::Sides::new(old, new, target), changes)
    });
    added.extend(budget::judge(unproven));
    added
}

fn unproven_changes<'c>(
    old: &'c Crd,
    new: Option<&'c Crd>,
    target: Target,
) -> Vec<UnprovenChange<'c>> {
    match new {
        Some(new) if old == new => Vec::new(),
        Some(new) => definition::compare(old, new)
            .into_iter()
            .chain(versions::compare(old, new, target))
            .collect(),
        None => {
            let message = "the CRD is gone; deleting it from a cluster deletes all of its objects";
            let change = Change::new(
                ChangeKind::CrdRemoved,
                Impact::Breaking,
                Path::root(),
                message,
            );
            vec![change.probe(Probe::AnyObject)]
        }
    }
}

/// Why the server would not take the new CRD at all, beyond what it had against the old.
fn refusals(old: Option<Side>, new: Option<Side>, targets: Targets) -> Vec<Change> {
    let errors = |(crd, problems): Side| {
        lint::check(crd, problems, targets)
            .into_iter()
            .filter(Finding::is_error)
            .collect::<Vec<_>>()
    };
    let mut found = match new {
        Some(side) if old != new => errors(side),
        _ => return Vec::new(),
    };
    if !found.is_empty()
        && let Some(old) = old
    {
        let place =
            |finding: &Finding| (finding.rule, finding.version.clone(), finding.path.clone());
        let known: HashSet<_> = errors(old).iter().map(place).collect();
        found.retain(|finding| !known.contains(&place(finding)));
    }
    let change = |finding: Finding| {
        let message = format!(
            "the server refuses the new CRD: {} (`{}` in `crdgen lint`)",
            finding.message, finding.rule
        );
        Change {
            version: finding.version,
            source: finding.source,
            blocks_upgrade: true,
            subject: finding.rule.to_string(),
            ..Change::new(
                ChangeKind::CrdRefused,
                Impact::Breaking,
                finding.path,
                message,
            )
        }
    };
    found.into_iter().map(change).collect()
}
