//! Confirms a candidate against both CRDs, and says what the new one does with it.

use std::sync::OnceLock;

use serde_json::Value;

use super::change::{Effect, Proof, Witness, brief};
use super::difference::{differences, is_in_line};
use super::{Change, ChangeKind, Impact, Probe, UnprovenChange, search};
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

    pub(super) fn judge(&self, UnprovenChange { change, probe }: UnprovenChange) -> Change {
        match self.witness(&change, &probe) {
            Some(witness) => Change {
                severity: Impact::Breaking,
                witness: Some(witness),
                ..change
            },
            None => change,
        }
    }

    fn witness(&self, change: &Change, probe: &Probe) -> Option<Witness> {
        if matches!(probe, Probe::None) || change.severity == Impact::Compatible {
            return None;
        }
        let version = match &change.version {
            Some(name) => self.old.version(name).filter(|version| version.served)?,
            None => self.old.served_versions().next()?,
        };
        let status = Path::of(["status"]);
        let is_status = version.subresources.status && change.path.starts_with(&status);
        // A create shows only that the status is missing.
        if !is_status || change.path == status && change.rule == ChangeKind::RequiredAdded {
            return find(
                (self.old, self.new),
                version,
                &change.path,
                probe,
                self.target,
            );
        }
        let (old, new) = self
            .for_status
            .get_or_init(|| (without_status(self.old), self.new.map(without_status)));
        let mut witness = find(
            (old, new.as_ref()),
            old.version(&version.name)?,
            &change.path,
            probe,
            self.target,
        )?;
        if let Proof::Create(object) = witness.proof {
            witness.proof = Proof::Status(object);
        }
        Some(witness)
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
) -> Option<Witness> {
    let new = new.filter(|new| new.names.kind == old.names.kind);
    let trial = Trial {
        old: Validator::new(old, version, target),
        new: new.and_then(|new| {
            Some(Validator::new(
                new,
                new.version(&version.name)
                    .filter(|version| version.served)?,
                target,
            ))
        }),
        near: path,
        probe,
    };
    let sampler = Sampler::new(old, version, target);
    let node = version.schema.as_ref().and_then(|root| root.at(path));
    let created =
        search::objects(probe, path, &sampler, node).find_map(|object| trial.create(object));
    created.or_else(|| {
        let ends = search::update_ends(probe, path, &sampler);
        ends.iter()
            .flat_map(|from| ends.iter().map(move |to| (from, to)))
            .find_map(|(from, to)| trial.update(from, to))
    })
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
