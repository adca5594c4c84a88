//! Confirms a candidate against both CRDs, and says what the new one does with it.

use std::sync::OnceLock;

use serde_json::Value;

use super::change::{Effect, Proof, Witness, brief};
use super::difference::{differences, is_in_line};
use super::{Change, ChangeKind, Probe, UnprovenChange, plain_bounds, search};
use crate::Target;
use crate::model::{Crd, Finding, Path, Schema, Version};
use crate::sample::Sampler;
use crate::validate::{Validator, Verdict, is_from_rule};

pub(super) struct Sides<'c> {
    old: &'c Crd,
    new: Option<&'c Crd>,
    target: Target,
    /// The old CRD without the status subresource, so that the sampler keeps and checks a status.
    with_plain_status: OnceLock<Crd>,
}

/// What came of looking for a witness.
#[derive(Default)]
pub(super) struct WitnessSearch {
    pub witness: Option<Witness>,
    pub steps: usize,
    /// Whether the search ran out of steps, so that a witness may still exist.
    pub is_cut_short: bool,
}

/// A version of the old CRD, and its counterpart in the new CRD.
struct Trial<'c> {
    old: Validator<'c>,
    new: Option<Validator<'c>>,
    /// An effect counts only near this path. An effect anywhere else belongs to another change.
    near: &'c Path,
    probe: &'c Probe<'c>,
    /// Whether each object is created and then written to `/status`.
    is_status: bool,
}

impl<'c> Sides<'c> {
    pub(super) fn new(old: &'c Crd, new: Option<&'c Crd>, target: Target) -> Self {
        Self {
            old,
            new,
            target,
            with_plain_status: OnceLock::new(),
        }
    }

    /// Describes a value that a changed bound is sure to refuse, without a search.
    pub(super) fn refused_by_bound(
        &self,
        UnprovenChange { change, probe }: &UnprovenChange,
    ) -> Option<String> {
        let (ChangeKind::BoundChanged, Probe::Failing(bound, _)) = (change.rule, probe) else {
            return None;
        };
        let version = self.old.version(change.version()?)?;
        let root = version.schema.as_ref().filter(|_| version.served)?;
        plain_bounds::refused_value(root, &change.path, bound, self.target)
    }

    /// Looks for a witness within a limited number of steps.
    pub(super) fn search(
        &self,
        UnprovenChange { change, probe }: &UnprovenChange,
        steps: usize,
    ) -> WitnessSearch {
        let version = match &change.version {
            Some(name) => self.old.version(name).filter(|version| version.served),
            None => self.old.served_versions().next(),
        };
        let search = version.and_then(|version| self.search_in(version, change, probe, steps));
        search.unwrap_or_default()
    }

    fn search_in(
        &self,
        version: &Version,
        change: &Change,
        probe: &Probe,
        steps: usize,
    ) -> Option<WitnessSearch> {
        let (path, target) = (&change.path, self.target);
        let status = Path::of(["status"]);
        // A create shows only that the status is missing.
        let is_status = version.subresources.status
            && path.starts_with(&status)
            && !(*path == status && change.rule == ChangeKind::RequiredAdded);
        let new = self.new.filter(|new| new.names.kind == self.old.names.kind);
        let new_version = new
            .and_then(|new| new.version(&version.name))
            .filter(|version| version.served);
        if is_status && !new_version?.subresources.status {
            // Every write to `/status` now fails, whatever this change does.
            return None;
        }
        let trial = Trial {
            old: Validator::new(self.old, version, target),
            new: (new.zip(new_version)).map(|(new, version)| Validator::new(new, version, target)),
            near: path,
            probe,
            is_status,
        };
        let sampled = if is_status {
            (self.with_plain_status).get_or_init(|| without_status(self.old))
        } else {
            self.old
        };
        let sampler =
            Sampler::new(sampled, sampled.version(&version.name)?, target).allowing(steps);
        let roots = [Some(version), new_version].map(|version| version?.schema.as_ref());
        Some(trial.find(&sampler, roots))
    }
}

fn without_status(crd: &Crd) -> Crd {
    let mut crd = crd.clone();
    crd.versions
        .iter_mut()
        .for_each(|version| version.subresources.status = false);
    crd
}

fn is_clean(verdict: &Verdict) -> bool {
    verdict.is_accepted() && verdict.is_certain() && verdict.pruned.is_empty()
}

fn refusal(error: &Finding) -> String {
    format!("refuses it: {}: {}", error.path, error.message)
}

impl Trial<'_> {
    /// `roots` holds the old schema and the new schema.
    fn find(&self, sampler: &Sampler, roots: [Option<&Schema>; 2]) -> WitnessSearch {
        let (path, allowance) = (self.near, sampler.allowance());
        let node = roots[0].and_then(|root| root.at(path));
        let roots = Vec::from_iter(roots.into_iter().flatten());
        let affords = |object: &Value| allowance.affords_checks(&roots, object);
        let created = search::objects(self.probe, path, sampler, node)
            .take_while(affords)
            .find_map(|object| self.first_write(object));
        let witness = created.or_else(|| {
            let ends = search::update_ends(self.probe, path, sampler);
            ends.iter()
                .flat_map(|from| ends.iter().map(move |to| (from, to)))
                .take_while(|(from, to)| affords(from) && affords(to))
                .find_map(|(from, to)| self.update(from, to))
        });
        WitnessSearch {
            is_cut_short: witness.is_none() && allowance.has_run_out(),
            steps: allowance.spent(),
            witness,
        }
    }

    /// The verdict of one side on the first write of `object`. A status is written to the object as
    /// the old CRD created it, and there is no verdict if that create fails.
    fn write(&self, side: Validator, object: &Value) -> Option<Verdict> {
        if !self.is_status {
            return Some(side.create(object));
        }
        let created = Some(self.old.create(object)).filter(is_clean)?;
        Some(side.update_status(object.clone(), &created.stored))
    }

    fn rewrite(&self, side: Validator, object: &Value, stored: &Value) -> Verdict {
        if self.is_status {
            side.update_status(object.clone(), stored)
        } else {
            side.update(object, stored)
        }
    }

    fn first_write(&self, object: Value) -> Option<Witness> {
        let before = self.write(self.old, &object).filter(is_clean)?;
        let (effect, detail) = match self.new {
            Some(new) => self.effect(&before.stored, &self.write(new, &object)?)?,
            None => (Effect::Refused, "does not serve it".to_owned()),
        };
        let proof = if self.is_status {
            Proof::Status(object)
        } else {
            Proof::Create(object)
        };
        Some(Witness {
            proof,
            effect,
            detail,
        })
    }

    fn update(&self, from: &Value, to: &Value) -> Option<Witness> {
        let new = self.new?;
        let stored = self.write(self.old, from).filter(is_clean)?.stored;
        // What a first write refuses too is no fault of a transition rule.
        if !is_clean(&self.rewrite(self.old, to, &stored))
            || (self.write(new, to)?.errors()).any(|error| self.is_near(&error.path))
        {
            return None;
        }
        let after = self.rewrite(new, to, &stored);
        let detail = refusal(after.errors().find(|error| self.is_near(&error.path))?);
        let (from, to) = (from.clone(), to.clone());
        let proof = if self.is_status {
            Proof::StatusUpdate { from, to }
        } else {
            Proof::Update { from, to }
        };
        Some(Witness {
            proof,
            effect: Effect::Refused,
            detail,
        })
    }

    fn effect(&self, stored: &Value, after: &Verdict) -> Option<(Effect, String)> {
        let can_be_ours =
            |error: &&Finding| !matches!(self.probe, Probe::Rule(..)) || is_from_rule(error);
        let near = after
            .errors()
            .filter(|error| self.is_near(&error.path) || self.is_from_watcher(error))
            .filter(can_be_ours);
        if let Some(error) = near.min_by_key(|error| !self.is_about_probe(error)) {
            return Some((Effect::Refused, refusal(error)));
        }
        if matches!(
            self.probe,
            Probe::RefusedValue(..)
                | Probe::RefusedBy(..)
                | Probe::NullSeenBy(..)
                | Probe::LeftOutOfUpdate
                | Probe::Rule(..)
        ) || !after.is_certain()
        {
            return None;
        }
        let (path, before, now) = differences(stored, &after.stored)
            .into_iter()
            .find(|(path, ..)| self.is_near(path))?;
        let (effect, detail) = match (before, now) {
            (Some(_), None) if after.pruned.contains(&path) => {
                (Effect::Pruned, format!("drops {path}"))
            }
            (Some(before), None) => (
                Effect::Changed,
                format!(
                    "stores nothing at {path}, where the old stores {}",
                    brief(before)
                ),
            ),
            (None, Some(now)) => (
                Effect::Changed,
                format!(
                    "stores {} at {path}, where the old stores nothing",
                    brief(now)
                ),
            ),
            _ => (
                Effect::Changed,
                format!(
                    "stores {} at {path}, where the old stores {}",
                    brief(now?),
                    brief(before?)
                ),
            ),
        };
        Some(match after.errors().next() {
            Some(error) => (
                Effect::Refused,
                format!("{}; were that fixed, it still {detail}", refusal(error)),
            ),
            None => (effect, detail),
        })
    }

    /// A check around a null may report its error at another field, as a rule with `fieldPath` does.
    fn is_from_watcher(&self, error: &Finding) -> bool {
        let Probe::NullSeenBy(watchers) = self.probe else {
            return false;
        };
        is_from_rule(error) && (watchers.iter()).any(|(place, _)| is_in_line(&error.path, place))
    }

    /// Chooses which error to quote when there are several near the path.
    fn is_about_probe(&self, error: &Finding) -> bool {
        match self.probe {
            Probe::Rule(_, rule) => error
                .message
                .contains(rule.message.as_deref().unwrap_or(&rule.rule).trim()),
            _ => error.path.steps().len() == self.near.steps().len(),
        }
    }

    /// Whether a place in an object is at, above or below the change.
    fn is_near(&self, place: &Path) -> bool {
        is_in_line(place, self.near)
    }
}
