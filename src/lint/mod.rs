//! What the API server refuses in a CRD, and what it accepts and users regret. One file a family
//! of rules; `rules.rs` lists their ids.

mod allow;
mod branches;
mod cel;
mod columns;
mod conversion;
mod decoding;
mod defaults;
mod found;
mod in_rust;
mod jsonpath;
mod keywords;
mod limits;
mod lists;
mod lossy;
mod metadata;
mod names;
mod plural;
mod registry;
mod resources;
mod rules;
mod scale;
mod selectable;
mod size;
mod status;
mod structure;
mod versions;

use rayon::prelude::*;

use crate::model::{Crd, Finding, Problem, Schema, Version};
use crate::registry::Built;
use found::Found;

pub use registry::BuildError;
pub(crate) use rules::allowable;

/// Checks one CRD. `problems` are those from decoding it, if it came from a manifest.
pub(crate) fn check(crd: &Crd, problems: &[Problem]) -> Vec<Finding> {
    // Measuring a CRD takes as long as all the other rules together.
    let (mut findings, size) = rayon::join(|| check_content(crd, problems), || size::check(crd));
    findings.extend(size);
    for finding in &mut findings {
        finding.resource = Some(crd.name().to_owned()).filter(|name| !name.is_empty());
    }
    findings
}

fn check_content(crd: &Crd, problems: &[Problem]) -> Vec<Finding> {
    let mut findings = Vec::new();
    names::check(crd, &mut findings);
    metadata::check(crd, &mut findings);
    plural::check(&crd.names, &mut findings);
    versions::check(crd, &mut findings);
    conversion::check(crd, &mut findings);
    selectable::check_shared(crd, &mut findings);

    // Defaults and rules are judged against the schema, so a fault in it would echo in them.
    let mut dependent = Vec::new();
    for (index, version) in crd.versions.iter().enumerate() {
        let Some(schema) = &version.schema else {
            continue;
        };
        let found = &mut Found::new(index, version, &mut findings);
        check_version(version, schema, found);
        lossy::check(crd, version, schema, found);
        let found = &mut Found::new(index, version, &mut dependent);
        defaults::check(schema, found);
        cel::check(schema, found);
    }

    let mut findings = decoding::merge(crd, problems, findings);
    found::drop_echoes(&mut dependent, &findings);
    findings.append(&mut dependent);
    findings
}

fn check_version(version: &Version, root: &Schema, found: &mut Found) {
    resources::check_root(root, found);
    branches::check_declared(root, found);
    status::check(version, root, found);
    columns::check(version, root, found);
    scale::check(version, root, found);
    selectable::check(version, root, found);
    root.walk(|node| {
        structure::check_anywhere(node, found);
        if node.in_junctor {
            branches::check(node, found);
        } else {
            structure::check(node, found);
            resources::check(node, found);
            lists::check(node, found);
            keywords::check(node, found);
            limits::check(node, found);
        }
    });
}

/// Everything there is to say about a registry's CRDs, with the Rust type and field of each
/// finding. Leaves out the warnings that `allowed` or a marker allows.
pub(crate) fn check_built(built: &Built, allowed: &[String]) -> Vec<Finding> {
    let checked: Vec<_> = (built.crds.par_iter())
        .flat_map_iter(|crd| allow::unknown_in_markers(crd).chain(check(crd, &[])))
        .collect();
    let findings = allow::unknown_in_settings(allowed)
        .chain(built.findings.iter().cloned())
        .chain(checked);
    let crds: std::collections::HashMap<_, _> =
        built.crds.iter().map(|crd| (crd.name(), crd)).collect();
    findings
        .filter(|finding| !is_allowed(finding, allowed))
        .filter_map(|mut finding| {
            let Some(crd) = finding.resource.as_deref().and_then(|name| crds.get(name)) else {
                return Some(finding);
            };
            in_rust::translate(crd, &mut finding);
            (!allow::is_marked(crd, &finding)).then_some(finding)
        })
        .collect()
}

/// Whether `finding` is a warning whose id is among `allowed`.
pub(crate) fn is_allowed(finding: &Finding, allowed: &[String]) -> bool {
    !finding.is_error() && allowed.iter().any(|id| id == finding.rule)
}
