//! Finds what the API server refuses in a CRD, and what it accepts although users will regret it.
//!
//! [`check`] runs the rules, which [`LintRule`](crate::model::LintRule) lists. Each file holds a family
//! of rules. Only the crate root is a stable interface.

mod allow;
mod bounds;
mod branches;
mod cel;
mod columns;
pub(crate) mod conventions;
mod conversion;
mod decoding;
mod defaults;
pub(crate) mod dropped_keys;
mod emptiness;
mod jsonpath;
mod keywords;
mod lists;
mod lossy;
mod metadata;
pub(crate) mod name_clashes;
mod names;
mod plural;
mod resources;
mod scale;
mod selectable;
mod sink;
pub(crate) mod size;
mod status;
mod structure;
mod support;
#[cfg(test)]
mod tests;
mod uncompilable;
mod versions;
mod webhook;

use crate::model::{Crd, Finding, Problem, Schema, Version, across_targets};
use crate::{Target, Targets, threads};
use sink::FindingSink;

pub use crate::cel::null_variables::MatchedRequest;
pub use allow::{NotAllowable, allowable};
pub use cel::{EXPRESSION_LIMIT, Trap, rule_cost};
pub use conversion::check_client;
pub use emptiness::check_accepts_an_object;
pub use support::Support;
pub use uncompilable::without_uncompilable;
pub use webhook::{check_match_condition, check_null_variables};

/// Checks a CRD. If it came from a manifest, `problems` holds what could not be decoded.
pub fn check(crd: &Crd, problems: &[Problem], targets: Targets) -> Vec<Finding> {
    let content = || across_targets(targets, |target| check_content(crd, problems, target));
    // Measuring a CRD takes as long as all the other rules together.
    let (mut findings, size) = threads::join(content, || size::check(crd));
    findings.extend(size);
    for finding in &mut findings {
        finding.resource = Some(crd.name().to_owned()).filter(|name| !name.is_empty());
    }
    findings
}

fn check_content(crd: &Crd, problems: &[Problem], target: Target) -> Vec<Finding> {
    let mut findings = Vec::new();
    names::check(crd, &mut findings);
    metadata::check(crd, &mut findings, target);
    plural::check(&crd.names, &mut findings);
    versions::check(crd, &mut findings);
    conversion::check(crd, &mut findings);
    selectable::check_shared(crd, &mut findings, target);

    // Defaults and rules are judged against the schema, so they would repeat any fault in the schema.
    let mut dependent = Vec::new();
    // If all versions have equal schemas, the server checks only the first, whose empty keywords may
    // differ. A registered type has no empty keywords, and its findings must name its own fields.
    let shared = crd
        .shared_schema()
        .filter(|first| first.origin.type_name.is_none());
    for (index, version) in crd.versions.iter().enumerate() {
        let Some(schema) = shared.or(version.schema.as_ref()) else {
            continue;
        };
        let sink = &mut FindingSink::new(index, version, &mut findings, target);
        check_version(version, schema, sink);
        lossy::check(crd, version, schema, sink);
        let sink = &mut FindingSink::new(index, version, &mut dependent, target);
        defaults::check(schema, sink);
        cel::check(schema, sink);
    }

    let mut findings = decoding::merge(crd, problems, findings);
    sink::drop_follow_on_findings(&mut dependent, &findings);
    findings.append(&mut dependent);
    findings
}

fn check_version(version: &Version, root: &Schema, sink: &mut FindingSink) {
    resources::check_root(root, sink);
    branches::check_declared(root, sink);
    status::check(version, root, sink);
    columns::check(version, root, sink);
    scale::check(version, root, sink);
    selectable::check(version, root, sink);
    root.walk(|node| {
        structure::check_anywhere(node, sink);
        if node.in_junctor {
            branches::check(node, sink);
        } else {
            structure::check(node, sink);
            resources::check(node, sink);
            lists::check(node, sink);
            keywords::check(node, sink);
            bounds::check(node, sink);
        }
    });
}
