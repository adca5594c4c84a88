//! Makes an object that has a fault as small as it can be.

use crdgen_engine::model::sorted;
use serde_json::{Value, json};

use super::places;

/// The most objects that are tried for one fault.
const TRIALS: usize = 300;

/// Removes and shortens the parts of `object` for as long as `has_fault` holds.
pub(super) fn smallest(mut object: Value, has_fault: &dyn Fn(&Value) -> bool) -> Value {
    let mut trials = 0..TRIALS;
    let bare = json!({"name": object["metadata"]["name"]});
    let mut without_labels = object.clone();
    without_labels["metadata"] = bare;
    if has_fault(&without_labels) {
        object = without_labels;
    }
    let mut next = 0;
    while let Some((path, value)) = places::all(&object).into_iter().nth(next) {
        let candidates = [None]
            .into_iter()
            .chain(simpler(value).into_iter().map(Some));
        let smaller = (candidates.zip(&mut trials))
            .filter_map(|(value, _)| places::with(&object, &path, value))
            .find(|candidate| has_fault(candidate));
        match smaller {
            Some(smaller) => object = smaller,
            None if trials.is_empty() => break,
            None => next += 1,
        }
    }
    sorted(object)
}

/// Shorter strings and lists, and numbers that are nearer to zero. The boldest comes first.
fn simpler(value: &Value) -> Vec<Value> {
    let below = |size: u64| {
        let cuts = (0..u64::BITS).map(move |halvings| size >> halvings);
        cuts.take_while(|&cut| cut > 0).map(move |cut| size - cut)
    };
    match value {
        Value::String(text) => below(text.chars().count() as u64)
            .map(|length| String::from_iter(text.chars().take(length as usize)).into())
            .collect(),
        Value::Array(items) => below(items.len() as u64)
            .map(|length| items[..length as usize].into())
            .collect(),
        Value::Number(number) => number.as_i64().map_or_else(Vec::new, |whole| {
            let signed = |size: u64| Value::from(size as i64 * whole.signum());
            let one = (whole.unsigned_abs() > 1).then_some(1);
            one.into_iter()
                .chain(below(whole.unsigned_abs()))
                .map(signed)
                .collect()
        }),
        _ => Vec::new(),
    }
}
