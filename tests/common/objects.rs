//! Seeded objects for a schema, made without the crate's own sampler so that they can judge it.

use fastrand::Rng;
use serde_json::{Map, Value, json};

/// A value that is meant to be valid. Each optional field is set with the chance `density`.
pub(crate) fn fill(schema: &Value, density: f64, rng: &mut Rng) -> Value {
    let values = schema["enum"]
        .as_array()
        .or(schema["anyOf"][0]["enum"].as_array());
    if let Some(values) = values {
        return values[rng.usize(..values.len())].clone();
    }
    match (schema["type"].as_str(), schema["format"].as_str()) {
        (Some("object"), _) => {
            let is_required = |name: &str| {
                schema["required"]
                    .as_array()
                    .is_some_and(|all| all.iter().any(|one| one == name))
            };
            let mut members = Map::new();
            for (name, field) in schema["properties"].as_object().into_iter().flatten() {
                if is_required(name) || rng.f64() < density {
                    members.insert(name.clone(), fill(field, density, rng));
                }
            }
            if let Some(values) = schema.get("additionalProperties") {
                members.insert("key".to_owned(), fill(values, density, rng));
            } else if schema.get("properties").is_none()
                && schema["x-kubernetes-preserve-unknown-fields"] == true
            {
                // Any map takes this, and so does a chart where its schema stops.
                members.insert("values".to_owned(), json!({"raw": "kept"}));
            }
            members.into()
        }
        (Some("array"), _) => json!([fill(&schema["items"], density, rng)]),
        (Some("string"), Some("date-time")) => json!("2025-01-31T12:00:00Z"),
        (Some("string"), Some("byte")) => json!("Ynl0ZXM="),
        (Some("string"), Some("ipv4")) => json!("192.0.2.1"),
        (Some("string"), _) if schema["anyOf"][0]["format"] == "ipv4" => json!("192.0.2.1"),
        (Some("string"), _) => json!(["on", "1_000", "text", "é\n"][rng.usize(..4)]),
        (Some("integer"), _) => json!(rng.u8(1..100)),
        (Some("number"), _) => json!(f64::from(rng.u8(..)) + 0.5),
        (Some("boolean"), _) => json!(rng.bool()),
        _ if schema["x-kubernetes-int-or-string"] == true => json!("2"),
        _ => json!({"any": [1, "thing"]}),
    }
}

/// `value` with one part replaced, removed, repeated or added.
pub(crate) fn mutate(value: &Value, rng: &mut Rng) -> Value {
    let mut value = value.clone();
    let mut place = &mut value;
    loop {
        let size = place
            .as_array()
            .map(Vec::len)
            .or(place.as_object().map(Map::len))
            .unwrap_or(0);
        if size == 0 || rng.u8(..5) == 0 {
            break;
        }
        let index = rng.usize(..size);
        place = match place {
            Value::Array(items) => &mut items[index],
            other => other
                .as_object_mut()
                .unwrap()
                .values_mut()
                .nth(index)
                .unwrap(),
        };
    }
    match (&mut *place, rng.u8(..4)) {
        (Value::Object(members), 0) if !members.is_empty() => {
            let name = members
                .keys()
                .nth(rng.usize(..members.len()))
                .unwrap()
                .clone();
            members.remove(&name);
        }
        (Value::Object(members), 1) => drop(members.insert("extra".to_owned(), odd_value(rng))),
        (Value::Array(items), 0) => drop(items.pop()),
        (Value::Array(items), 1) => items.extend(items.first().cloned()),
        (place, _) => *place = odd_value(rng),
    }
    value
}

fn odd_value(rng: &mut Rng) -> Value {
    let values = json!([null, true, 0, -1, 256, 70000, 2147483648_u64, 4294967296_u64, 1.5, "", "ab", "7", [], [1], ["a", "b"], {}, {"a": 1}]);
    values[rng.usize(..values.as_array().unwrap().len())].clone()
}
