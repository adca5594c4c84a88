//! A pattern is read as Go reads it, compiled and run.
#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|pattern: &str| {
    crdgen_fuzz::check(
        json!({"type": "string", "pattern": pattern}),
        &[json!("a1"), json!("é")],
    );
});
