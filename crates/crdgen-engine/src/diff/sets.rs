//! Compares two sets of CRDs, a few CRDs at a time.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::probe::{Probe, UnprovenChange};
use super::{Change, ChangeKind, Impact, budget, definition, install, versions, witness};
use crate::model::{Crd, Finding, Path, Problem};
use crate::server_version::Asked;
use crate::{Target, Targets, lint, threads};

/// A CRD, and what could not be decoded from its manifest.
pub type Side<'c> = (&'c Crd, &'c [Problem]);

type Pairs<'c> = BTreeMap<&'c str, (Option<Side<'c>>, Option<Side<'c>>)>;

/// Lists the changes from `old` to `new`, the worst first. Names must be unique on each side.
pub fn compare<'c>(old: &[Side<'c>], new: &[Side<'c>], targets: Targets) -> Vec<Change> {
    let crds = |sides: &[Side<'c>]| Vec::from_iter(sides.iter().map(|side| side.0));
    let mut comparison = Comparison::new(crds(old), crds(new), targets);
    comparison.add(old, new);
    comparison.finish()
}

pub(crate) struct Comparison {
    targets: Targets,
    changes: Vec<Change>,
    name_clashes: Vec<Change>,
    growth: install::Growth,
}

impl Comparison {
    /// Starts with all the CRDs of both sides, which need not have their schemas.
    pub(crate) fn new<'c>(
        old: impl IntoIterator<Item = &'c Crd>,
        new: impl IntoIterator<Item = &'c Crd>,
        targets: Targets,
    ) -> Self {
        let old = HashMap::from_iter(old.into_iter().map(|crd| (crd.name(), crd)));
        let new = Vec::from_iter(new);
        Self {
            targets,
            changes: Vec::new(),
            name_clashes: install::name_clashes(&old, &new),
            growth: install::Growth::new(&old, &new),
        }
    }

    /// Compares some of the CRDs. The old and the new CRD of a name must come in the same call.
    pub(crate) fn add<'c>(&mut self, old: &[Side<'c>], new: &[Side<'c>]) {
        let (mut pairs, targets) = (Pairs::new(), self.targets);
        for &side in old {
            pairs.entry(side.0.name()).or_default().0 = Some(side);
        }
        for &side in new {
            pairs.entry(side.0.name()).or_default().1 = Some(side);
        }
        let (changes, refusals) = threads::join(
            || compare_on_each(&pairs, targets),
            || {
                threads::flat_map(&pairs, |(name, &(old, new))| {
                    let mut refusals = refusals(old, new, targets);
                    for change in &mut refusals {
                        change.resource = (*name).to_owned();
                    }
                    refusals
                })
            },
        );
        self.changes.extend(changes.into_iter().chain(refusals));
        let crds = |&(old, new): &(Option<Side<'c>>, Option<Side<'c>>)| {
            [old, new].map(|side| side.map(|(crd, _)| crd))
        };
        self.growth.add(pairs.values().map(crds));
    }

    /// The changes, the worst first.
    pub(crate) fn finish(self) -> Vec<Change> {
        let mut changes = self.changes;
        changes.extend(self.name_clashes);
        changes.extend(self.growth.changes());
        changes.sort_by(|a, b| (b.severity, &a.resource).cmp(&(a.severity, &b.resource)));
        changes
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
