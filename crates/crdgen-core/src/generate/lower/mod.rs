//! A Rust type to a structural schema, as small named passes.
//!
//! [`expand`] builds a [`Draft`] from schemars' output. What a pass cannot decide where it stands,
//! it leaves on the node as a [`Note`] for the passes that then run over the whole tree.

mod branches;
pub(crate) mod defaults;
mod describe;
mod draft;
mod embedded;
mod expand;
mod formats;
mod gates;
mod go_markers;
mod hints;
mod immutable;
mod implied_rules;
mod keywords;
mod kubernetes;
mod like_kube;
mod lists;
mod make_structural;
mod members;
mod misplaced;
mod nulls;
mod rustdoc;
mod source;
pub(crate) mod tag_rules;
mod tighten;
mod union;
mod variant_branches;
pub(crate) mod verbatim;
mod widen;

use std::collections::{BTreeMap, BTreeSet};

use crdgen_engine::Targets;
use crdgen_engine::model::{Finding, LintRule, Path, Schema};

use crate::marker::{Addition, Descriptions, Hint};
use draft::{Draft, Note};

pub(crate) use gates::Gates;
pub use kubernetes::QUANTITY;
pub(crate) use like_kube::like_kube;
pub(crate) use source::{Source, declare_name};

/// The settings that shape a schema.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lowering {
    /// Unless the author chooses, brief ones; and all of them in kube's own schema.
    pub descriptions: Option<Descriptions>,
    pub is_like_kube: bool,
    pub nullable_options: bool,
    pub list_key_defaults: bool,
    pub left_out: BTreeSet<Addition>,
    /// Set for each channel as it is built.
    pub gates: Gates,
}

impl Lowering {
    pub(crate) fn adds(&self, addition: Addition) -> bool {
        !self.left_out.contains(&addition)
    }

    /// The settings at and below a node with these hints, if they change any.
    fn under<'h>(&self, hints: impl Iterator<Item = &'h Hint>) -> Option<Self> {
        let mut settings = None;
        for hint in hints {
            if let Hint::Without(addition) = hint {
                settings
                    .get_or_insert_with(|| self.clone())
                    .left_out
                    .insert(*addition);
            }
        }
        settings
    }
}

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

pub(crate) fn lower(
    source: &Source,
    has_status: bool,
    settings: &Lowering,
    targets: Targets,
) -> Lowered {
    let mut root = expand::root(source, settings);
    for_each_node(&mut root, &mut make_structural::node);
    kubernetes::key_lists(&mut root, settings);
    for_each_node(&mut root, &mut nulls::spell_out);
    if has_status {
        make_structural::drop_root_branches(&mut root);
    }
    describe::describe(&mut root, settings.descriptions.unwrap_or_default());
    finish(root, settings, targets)
}

/// Visits the nodes that give structure, parents first. Branches only validate.
fn for_each_node(schema: &mut Draft, visit: &mut impl FnMut(&mut Draft)) {
    visit(schema);
    for (edge, child) in schema.children_mut() {
        if !edge.is_junctor() {
            for_each_node(child, visit);
        }
    }
}

/// Turns the notes that are left into rules and findings.
fn finish(draft: Draft, settings: &Lowering, targets: Targets) -> Lowered {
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
                Note::Hint(Hint::Immutable) => immutable.push(node.path()),
                Note::Hint(Hint::Without(addition)) => left_out.push((*addition, node.path())),
                _ => {}
            }
        }
    });
    let mut root = draft.without_notes();
    verbatim::apply(&mut root);
    immutable::rewrite_rules(&mut root, &immutable, targets);
    findings.extend(implied_rules::add_affordable(&mut root, implied, targets));
    // The author cannot change Kubernetes' own types, but can change a marker that loses a value.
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
