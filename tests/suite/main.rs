//! The tests that need no server, in one program so that they link once.

#![allow(
    dead_code,
    deprecated,
    reason = "most test types exist only for their schemas"
)]

#[path = "../common/mod.rs"]
mod common;

/// A registry of a `Widget` whose spec has these fields.
macro_rules! spec {
    ($($field:tt)+) => {{
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        struct Spec { $($field)+ }
        crate::common::types::registry::<Spec>()
    }};
}

/// Derives what every probed type needs.
macro_rules! types {
    ($($item:item)+) => { $(#[derive(Serialize, Deserialize, JsonSchema, Clone, Debug, PartialEq)] $item)+ };
}

mod accepted;
mod admission;
mod adoption;
mod apis;
mod attribute;
mod budgets;
mod bundled;
mod change_kinds;
mod change_report;
mod channels;
mod compatible;
mod conditions;
mod conversion;
mod defaults;
mod diff;
mod docs;
mod documented;
mod embedded;
mod emit;
mod explain;
#[cfg(unix)]
mod fake_cargo;
mod formats;
mod fuzz;
mod generate;
mod github;
mod hand_written;
#[cfg(unix)]
mod handover;
mod import;
#[cfg(unix)]
mod init;
mod kubernetes;
mod large_inputs;
mod library;
mod limits;
mod lint;
mod markers;
mod mistakes;
mod new;
mod new_defaults;
mod owners;
mod probe;
mod reading;
mod recorded;
mod reference;
mod registry;
mod release_gate;
mod repairs;
mod repositories;
mod revisions;
mod role;
mod rules;
mod shapes;
mod shipped_files;
mod stored_objects;
mod tables;
mod unsafe_upgrades;
mod validate;
mod variants;

use crdgen::Registry;
use serde_json::Value;

/// The schema of the one registered kind's spec.
#[track_caller]
fn spec(registry: &Registry) -> Value {
    common::body(&common::root_schema(&common::types::only_crd(registry))["properties"]["spec"])
}

#[track_caller]
fn spec_of<T: schemars::JsonSchema + serde::Serialize + serde::de::DeserializeOwned>() -> Value {
    spec(&common::types::registry::<T>())
}

/// Each finding as `rule path`.
fn findings(registry: &Registry) -> Vec<String> {
    let findings = registry.findings();
    findings
        .iter()
        .map(|finding| format!("{} {}", finding.rule(), finding.path()))
        .collect()
}

/// The one finding, as `lint` tells it.
#[track_caller]
fn only_finding(registry: &Registry) -> String {
    match registry.findings().as_slice() {
        [only] => only.to_string(),
        others => panic!(
            "{:#?}",
            Vec::from_iter(others.iter().map(ToString::to_string))
        ),
    }
}

/// Emits every format for the CRDs in the file `crds`, and validates the samples.
#[track_caller]
fn assert_every_format_renders(sandbox: &common::Sandbox, crds: &str) {
    let emit = |format| sandbox.run(&["emit", "--crds", crds, "--format", format]);
    for format in ["crd", "openapi", "jsonschema", "markdown"] {
        emit(format).exits(0);
    }
    let samples = emit("sample").exits(0).stdout;
    sandbox
        .pipe(&["validate", "-", "--crds", crds], samples)
        .exits(0);
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
