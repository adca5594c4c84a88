//! A map's keys and values.

use serde_json::Value;

use super::answer::{Answer, Refusal};
use super::change::Change;
use super::place::Place;
use super::prober::Prober;
use super::readable::PARSED_STRINGS;
use super::rust_type::RustType;

const KEY_RULE: &str = "`#[crd(rule(\"self.all(k, k.matches('..'))\"))]`";

impl<'s> Prober<'s> {
    /// Probes the keys and the values of the map `base`, which is the value at `place`.
    pub(super) fn map(&mut self, place: &Place<'s>, base: &Value) {
        let Some(value) = place.field("key").and_then(|entry| self.plain(&entry)) else {
            return;
        };
        let with_key = |key: &str| {
            let mut map = base.clone();
            map[key] = value.clone();
            map
        };
        let mut readable = None;
        let mut refusals = Vec::new();
        for key in ["key", "Other key!", ""].into_iter().chain(PARSED_STRINGS) {
            let is_odd = !PARSED_STRINGS.contains(&key);
            if readable.is_some()
                && (!is_odd || RustType::new(self.asked(place).key_type_name).is_string())
            {
                break;
            }
            match self.key_refusal(place, key, &with_key) {
                Some(refusal) => refusals.push((key, refusal)),
                None => _ = readable.get_or_insert(key.to_owned()),
            }
        }
        let is_bool = refusals
            .first()
            .is_some_and(|(_, refusal)| refusal.message.contains("boolean"));
        let keys = (refusals
            .first()
            .and_then(|(_, refusal)| refusal.expected_variants()))
        .or(is_bool.then(|| vec!["false".to_owned(), "true".to_owned()]));
        let evidence = (refusals.iter())
            .find_map(|(key, refusal)| self.unreadable(place, &with_key(key), refusal, KEY_RULE));
        match keys {
            Some(keys) if evidence.is_some() => {
                // The next round probes the values, under these keys.
                readable = None;
                self.propose(place, Change::NameKeys(keys), evidence);
            }
            _ => self.warn(evidence),
        }
        let Some((key, entry)) = readable
            .as_ref()
            .and_then(|key| Some((key, place.field(key)?)))
        else {
            return;
        };
        self.with_value(place, Some(&with_key(key)), |prober| {
            prober.visit(&entry);
        });
    }

    /// serde's error, if it refuses the map because of this key and not because of the key's value.
    fn key_refusal(
        &mut self,
        place: &Place<'s>,
        key: &str,
        with_key: &dyn Fn(&str) -> Value,
    ) -> Option<Refusal> {
        let Answer::Refused(refusal) =
            self.with_value(place, Some(&with_key(key)), |prober| prober.trace(place))
        else {
            return None;
        };
        if refusal.at.steps().len() > place.in_object.steps().len() {
            return None;
        }
        // Where serde reads from a copy, it does not say whether the key or the value failed. A bad
        // key gives the same error with any value.
        let mut other = with_key(key);
        other[key] = serde_json::json!([[[]]]);
        let again = self.try_value(place, Some(&other));
        (again.refusal() == Some(&refusal)).then_some(refusal)
    }
}
