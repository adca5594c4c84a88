//! The last pass, which makes a finished schema of a draft.

use std::collections::BTreeMap;

use crdgen_engine::Targets;
use crdgen_engine::model::{Finding, LintRule, Path, Schema};

use super::draft::{Draft, Note};
use super::settings::Lowering;
use super::{immutable, implied_rules, verbatim};
use crate::marker::{Addition, Hint};

/// The schema of a whole resource, and what there is to say about the types behind it.
pub(crate) struct Lowered {
    pub schema: Schema,
    pub findings: Vec<Finding>,
    pub additions: Additions,
}

/// Where in a finished schema each addition may be made.
pub(crate) struct Additions {
    /// Each addition is left out at and below its path.
    left_out: Vec<(Addition, Path)>,
}

impl Additions {
    pub(crate) fn has(&self, addition: Addition, path: &Path) -> bool {
        !(self.left_out.iter()).any(|(other, above)| *other == addition && path.starts_with(above))
    }
}

/// Turns the notes that are left into rules and findings.
pub(super) fn finish(draft: Draft, settings: &Lowering, targets: Targets) -> Lowered {
    let (mut findings, mut implied) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let mut immutable = Vec::new();
    let mut left_out = Vec::from_iter(
        settings
            .left_out
            .iter()
            .map(|&addition| (addition, Path::root())),
    );
    draft.walk(|node| {
        for note in &node.schema.notes {
            match note {
                Note::Finding(finding) => findings.push(Finding {
                    path: node.path(),
                    ..(**finding).clone()
                }),
                Note::Implied(rule) => implied.entry(node.path()).or_default().push(rule.clone()),
                Note::Hint(Hint::Immutable { .. }) => immutable.push(node.path()),
                Note::Hint(Hint::Without(addition)) => left_out.push((*addition, node.path())),
                _ => {}
            }
        }
    });
    let mut root = draft.without_notes();
    verbatim::apply(&mut root);
    immutable::rewrite_rules(&mut root, &immutable, targets);
    findings.extend(implied_rules::add_affordable(&mut root, implied, targets));
    // The author cannot change Kubernetes' own types, so warnings inside those types are dropped. A
    // lost value is still reported, because the author's own marker causes it.
    findings.retain(|finding| {
        finding.is_error()
            || finding.is(LintRule::LostValue)
            || !root
                .along(&finding.path)
                .any(|node| node.origin.is_kubernetes())
    });
    Lowered {
        schema: root,
        findings,
        additions: Additions { left_out },
    }
}
