//! JSON values as the API server compares them.

use serde_json::Value;

/// Equality under which `1` and `1.0` are the same, since the server writes one for the other.
pub(super) fn same(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (a, b) {
        (Some(Value::Number(a)), Some(Value::Number(b))) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        (Some(Value::Array(a)), Some(Value::Array(b))) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(Some(a), Some(b)))
        }
        (Some(Value::Object(a)), Some(Value::Object(b))) => {
            a.len() == b.len() && a.iter().all(|(name, a)| same(Some(a), b.get(name)))
        }
        _ => a == b,
    }
}

/// A text that is equal for values that differ only in the order of their fields, in fields that are
/// null, or in how a number is written. Stored objects hold such texts, so the format cannot change.
pub(super) fn canonical(value: &Value) -> String {
    match value {
        Value::Object(members) => {
            let members = members.iter().filter(|(_, member)| !member.is_null());
            let mut parts = Vec::from_iter(members.map(|(name, member)| {
                format!("{}:{}", Value::from(name.as_str()), canonical(member))
            }));
            parts.sort();
            format!("{{{}}}", parts.join(","))
        }
        Value::Array(items) => {
            format!(
                "[{}]",
                Vec::from_iter(items.iter().map(canonical)).join(",")
            )
        }
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or(0.0).to_string(),
        scalar => scalar.to_string(),
    }
}

/// The 64-bit FNV-1a hash of [`canonical`].
pub(super) fn fingerprint(value: &Value) -> String {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let hash = canonical(value).bytes().fold(0xcbf2_9ce4_8422_2325, step);
    format!("{hash:016x}")
}

/// Splits `example.com/v1` into its group and its version.
pub(crate) fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.rsplit_once('/').unwrap_or(("", api_version))
}
