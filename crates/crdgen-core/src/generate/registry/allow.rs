//! Warnings that an author has allowed, and ids that cannot be.

use crdgen_engine::model::{Crd, Finding, LintRule, Path};

use crdgen_engine::lint::allowable;

pub(super) fn unknown_in_settings(allowed: &[String]) -> impl Iterator<Item = Finding> {
    allowed.iter().filter_map(|id| unknown(id, Path::root))
}

pub(super) fn unknown_in_markers(crd: &Crd) -> impl Iterator<Item = Finding> {
    let mut findings = Vec::new();
    for version in &crd.versions {
        let Some(root) = &version.schema else {
            continue;
        };
        root.walk(|node| {
            let ids = node.schema.origin.allowed.iter();
            let unknown = ids.filter_map(|id| unknown(id, || node.path()));
            findings.extend(unknown.map(|finding| Finding {
                resource: Some(crd.name().to_owned()),
                version: Some(version.name.clone()),
                ..finding
            }));
        });
    }
    findings.into_iter()
}

fn unknown(id: &str, path: impl FnOnce() -> Path) -> Option<Finding> {
    let refusal = allowable(id).err()?;
    Some(Finding::new(LintRule::UnknownRule, path(), refusal.to_string()).with_help(refusal.help()))
}

/// Whether a marker at or above the finding's field allows the finding. kube lets no marker stand
/// on the root, so a marker on the spec also covers findings about the root or the whole CRD.
pub(super) fn is_marked(crd: &Crd, finding: &Finding) -> bool {
    let spec = Path::of(["spec"]);
    let is_about_field = finding.version.is_some() && !finding.path.steps().is_empty();
    let path = if is_about_field { &finding.path } else { &spec };
    finding.can_be_allowed()
        && (crd.versions.iter())
            .filter(|version| finding.version.as_ref().is_none_or(|v| *v == version.name))
            .filter_map(|version| version.schema.as_ref())
            .flat_map(|root| root.along(path))
            .any(|schema| schema.origin.allowed.iter().any(|id| id == finding.rule()))
}
