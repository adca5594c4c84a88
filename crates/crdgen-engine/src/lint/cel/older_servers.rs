//! Parts of a rule that an older server accepts, and then drops or gets wrong.

use super::Site;
use crate::cel::{self, ast::Kind};
use crate::lint::sink::FindingSink;
use crate::model::{LintRule, Rule};
use crate::server_version::Feature;

pub(super) fn check(rule: &Rule, site: &Site, sink: &mut FindingSink) {
    let target = sink.target;
    if rule.optional_old_self == Some(true) && !target.has(Feature::OptionalOldSelf) {
        let since = Feature::OptionalOldSelf.since();
        let message = format!("`optionalOldSelf` needs Kubernetes {since}; older servers drop it");
        let help = "for those, write one rule without `oldSelf` and one with a plain `oldSelf`";
        site.error(
            LintRule::NeedsNewerServer,
            "optionalOldSelf",
            message,
            help,
            sink,
        );
    }
    let is_wrong = target.has(Feature::AddressFunctions) && !target.has(Feature::SubnetContainment);
    if is_wrong && calls(&rule.rule, "containsCIDR") {
        let since = Feature::SubnetContainment.since();
        let message = format!(
            "before Kubernetes {since}, `containsCIDR` is false for a subnet with another first address"
        );
        let help = "write `a.containsIP(b.ip()) && a.prefixLength() <= b.prefixLength()`";
        site.error(LintRule::NeedsNewerServer, "rule", message, help, sink);
    }
}

fn calls(source: &str, name: &str) -> bool {
    cel::parse(source).is_ok_and(|program| {
        (program.root.descendants())
            .any(|expr| matches!(&expr.kind, Kind::Call { function, .. } if function == name))
    })
}
