//! Learns from serde in which order the author wrote a type's fields, since schemars sorts them.

use crdgen_engine::model::{Path, Schema, Step};

use super::answer::Answer;
use super::place::Place;
use super::prober::Prober;
use crate::generate::stated::HasStated;

/// The names of an object's fields, and the path of that object in the schema.
pub(super) type FieldOrder = (Path, Vec<String>);

impl Prober<'_> {
    /// `answer` is what serde wrote for a value that has every field.
    pub(super) fn note_order(&mut self, place: &Place, answer: &Answer) {
        let names = match (self.asked(place).fields, answer) {
            (Some(names), _) => names.iter().map(|&name| name.to_owned()).collect(),
            // serde names no fields of a tagged enum, or of a struct that has a flattened field.
            (None, Answer::Written(output)) => keys_at(&output.text, &place.in_object),
            (None, _) => return,
        };
        self.field_orders.push((place.in_schema.clone(), names));
    }
}

/// Reads the JSON as YAML, because serde_yaml keeps the order of keys and serde_json does not.
fn keys_at(json: &str, path: &Path) -> Vec<String> {
    let whole: serde_yaml::Value = serde_yaml::from_str(json).unwrap_or_default();
    let value = path.steps().iter().fold(&whole, |value, step| match step {
        Step::Field(name) => &value[name.as_str()],
        Step::Index(index) => &value[*index],
        _ => value,
    });
    let keys = value
        .as_mapping()
        .into_iter()
        .flat_map(|members| members.keys());
    keys.filter_map(|key| Some(key.as_str()?.to_owned()))
        .collect()
}

/// An enum has an order for each variant. Its fields follow one variant after another.
pub(super) fn record(root: &mut Schema, orders: Vec<FieldOrder>) {
    for (path, names) in orders {
        if let Some(schema) = root.at_mut(&path) {
            schema.stated_mut().field_order.extend(names);
        }
    }
}
