//! A rule is parsed, type-checked, priced and run.
#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|rule: &str| {
    let fields = json!({
        "s": {"type": "string", "maxLength": 9},
        "n": {"type": "integer"},
        "l": {"type": "array", "items": {"type": "integer"}},
        "m": {"type": "object", "additionalProperties": {"type": "number"}},
        "t": {"type": "string", "format": "date-time"},
    });
    let spec = json!({"type": "object", "properties": fields, "x-kubernetes-validations": [{"rule": rule}]});
    let value = json!({"s": "aé", "n": i64::MIN, "l": [1, 2], "m": {"a": 0.5}, "t": "2025-01-31T12:00:00Z"});
    crdgen_fuzz::check(spec, &[value]);
});
