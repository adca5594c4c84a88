//! Sets aside the rules and patterns that no server can compile.

use super::{check, rule_cost};
use crate::Targets;
use crate::go::pattern;
use crate::model::{Crd, Finding, Rule};
use crate::validate::check_default;

/// A copy of a refused CRD without those rules and patterns, or `None` if it has none. They refuse
/// every object, and would so hide every fault that it takes an object to show.
pub fn without_uncompilable(crd: &Crd, targets: Targets) -> Option<Crd> {
    let mut broken = Vec::new();
    for (index, version) in crd.versions.iter().enumerate() {
        let Some(root) = &version.schema else {
            continue;
        };
        root.walk(|node| {
            let is_broken = |rule: &&Rule| {
                rule.optional_old_self.is_none() && rule_cost(&rule.rule, node, targets).is_none()
            };
            let rules = Vec::from_iter(node.schema.rules.iter().filter(is_broken));
            let has_bad_pattern =
                (node.schema.pattern.as_deref()).is_some_and(|text| pattern::check(text).is_err());
            if has_bad_pattern || !rules.is_empty() {
                broken.push((index, node.path(), rules, has_bad_pattern));
            }
        });
    }
    if broken.is_empty() || !check(crd, &[], targets).iter().any(Finding::is_error) {
        return None;
    }
    let mut copy = crd.clone();
    for (index, path, rules, has_bad_pattern) in broken {
        let schema = copy.versions[index].schema.as_mut()?.at_mut(&path)?;
        schema.rules.retain(|rule| !rules.contains(&rule));
        if has_bad_pattern {
            schema.pattern = None;
        }
    }
    // A default that its own schema refuses would also refuse every object that leaves it out.
    for root in copy
        .versions
        .iter_mut()
        .flat_map(|version| &mut version.schema)
    {
        root.walk_mut(&mut |schema| {
            let is_refused =
                |default| !check_default(schema, default, targets.oldest()).is_accepted();
            if schema.default.as_ref().is_some_and(is_refused) {
                schema.default = None;
            }
        });
    }
    Some(copy)
}
