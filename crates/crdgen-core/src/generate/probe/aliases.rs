//! Names that serde reads and schemars does not show, and variants that it does not read.

use std::collections::BTreeSet;

use crdgen_engine::model::Finding;
use heck::{ToKebabCase, ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};
use serde_json::{Value, json};

use super::answer::Answer;
use super::change::Change;
use super::log::Log;
use super::place::Place;
use super::prober::Prober;

/// A name that no enum has, so that serde's error lists those that it has.
pub(super) const NO_VARIANT: &str = "no such variant";

impl<'s> Prober<'s> {
    /// Finds the aliases of the fields of `full`, which has every field of `place`. serde calls an
    /// alias a "duplicate field" when the field itself is there too.
    pub(super) fn field_aliases(&mut self, place: &Place<'s>, full: &Value) {
        let mut names: BTreeSet<String> = match self.asked(place).fields {
            Some(fields) => fields.iter().map(|&name| name.to_owned()).collect(),
            // serde hides the names here, so the usual ones are guessed.
            None if self.asked(place).variants.is_none() => place
                .schema
                .properties
                .keys()
                .flat_map(|name| other_cases(name))
                .collect(),
            None => return,
        };
        names.retain(|name| {
            !place.schema.properties.contains_key(name) && !place.is_resource_field(name)
        });
        if names.len() > 1 && self.duplicated_by(place, full, names.iter()).is_none() {
            return;
        }
        for alias in &names {
            let field = self.duplicated_by(place, full, [alias].into_iter());
            if let Some(field) = field.filter(|field| place.schema.properties.contains_key(field)) {
                let evidence = self.dropped_alias(place, alias, &field);
                self.add_alias(place, &field, alias, evidence);
            }
        }
    }

    /// All the aliases of a field are one repair.
    fn add_alias(&mut self, owner: &Place, field: &str, alias: &str, evidence: Finding) {
        for repair in self
            .repairs
            .iter_mut()
            .filter(|old| old.path == owner.in_schema)
        {
            if let Change::AliasField {
                field: same,
                aliases,
            } = &mut repair.change
                && same == field
            {
                aliases.extend(
                    (!aliases.iter().any(|known| known == alias)).then(|| alias.to_owned()),
                );
                return;
            }
        }
        let change = Change::AliasField {
            field: field.to_owned(),
            aliases: vec![alias.to_owned()],
        };
        self.propose(owner, change, Some(evidence));
    }

    /// The field of which one of `names` is an alias, if any.
    fn duplicated_by<'n>(
        &mut self,
        place: &Place<'s>,
        full: &Value,
        names: impl Iterator<Item = &'n String>,
    ) -> Option<String> {
        let (mut value, last) = (full.clone(), Vec::from_iter(names.cloned()));
        for name in &last {
            value[name] = Value::Null;
        }
        let answer = self.with_value(place, Some(&value), |prober| {
            prober.ask_noting(
                place,
                Log {
                    last,
                    ..Log::default()
                },
            )
        });
        Some(answer.refusal()?.name_after("duplicate field")?.to_owned())
    }

    /// Finds the aliases of a variant, if `base`, the value at `place`, is an externally tagged
    /// variant.
    pub(super) fn variant_aliases(&mut self, place: &Place<'s>, base: &Value) {
        let members = Vec::from_iter(base.as_object().into_iter().flatten());
        let ([(name, content)], true) = (
            members.as_slice(),
            place.has_branches() || self.asked(place).variants.is_some(),
        ) else {
            return;
        };
        for alias in self.variant_names(place, &json!({NO_VARIANT: content})) {
            if !place.schema.properties.contains_key(&alias) {
                let answer = self.try_value(place, Some(&json!({&alias: content})));
                if answer
                    .written_at(place)
                    .is_some_and(|written| written.get(name).is_some())
                {
                    let evidence = self.dropped_alias(place, &alias, name);
                    self.add_alias(place, name, &alias, evidence);
                }
            }
        }
    }

    /// The names that the enum at `place` reads. `unknown` is a value of no variant.
    pub(super) fn variant_names(&mut self, place: &Place<'s>, unknown: &Value) -> Vec<String> {
        match self.asked(place).variants {
            Some(names) => names.iter().map(|&name| name.to_owned()).collect(),
            None => (self.try_value(place, Some(unknown)).refusal())
                .and_then(|refusal| refusal.expected_variants())
                .unwrap_or_default(),
        }
    }

    /// Whether the object at `place` is a variant that serde writes but does not read. If so, this
    /// proposes to remove the variant.
    pub(super) fn is_unreadable_variant(&mut self, place: &Place<'s>) -> bool {
        if !place.has_branches() {
            return false;
        }
        let (Answer::Refused(refusal), value) = (self.ask(place), self.current(place)) else {
            return false;
        };
        let Some(name) = refusal.name_after("unknown variant") else {
            return false;
        };
        let evidence = self.unreadable(
            place,
            &value,
            &refusal,
            "`#[schemars(skip)]` on the variant",
        );
        let tag = place
            .parts(&value)
            .into_iter()
            .find(|(_, member)| *member == name);
        match tag {
            Some((tag, value)) => self.propose(&tag, Change::RemoveValue(value.clone()), evidence),
            None if value.get(name).is_some() => {
                self.propose(place, Change::RemoveVariant(name.to_owned()), evidence)
            }
            None => return false,
        }
        true
    }
}

/// The other spellings that `rename_all` could give a field's name.
fn other_cases(name: &str) -> [String; 5] {
    let snake = name.to_snake_case();
    [
        name.to_lower_camel_case(),
        name.to_upper_camel_case(),
        name.to_kebab_case(),
        snake.replace('_', ""),
        snake,
    ]
}
