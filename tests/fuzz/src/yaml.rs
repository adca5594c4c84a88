//! A file is split, parsed and decoded, and the CRDs in it are linted.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(crds) = crdgen_engine::Crds::parse("crds.yaml", text) {
        crds.lint();
    }
});
