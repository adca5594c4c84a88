//! Keeps `emit` and `generate` from writing a CRD that the server would refuse.

use crdgen_engine::crds::Definition;
use crdgen_engine::model::{Finding, LintRule};
use crdgen_engine::{Crds, Targets};

use super::output::{eprint, print_annotations};
use crate::cli::report;
use crate::generate::naming;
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

/// As [`checked`], for CRDs that were read from files. Only the errors are printed, and the
/// fields that are left out. `lint` shows the other warnings.
pub(super) fn checked_manifests(
    definitions: Vec<Definition>,
    targets: Targets,
) -> anyhow::Result<Option<Bundle>> {
    let crds = Crds::distinct(definitions)?.with_target(targets);
    let mut findings = crds.lint();
    findings.retain(|finding| finding.is_error() || finding.is(LintRule::IgnoredKeyword));
    for dropped in findings.iter_mut().filter(|finding| !finding.is_error()) {
        dropped.message =
            "crdgen leaves this out of what it writes, since no server that it knows keeps it"
                .to_owned();
    }
    let crds = crds.into_definitions().into_iter().map(|one| one.crd);
    Ok(passes(&findings).then(|| Vec::from_iter(crds).into()))
}

/// As [`checked_manifests`], with names for the types in their schemas.
pub(super) fn named_manifests(
    definitions: Vec<Definition>,
    targets: Targets,
    config: &Config,
) -> anyhow::Result<Option<Bundle>> {
    let mut bundle = checked_manifests(config.with_webhooks(definitions), targets)?;
    if let Some(bundle) = &mut bundle {
        naming::name_types(&mut bundle.crds, &config.type_names);
    }
    Ok(bundle)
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
