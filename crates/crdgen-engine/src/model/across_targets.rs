//! One list of findings from the same check on several Kubernetes versions.

use std::collections::HashMap;

use super::Finding;
use crate::{Target, Targets};

/// Gives each finding once. A finding that only some versions have names those versions.
pub(crate) fn across_targets(
    targets: Targets,
    check: impl FnMut(Target) -> Vec<Finding>,
) -> Vec<Finding> {
    let mut merged: Vec<(Finding, Vec<Target>)> = Vec::new();
    let mut positions = HashMap::new();
    for (alike, findings) in targets.runs(check) {
        if alike == targets {
            return findings;
        }
        for finding in findings {
            let place = (
                finding.version.clone(),
                finding.path.clone(),
                finding.source.clone(),
            );
            let key = (
                finding.rule,
                finding.severity,
                place,
                finding.message.clone(),
            );
            let position = *positions.entry(key).or_insert(merged.len());
            match merged.get_mut(position) {
                Some((_, found_on)) if found_on.last() == Some(&alike.newest()) => {}
                Some((_, found_on)) => found_on.extend(alike.iter()),
                None => merged.push((finding, alike.iter().collect())),
            }
        }
    }
    let name_versions = |(mut finding, found_on): (Finding, Vec<Target>)| {
        if found_on.len() < targets.iter().count() {
            finding.message += &format!(" (on Kubernetes {})", Targets::describe(&found_on));
        }
        finding
    };
    merged.into_iter().map(name_versions).collect()
}
