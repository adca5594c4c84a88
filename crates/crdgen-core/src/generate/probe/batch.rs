//! Where serde hides the types of fields, this tries many fields in one object. Most fields are
//! plain, so a few objects settle them all.

use crdgen_engine::model::{Schema, Type, number, same_value};
use serde_json::{Value, json};

use super::place::Place;
use super::prober::Prober;

/// How many values each field gets.
const ROUNDS: usize = 2;

impl<'s> Prober<'s> {
    /// The fields that serde writes back unchanged for the values at their edges. `full` is the
    /// value at `place`.
    pub(super) fn plain_fields<'f>(
        &mut self,
        place: &Place<'s>,
        full: &Value,
        fields: &[(&'f str, Place<'s>)],
    ) -> Vec<&'f str> {
        let unknown = (fields.iter())
            .filter(|(name, field)| full.get(name).is_some() && !self.rust_type(field).is_known());
        let mut plain: Vec<_> = unknown
            .filter_map(|(name, field)| Some((*name, edges(field.schema)?)))
            .collect();
        for round in 0..ROUNDS {
            if plain.is_empty() {
                break;
            }
            let mut sent = full.clone();
            plain
                .iter()
                .for_each(|(name, values)| sent[name] = values[round].clone());
            let answer = self.try_value(place, Some(&sent));
            let written = answer.written_at(place).unwrap_or(&Value::Null);
            plain.retain(|(name, _)| same_value(&written[name], &sent[name]));
        }
        plain.into_iter().map(|(name, _)| name).collect()
    }

    /// Whether serde writes back each edge value of a list item or a map value unchanged.
    pub(super) fn is_plain_scalar(&mut self, place: &Place<'s>) -> bool {
        let mut comes_back = |value: &Value| {
            (self.try_value(place, Some(value)).written_at(place))
                .is_some_and(|written| same_value(written, value))
        };
        edges(place.schema).is_some_and(|values| values.iter().all(&mut comes_back))
    }

    /// Whether serde reads null in all the fields that `base` lacks, and writes none of them as null.
    pub(super) fn skips_nulls(
        &mut self,
        place: &Place<'s>,
        (base, full): (&Value, &Value),
        fields: &[(&str, Place<'s>)],
    ) -> bool {
        let optional = (fields.iter())
            .filter(|(name, field)| base.get(name).is_none() && !self.rust_type(field).is_known());
        let names: Vec<_> = optional.map(|(name, _)| *name).collect();
        if names.len() < 2 || place.has_branches() {
            return false;
        }
        // Only half the fields are null at a time. The other half shows whether serde read a
        // flattened `Option` at all.
        [0, 1].into_iter().all(|half| {
            let is_null = |index: usize| index % 2 == half;
            let mut sent = full.clone();
            for (index, name) in names.iter().enumerate() {
                if is_null(index) {
                    sent[name] = Value::Null;
                }
            }
            let answer = self.try_value(place, Some(&sent));
            let is_as_expected = |written: &Value| {
                (names.iter().enumerate())
                    .all(|(index, name)| written.get(name).is_none() == is_null(index))
            };
            answer.written_at(place).is_some_and(is_as_expected)
        })
    }
}

/// The values at the edges of a scalar. `None` if the schema has more than bounds.
fn edges(schema: &Schema) -> Option<[Value; ROUNDS]> {
    let is_bare = schema.enum_values.is_empty() && schema.children().next().is_none();
    let bound = |bound: Option<f64>, otherwise: f64| number(bound.unwrap_or(otherwise));
    Some(match schema.ty? {
        _ if !is_bare => return None,
        Type::String => [json!(""), json!(format!("É/ 1d{:255}", ""))],
        Type::Boolean => [json!(false), json!(true)],
        Type::Integer => {
            let most = if schema.format.as_deref() == Some("int32") {
                2e9
            } else {
                4e9
            };
            [bound(schema.minimum, -most), bound(schema.maximum, most)]
        }
        Type::Number => [bound(schema.minimum, -0.5), bound(schema.maximum, 1e30)],
        Type::Object | Type::Array => return None,
    })
}
