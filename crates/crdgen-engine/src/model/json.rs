//! JSON values as the API server sees them.

use serde_json::Value;

/// Writes a number as Go does: a whole number has no `.0`.
pub fn number(value: f64) -> Value {
    const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;
    if value.fract() == 0.0 && value.abs() <= EXACT_INTEGERS {
        Value::from(value as i64)
    } else {
        Value::from(value)
    }
}

/// Equality under which `1` and `1.0` are the same.
pub fn same_value(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_value(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| same_value(a, b)))
        }
        _ => a == b,
    }
}

/// Sorts every object's keys. Any crate in an operator's build can turn on serde_json's
/// `preserve_order`, and output must not depend on that.
pub fn sorted(mut value: Value) -> Value {
    value.sort_all_objects();
    value
}

/// Whether a float passes for an integer. One a billionth above a positive integer does.
pub(crate) fn is_whole(float: f64) -> bool {
    const LARGEST: f64 = 9_007_199_254_740_991.0;
    let whole = float.trunc();
    float.abs() <= LARGEST
        && (float == whole || whole > 0.0 && (float - whole) / (float + whole) < 1e-9)
}
