//! Numbers at and beside the bounds that matter.

use serde_json::Value;

use super::Hints;
use crate::model::{Schema, Type, number};

/// Candidates of type `ty`, not yet checked against the schema.
pub(super) fn near(schema: &Schema, ty: Type, name: &str, hints: &Hints) -> Vec<Value> {
    let usual = if name.to_lowercase().ends_with("port") {
        8080.0
    } else {
        1.0
    };
    let mut anchors = vec![usual];
    anchors.extend(&hints.numbers);
    anchors.extend(schema.minimum.into_iter().chain(schema.maximum));
    anchors.push(0.0);

    let mut values = Vec::new();
    let step = schema.multiple_of.filter(|&step| step > 0.0).unwrap_or(1.0);
    for &anchor in &anchors {
        let nearest = (anchor / step).round();
        for offset in [0, 1, -1, 2, -2] {
            // Past 2^53, only an integer can tell a number from its neighbour.
            let whole = (nearest as i64).checked_add(offset);
            values.push(
                match whole.and_then(|whole| whole.checked_mul(step as i64)) {
                    Some(whole) if step.fract() == 0.0 => Value::from(whole),
                    _ => number((nearest + offset as f64) * step),
                },
            );
        }
    }
    if ty == Type::Number {
        let mut rising = anchors.clone();
        rising.sort_by(f64::total_cmp);
        let between = rising.windows(2).map(|pair| pair[0].midpoint(pair[1]));
        let beside = anchors
            .iter()
            .flat_map(|&at| [at + 0.5, at - 0.5, at, at * 2.0]);
        values.extend(beside.chain(between).map(number));
    }
    values
}
