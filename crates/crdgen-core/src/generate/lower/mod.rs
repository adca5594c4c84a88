//! A Rust type to a structural schema, as small named passes.
//!
//! [`expand`] builds a [`Draft`] from schemars' output. What a pass cannot decide where it stands,
//! it leaves on the node as a [`draft::Note`] for the passes that then run over the whole tree.

mod branches;
mod cel_text;
mod conditions;
pub(crate) mod defaults;
mod describe;
mod draft;
mod embedded;
mod expand;
mod finish;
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
mod places;
mod rustdoc;
mod settings;
mod source;
pub(crate) mod tag_rules;
mod tighten;
mod union;
mod variant_branches;
pub(crate) mod verbatim;
mod widen;

use crdgen_engine::Targets;

use draft::Draft;
use finish::finish;

pub(crate) use finish::Lowered;
pub(crate) use immutable::UNCHANGED;
pub(crate) use like_kube::like_kube;
pub(crate) use places::{Clue, RustPlace};
pub(crate) use settings::{Gates, Lowering};
pub(crate) use source::{SchemarsOutput, declare_name};

/// Runs every pass, in order.
pub(crate) fn lower(
    source: &SchemarsOutput,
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
