//! Keeps `emit` and `generate` from writing a CRD that the server would refuse.

use crdgen_engine::model::{Crd, Finding};

use super::eprint;
use crate::registry::{Built, Registry, Settings};
use crate::report;

/// An empty registry is an error: `generate` would take every file for stale.
pub(super) fn build(registry: &Registry) -> anyhow::Result<Built> {
    let built = registry.build_unchecked();
    anyhow::ensure!(
        !built.is_empty(),
        "no kinds are registered: name them in `registry![..]`"
    );
    Ok(built)
}

/// Lints the registry's CRDs and tells of every finding on stderr. Gives the CRDs unless one of
/// the findings is an error.
pub(super) fn checked(built: Built, settings: &Settings) -> Option<Vec<Crd>> {
    passes(&built.lint(settings))
        .then(|| built.definitions.into_iter().map(|one| one.crd).collect())
}

/// Tells of the findings on stderr. False if one is an error.
pub(super) fn passes(findings: &[Finding]) -> bool {
    eprint(&report::text(findings));
    match findings.iter().filter(|finding| finding.is_error()).count() {
        0 => true,
        errors => {
            let errors = report::count(errors, "error");
            eprint(&format!("Nothing was written, because of {errors}\n"));
            false
        }
    }
}
