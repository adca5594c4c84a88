//! Finds a value that serde reads, where the schema's plainest is not one.

use crdgen_engine::model::{Path, Step};
use serde_json::{Value, json};

use super::answer::{Answer, Refusal, Stage};
use super::change::Change;
use super::place::{Place, replace, value_at};
use super::prober::Prober;
use crate::generate::stated::HasStated;

/// Strings that a type with its own parser is likely to read.
pub(super) const PARSED_STRINGS: [&str; 16] = [
    "1",
    "1s",
    "192.0.2.1",
    "192.0.2.1:80",
    "192.0.2.0/24",
    "https://example.com/",
    "aGk=",
    "1.0.0",
    "PT1S",
    "2025-01-31T12:00:00Z",
    "2025-01-31",
    "00000000-0000-4000-8000-000000000000",
    "0 0 * * *",
    "true",
    "{}",
    "::1",
];

const MOST_REPAIRS: usize = 64;
const MOST_LEAVES: usize = 12;

impl<'s> Prober<'s> {
    /// Edits the value at `place` until serde reads it. If only one part stays unreadable, the
    /// answer is `Blocked`, and the later visit to that part reports it. `None` means that the
    /// value as a whole stays unreadable.
    pub(super) fn make_readable(
        &mut self,
        place: &Place<'s>,
        branch: Option<&Path>,
    ) -> Option<Answer> {
        for _ in 0..MOST_REPAIRS {
            let answer = self.trace(place);
            let Answer::Refused(refusal) = &answer else {
                return Some(answer);
            };
            let culprit = if refusal.at.starts_with(&place.in_object) {
                place.towards(&refusal.at)
            } else {
                place.clone()
            };
            let is_mended = match refusal.name_after("missing field") {
                Some(name) => self.add_missing(place, &culprit, name, refusal, branch),
                None => self.replace_part(place, &culprit, refusal),
            };
            if is_mended {
                continue;
            }
            self.standing.push(refusal.clone());
            if culprit.in_object != place.in_object || self.lacks_unprobed(place, refusal) {
                return Some(Answer::Blocked);
            }
            let warning =
                self.unreadable(place, &self.current(place), refusal, "`#[crd(rule(..))]`");
            self.warn(warning);
            return None;
        }
        None
    }

    fn lacks_unprobed(&self, place: &Place, refusal: &Refusal) -> bool {
        let mut is_unprobed = false;
        if let Some(name) = refusal.name_after("missing field") {
            place.schema.walk(|node| {
                is_unprobed |= (node.schema.properties.get(name))
                    .is_some_and(|field| field.stated().is_unprobed);
            });
        }
        is_unprobed
    }

    /// Adds the field `name`, which serde misses in an object at or below `culprit`. Gives false if
    /// no value for the field helps.
    fn add_missing(
        &mut self,
        place: &Place<'s>,
        culprit: &Place<'s>,
        name: &str,
        refusal: &Refusal,
        branch: Option<&Path>,
    ) -> bool {
        let value = self.current(culprit);
        let owners = descendants(culprit, &value).into_iter();
        let mut owners = owners.filter(|(_, value)| value.is_object() && value.get(name).is_none());
        let declaring = owners
            .clone()
            .find(|(owner, _)| owner.schema.properties.contains_key(name));
        let Some((owner, _)) = declaring.or(owners.next()) else {
            return false;
        };
        // If the object that lacks the field is further down, the later visit to that object
        // reports it.
        let evidence = (owner.in_object == place.in_object)
            .then(|| self.missing(&owner, name, refusal))
            .flatten();
        if owner.schema.properties.contains_key(name)
            && let Some(field) = owner.field(name)
        {
            let Some(value) = self.plain(&field) else {
                return false;
            };
            if evidence.is_some() && field.schema.default.is_none() {
                self.propose(
                    &owner,
                    Change::Require(name.to_owned(), branch.cloned()),
                    evidence,
                );
            }
            self.put(&field, Some(value));
            return true;
        }
        match name {
            "metadata" if evidence.is_some() => {
                self.propose(&owner, Change::EmbedResource, evidence)
            }
            _ => self.warn(evidence),
        }
        let path = owner.in_object.with(Step::Field(name.to_owned()));
        any_values().any(|value| {
            replace(&mut self.object, &path, Some(value));
            self.ask(place).refusal().is_none_or(|now| {
                now.at != path
                    && (now.at != refusal.at
                        || now
                            .name_after("missing field")
                            .is_some_and(|other| other != name))
            })
        })
    }

    /// Tries other values at `culprit`, then at each scalar inside it, then at all its strings.
    fn replace_part(&mut self, place: &Place<'s>, culprit: &Place<'s>, refusal: &Refusal) -> bool {
        let original = self.current(culprit);
        let is_whole = culprit.in_object == place.in_object;
        let mut leaves = descendants(culprit, &original);
        leaves.retain(|(leaf, value)| {
            if leaf.in_object == culprit.in_object {
                !is_whole
            } else {
                !value.is_object() && !value.is_array() && leaf.schema.allowed_values().is_empty()
            }
        });
        leaves.truncate(MOST_LEAVES);
        let mut edits = Vec::new();
        for (leaf, _) in &leaves {
            let cases = self.cases(leaf).into_iter().map(|case| case.value);
            let values = cases.chain(self.likely_scalars(leaf)).chain(any_values());
            edits.extend(values.map(|value| (vec![leaf.in_object.clone()], value)));
        }
        let strings = leaves.iter().filter(|(_, value)| value.is_string());
        let strings: Vec<_> = strings.map(|(leaf, _)| leaf.in_object.clone()).collect();
        if strings.len() > 1 {
            edits.extend(PARSED_STRINGS.map(|text| (strings.clone(), json!(text))));
        }
        for (paths, value) in edits {
            for path in &paths {
                replace(&mut self.object, path, Some(value.clone()));
            }
            let is_past =
                |now: &Refusal| !now.at.starts_with(&refusal.at) && now.stage == Stage::Reading;
            if self.ask(place).refusal().is_none_or(is_past) {
                return true;
            }
            self.put(culprit, Some(original.clone()));
        }
        // An optional part can be left out.
        let mut path = culprit.in_object.clone();
        while path.steps().len() > place.in_object.steps().len() {
            let (part, last) = (path.clone(), path.pop());
            let owner = place.towards(&path);
            if matches!(last, Some(Step::Field(name)) if !owner.schema.requires(&name) && (owner.in_object == place.in_object || !owner.has_branches()))
                && value_at(&self.object, &part).is_some()
            {
                let removed = replace(&mut self.object, &part, None);
                if self
                    .ask(place)
                    .refusal()
                    .is_none_or(|now| !path.starts_with(&now.at))
                {
                    return true;
                }
                replace(&mut self.object, &part, removed);
            }
        }
        false
    }
}

/// Lists `value` and every value inside it, each with its place.
fn descendants<'s, 'v>(place: &Place<'s>, value: &'v Value) -> Vec<(Place<'s>, &'v Value)> {
    let mut all = vec![(place.clone(), value)];
    for (part, value) in place.parts(value) {
        all.extend(descendants(&part, value));
    }
    all
}

/// A value of each JSON type, for a place that the schema does not describe.
fn any_values() -> impl Iterator<Item = Value> {
    let others = [
        json!({}),
        json!("example"),
        json!(1),
        json!(true),
        json!([]),
        Value::Null,
    ];
    others.into_iter().chain(PARSED_STRINGS.map(Value::from))
}
