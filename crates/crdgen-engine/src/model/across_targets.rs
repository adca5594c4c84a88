//! One list of findings from the same check on several Kubernetes versions.

use std::collections::HashMap;

use super::Finding;
use crate::{Target, Targets};

/// Gives each finding once. A finding that only some versions have names those versions.
pub(crate) fn across_targets(
    targets: Targets,
    mut check: impl FnMut(Target) -> Vec<Finding>,
) -> Vec<Finding> {
    if targets.oldest() == targets.newest() {
        return check(targets.oldest());
    }
    let mut merged: Vec<(Finding, Vec<Target>)> = Vec::new();
    let mut positions = HashMap::new();
    for target in targets.iter() {
        for finding in check(target) {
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
                Some((_, found_on)) if found_on.last() == Some(&target) => {}
                Some((_, found_on)) => found_on.push(target),
                None => merged.push((finding, vec![target])),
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
