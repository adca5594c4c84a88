//! Confirms a candidate against both CRDs, and says what the new one does with it.

use std::sync::OnceLock;

use serde_json::Value;

use super::change::{Effect, Proof, Witness, brief};
use super::difference::{differences, is_in_line};
use super::{Change, ChangeKind, Probe, UnprovenChange, search};
use crate::Target;
use crate::model::{Crd, Finding, Path, Version};
use crate::sample::Sampler;
use crate::validate::{Validator, Verdict, is_from_rule};

pub(super) struct Sides<'c> {
    old: &'c Crd,
    new: Option<&'c Crd>,
    target: Target,
    /// Both without the status subresource, so that a create is judged as a write to `/status` is.
    for_status: OnceLock<(Crd, Option<Crd>)>,
}

/// What came of looking for a witness.
#[derive(Default)]
pub(super) struct Search {
    pub witness: Option<Witness>,
    pub steps: usize,
    /// With more steps it might have found one.
    pub is_cut_short: bool,
}

/// One version of the old CRD, and what has become of it.
struct Trial<'c> {
    old: Validator<'c>,
    new: Option<Validator<'c>>,
    /// Where an effect counts. Anywhere else it is another change's.
    near: &'c Path,
    probe: &'c Probe<'c>,
}

impl<'c> Sides<'c> {
    pub(super) fn new(old: &'c Crd, new: Option<&'c Crd>, target: Target) -> Self {
        Self {
            old,
            new,
            target,
            for_status: OnceLock::new(),
        }
    }

    /// Looks for a witness, for at most so many steps.
    pub(super) fn search(
        &self,
        UnprovenChange { change, probe }: &UnprovenChange,
        steps: usize,
    ) -> Search {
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
    ) -> Option<Search> {
        let status = Path::of(["status"]);
        let is_status = version.subresources.status && change.path.starts_with(&status);
        // A create shows only that the status is missing.
        if !is_status || change.path == status && change.rule == ChangeKind::RequiredAdded {
            let sides = (self.old, self.new);
            return Some(find(
                sides,
                version,
                &change.path,
                probe,
                self.target,
                steps,
            ));
        }
        let (old, new) = self
            .for_status
            .get_or_init(|| (without_status(self.old), self.new.map(without_status)));
        let (sides, version) = ((old, new.as_ref()), old.version(&version.name)?);
        let mut search = find(sides, version, &change.path, probe, self.target, steps);
        if let Some(witness) = &mut search.witness
            && let Proof::Create(object) = &mut witness.proof
        {
            witness.proof = Proof::Status(object.take());
        }
        Some(search)
    }
}

fn without_status(crd: &Crd) -> Crd {
    let mut crd = crd.clone();
    crd.versions
        .iter_mut()
        .for_each(|version| version.subresources.status = false);
    crd
}

fn find(
    (old, new): (&Crd, Option<&Crd>),
    version: &Version,
    path: &Path,
    probe: &Probe,
    target: Target,
    steps: usize,
) -> Search {
    let new = new.filter(|new| new.names.kind == old.names.kind);
    let new_version = new
        .and_then(|new| new.version(&version.name))
        .filter(|version| version.served);
    let trial = Trial {
        old: Validator::new(old, version, target),
        new: (new.zip(new_version)).map(|(new, version)| Validator::new(new, version, target)),
        near: path,
        probe,
    };
    let sampler = Sampler::new(old, version, target).allowing(steps);
    let (root, allowance) = (version.schema.as_ref(), sampler.allowance());
    let new_root = new_version.and_then(|version| version.schema.as_ref());
    let roots: Vec<_> = root.into_iter().chain(new_root).collect();
    let affords = |object: &Value| allowance.affords_checks(&roots, object);
    let node = root.and_then(|root| root.at(path));
    let created = search::objects(probe, path, &sampler, node)
        .take_while(affords)
        .find_map(|object| trial.create(object));
    let witness = created.or_else(|| {
        let ends = search::update_ends(probe, path, &sampler);
        ends.iter()
            .flat_map(|from| ends.iter().map(move |to| (from, to)))
            .take_while(|(from, to)| affords(from) && affords(to))
            .find_map(|(from, to)| trial.update(from, to))
    });
    Search {
        is_cut_short: witness.is_none() && allowance.has_run_out(),
        steps: allowance.spent(),
        witness,
    }
}

fn is_clean(verdict: &Verdict) -> bool {
    verdict.is_accepted() && verdict.is_certain() && verdict.pruned.is_empty()
}

fn refusal(error: &Finding) -> String {
    format!("refuses it: {}: {}", error.path, error.message)
}

impl Trial<'_> {
    fn create(&self, object: Value) -> Option<Witness> {
        let before = Some(self.old.create(&object)).filter(is_clean)?;
        let (effect, detail) = match self.new {
            Some(new) => self.effect(&before.stored, &new.create(&object))?,
            None => (Effect::Refused, "does not serve it".to_owned()),
        };
        Some(Witness {
            proof: Proof::Create(object),
            effect,
            detail,
        })
    }

    fn update(&self, from: &Value, to: &Value) -> Option<Witness> {
        let new = self.new?;
        let stored = Some(self.old.create(from)).filter(is_clean)?.stored;
        // What a create refuses too is no fault of a transition rule.
        if !is_clean(&self.old.update(to, &stored))
            || new
                .create(to)
                .errors()
                .any(|error| self.is_near(&error.path))
        {
            return None;
        }
        let detail = refusal(
            new.update(to, &stored)
                .errors()
                .find(|error| self.is_near(&error.path))?,
        );
        Some(Witness {
            proof: Proof::Update {
                from: from.clone(),
                to: to.clone(),
            },
            effect: Effect::Refused,
            detail,
        })
    }

    fn effect(&self, stored: &Value, after: &Verdict) -> Option<(Effect, String)> {
        let can_be_ours =
            |error: &&Finding| !matches!(self.probe, Probe::Rule(..)) || is_from_rule(error);
        let near = after
            .errors()
            .filter(|error| self.is_near(&error.path))
            .filter(can_be_ours);
        if let Some(error) = near.min_by_key(|error| !self.is_about_probe(error)) {
            return Some((Effect::Refused, refusal(error)));
        }
        if matches!(
            self.probe,
            Probe::RefusedValue(..) | Probe::RefusedBy(..) | Probe::Rule(..)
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

    /// Of several errors near the path, the one to quote.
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
