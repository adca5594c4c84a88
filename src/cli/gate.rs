//! Keeps `emit` and `generate` from writing a CRD that the server would refuse.

use super::eprint;
use crate::lint;
use crate::model::{Crd, Finding};
use crate::registry::{Built, Registry, Settings};
use crate::report::{self, Located};

/// An empty registry is an error: `generate` would take every file for stale.
pub(super) fn build(registry: &Registry) -> anyhow::Result<Built> {
    let built = registry.build();
    anyhow::ensure!(
        !built.crds.is_empty() || !built.findings.is_empty(),
        "no kinds are registered: call `Registry::register`"
    );
    Ok(built)
}

/// Lints the registry's CRDs and tells of every finding on stderr. Gives the CRDs unless one of
/// the findings is an error.
pub(super) fn checked(built: Built, settings: &Settings) -> Option<Vec<Crd>> {
    let findings = lint::check_built(&built, &settings.allowed);
    let located = |finding: Finding| Located::new(finding, None);
    passes(&findings.into_iter().map(located).collect::<Vec<_>>()).then_some(built.crds)
}

/// Tells of the findings on stderr. False if one is an error.
pub(super) fn passes(findings: &[Located]) -> bool {
    if !findings.is_empty() {
        eprint(&report::text(findings));
    }
    let errors = findings.iter().filter(|found| found.finding.is_error());
    match errors.count() {
        0 => true,
        errors => {
            let errors = report::count(errors, "error");
            eprint(&format!("Nothing was written, because of {errors}\n"));
            false
        }
    }
}
