//! Keeps `emit` and `generate` from writing a CRD that the server would refuse.

use crdgen_engine::Targets;
use crdgen_engine::crds::{BatchKey, Definition, Shelf};
use crdgen_engine::model::{Crd, Finding};

use super::output::{eprint, print_annotations};
use crate::cli::report;
use crate::generate::registry::{Built, Bundle, Registry, Settings};
use crate::project::config::Config;

/// An empty registry is an error: `generate` would take every file for stale.
pub(super) fn build(registry: &Registry) -> anyhow::Result<Built> {
    let built = registry.build_unchecked();
    anyhow::ensure!(
        !built.is_empty(),
        "no kinds are registered: name them in `registry![..]`"
    );
    Ok(built)
}

/// Lints the registry's CRDs and prints every finding to stderr. Gives `None` if a finding is an
/// error.
pub(super) fn checked(built: Built, settings: &Settings, config: &Config) -> Option<Bundle> {
    passes(&findings(&built, settings, config)).then(|| built.into_bundle())
}

/// As [`checked`]. With `annotates`, the findings also go to stdout as annotations for GitHub.
pub(super) fn checked_for_ci(
    built: Built,
    settings: &Settings,
    config: &Config,
    annotates: bool,
) -> std::io::Result<Option<Bundle>> {
    let findings = annotated_findings(&built, settings, config, annotates)?;
    Ok(passes(&findings).then(|| built.into_bundle()))
}

/// As [`checked_for_ci`], but the warnings are only counted, so that a drift check that passes
/// prints one line.
pub(super) fn checked_for_drift(
    built: Built,
    settings: &Settings,
    config: &Config,
    annotates: bool,
) -> std::io::Result<Option<(Bundle, usize)>> {
    let findings = annotated_findings(&built, settings, config, annotates)?;
    let (errors, warnings): (Vec<_>, Vec<_>) = findings.into_iter().partition(Finding::is_error);
    Ok(passes(&errors).then(|| (built.into_bundle(), warnings.len())))
}

fn annotated_findings(
    built: &Built,
    settings: &Settings,
    config: &Config,
    annotates: bool,
) -> std::io::Result<Vec<Finding>> {
    let findings = findings(built, settings, config);
    if annotates {
        print_annotations(&report::github(&findings))?;
    }
    Ok(findings)
}

fn findings(built: &Built, settings: &Settings, config: &Config) -> Vec<Finding> {
    let mut findings = built.lint(settings);
    findings.retain(|finding| !config.allows(finding));
    findings
}

/// As [`checked`], for CRDs that were read from files. `work` gets them a batch at a time, until a
/// batch has an error. Only the errors are printed, and the fields that are left out. `lint` shows the
/// other warnings.
pub(super) fn checked_batches<T>(
    shelf: &Shelf,
    key: BatchKey,
    targets: Targets,
    mut work: impl FnMut(Vec<Definition>) -> anyhow::Result<T>,
) -> anyhow::Result<Option<Vec<T>>> {
    let (mut findings, mut results) = (Vec::new(), Vec::new());
    for batch in Shelf::batches(&[shelf], key) {
        let crds = shelf.load(|crd| batch.has(crd))?.with_target(targets);
        findings.extend(crds.errors_and_lost_fields());
        if !findings.iter().any(Finding::is_error) {
            results.push(work(crds.into_definitions())?);
        }
    }
    Ok(passes(&findings).then_some(results))
}

/// The key for work that takes each CRD alone.
pub(super) fn by_name(crd: &Crd) -> String {
    crd.name().to_owned()
}

/// The key for work that needs all the CRDs of a group together.
pub(super) fn by_group(crd: &Crd) -> String {
    crd.group.clone()
}

/// Prints the findings to stderr, and gives false if any finding is an error.
fn passes(findings: &[Finding]) -> bool {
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
