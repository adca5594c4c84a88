//! Defaults that make a rule such as `self == oldSelf` false for an object that nobody edited.
//!
//! A request gets the defaults of the version that it is sent in, but `oldSelf` gets those of the
//! version that it is stored in. And the server finds some values unequal to themselves.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::read_index::ReadTree;
use super::{Change, ChangeKind, Impact, Probe, UnprovenChange};
use crate::Target;
use crate::cel::reads::Read;
use crate::model::{Crd, Path, Rule, Schema, Step, Strategy, Type, Version, same_value};
use crate::validate::{check_filled_default, check_value, is_from_rule};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    /// This version, in which objects are stored, does not give them the default.
    NotStoredBy(String),
    UnequalToItself,
}

/// The defaults of `version` that trip a rule under the new CRD, and did not under the old.
pub(super) fn compare<'s>(
    (old, new): (&Crd, &Crd),
    version: &Version,
    target: Target,
) -> Vec<UnprovenChange<'s>> {
    let mut found = tripping_defaults(new, &[old, new], version, target);
    if let Some(before) = old.version(&version.name)
        && before.served
        && !found.is_empty()
    {
        let known = tripping_defaults(old, &[old], before, target);
        found.retain(|fault| !known.contains(fault));
    }
    // No old object gets a default inside a field that is new.
    found.retain(|(path, _)| {
        let mut parent = path.clone();
        parent.pop();
        let mut roots = old.versions.iter().filter_map(|old| old.schema.as_ref());
        roots.any(|root| root.at(&parent).is_some())
    });
    let change = |(path, cause): (Path, Cause)| {
        let (message, subject) = match &cause {
            Cause::NotStoredBy(storage) => (
                format!(
                    "a rule compares this default with `oldSelf`, but objects stored as {storage} do not get it"
                ),
                storage.as_str(),
            ),
            Cause::UnequalToItself => (
                "a rule compares this default, which the server finds unequal to itself".to_owned(),
                "",
            ),
        };
        Change::new(ChangeKind::DefaultTripsRule, Impact::Review, path, message)
            .about(subject)
            .probe(Probe::LeftOutOfUpdate)
    };
    found.into_iter().map(change).collect()
}

/// `history` has the revisions of the CRD under which objects may have been stored.
fn tripping_defaults(
    crd: &Crd,
    history: &[&Crd],
    version: &Version,
    target: Target,
) -> BTreeSet<(Path, Cause)> {
    let has_stored = |other: &&Version| {
        history.iter().any(|crd| {
            crd.stored_versions.contains(&other.name)
                || crd
                    .storage_version()
                    .is_some_and(|own| own.name == other.name)
        })
    };
    // What a webhook does with defaults is unknown.
    let storing = (crd.versions.iter().filter(has_stored))
        .filter(|other| other.name != version.name && crd.strategy() == Strategy::None)
        .filter_map(|other| Some((other.name.as_str(), other.schema.as_ref()?)));
    let mut walk = Walk {
        target,
        path: Path::root(),
        readers: Vec::new(),
        found: BTreeSet::new(),
    };
    if let Some(root) = &version.schema {
        walk.node(root, &Vec::from_iter(storing));
    }
    walk.found
}

/// How a rule uses the old value.
#[derive(Clone, Copy, PartialEq)]
struct OldSelf {
    is_read: bool,
    is_optional: bool,
}

impl OldSelf {
    fn of(rule: &Rule) -> Self {
        Self {
            is_read: rule.rule.contains("oldSelf"),
            is_optional: rule.optional_old_self == Some(true),
        }
    }
}

struct Walk {
    target: Target,
    path: Path,
    /// What the rules of each ancestor read, with the number of steps from the root to that ancestor.
    readers: Vec<(usize, ReadTree<OldSelf>)>,
    found: BTreeSet<(Path, Cause)>,
}

impl Walk {
    /// `storing` has the same node in each other version that stores objects, by the version's name.
    fn node(&mut self, schema: &Schema, storing: &[(&str, &Schema)]) {
        let outer_readers = self.readers.len();
        let depth = self.path.steps().len();
        if !schema.rules.is_empty() && schema.children().next().is_some() {
            (self.readers).push((depth, ReadTree::of_rules(&schema.rules, OldSelf::of)));
        }
        for (edge, child) in schema.children().filter(|(edge, _)| !edge.is_junctor()) {
            let step = edge.step();
            let below =
                (storing.iter()).filter_map(|&(name, node)| Some((name, node.child(&step)?)));
            self.path.push(step.clone());
            if let Step::Field(name) = &step
                && child.default.is_some()
            {
                self.default(name, child, storing);
            }
            self.node(child, &Vec::from_iter(below));
            self.path.pop();
        }
        self.readers.truncate(outer_readers);
    }

    fn default(&mut self, name: &str, field: &Schema, storing: &[(&str, &Schema)]) {
        let filled =
            |field: &Schema| Some(check_value(field, field.default.as_ref()?, self.target).stored);
        let is_given_by = |owner: &Schema| {
            let theirs = owner.properties.get(name).and_then(filled);
            (filled(field).zip(theirs)).is_some_and(|(ours, theirs)| same_value(&ours, &theirs))
        };
        let is_compared_with_old = || {
            self.is_read(|old, read, steps| {
                old.is_read && (read.passes(steps) || read.encloses(steps))
            })
        };
        let mut causes: Vec<_> = (storing.iter())
            .filter(|(_, owner)| !is_given_by(owner) && is_compared_with_old())
            .map(|(version, _)| Cause::NotStoredBy((*version).to_owned()))
            .collect();
        let is_unequal = |is_optional| {
            self.is_read(|old, read, steps| old.is_optional == is_optional && read.includes(steps))
                && is_unequal_to_itself(field, is_optional, self.target)
        };
        if is_unequal(false) || is_unequal(true) {
            causes.push(Cause::UnequalToItself);
        }
        (self.found).extend(causes.into_iter().map(|cause| (self.path.clone(), cause)));
    }

    /// Whether a rule above has a read that passes `test`, given the steps from the rule to here.
    fn is_read(&self, test: impl Fn(OldSelf, &Read, &[Step]) -> bool) -> bool {
        self.readers.iter().any(|(depth, reads)| {
            let steps = &self.path.steps()[*depth..];
            reads.any(steps, &|old, read| test(old, read, steps))
        })
    }
}

/// Asks the validator, with an object that holds only this field.
fn is_unequal_to_itself(field: &Schema, is_optional: bool, target: Target) -> bool {
    let rule = if is_optional {
        "!oldSelf.hasValue() || self == oldSelf.value()"
    } else {
        "self == oldSelf"
    };
    let mut owner = Schema {
        default: Some(json!({})),
        properties: BTreeMap::from([("field".to_owned(), field.clone())]),
        ..Schema::of(Type::Object)
    };
    owner.walk_mut(&mut |node| node.rules.clear());
    owner.rules.push(Rule {
        rule: rule.to_owned(),
        optional_old_self: is_optional.then_some(true),
        ..Rule::default()
    });
    check_filled_default(&owner, target).is_some_and(|finding| is_from_rule(&finding))
}
