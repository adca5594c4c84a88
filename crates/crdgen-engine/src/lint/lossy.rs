//! Without a webhook, the server converts an object by pruning it to the other version's schema.

use super::sink::FindingSink;
use crate::model::{
    Additional, Crd, Edge, Finding, LintRule, Node, Schema, Strategy, Type, Version,
};

const HELP: &str = "give the versions the same fields, add a conversion webhook, or stop serving one; if a patch adds the webhook, list the CRD under `conversionWebhooks` in .crdgen.yaml";

/// Finds the fields of `version` that are lost on the way to or from storage.
pub(super) fn check(crd: &Crd, version: &Version, root: &Schema, sink: &mut FindingSink) {
    if crd.strategy() != Strategy::None || !(version.served || version.storage) {
        return;
    }
    let Some(storage) = crd.storage_version() else {
        return;
    };
    let is_storage = std::ptr::eq(version, storage);
    let others: Vec<_> = if is_storage {
        crd.served_versions()
            .filter(|other| !other.storage)
            .collect()
    } else {
        vec![storage]
    };
    for other in others {
        let Some(other_root) = other.schema.as_ref().filter(|&other| other != root) else {
            continue;
        };
        let name = &other.name;
        root.walk_while(|node| {
            let message = match counterpart(node, other_root) {
                Counterpart::Kept => return false,
                Counterpart::Pruned if is_storage => {
                    format!("version `{name}` lacks this field, so an update through it erases the value")
                }
                Counterpart::Pruned => {
                    format!("the storage version `{name}` lacks this field, so its value is never stored")
                }
                Counterpart::Declared(theirs) => match node.schema.ty.zip(theirs.ty) {
                    Some((ours, theirs)) if ours != theirs && !is_storage => format!(
                        "this field has type `{ours}`, but `{theirs}` in the storage version \
                         `{name}`, and nothing converts it"
                    ),
                    Some((ours, theirs)) => return ours == theirs,
                    None => return true,
                },
            };
            let finding = Finding::new(LintRule::LossyVersions, node.path(), message);
            sink.at_schema(finding.with_help(HELP));
            false
        });
    }
}

/// What another version's schema does with a field.
enum Counterpart<'s> {
    Declared(&'s Schema),
    /// The field survives without being declared, or the path names no field at all.
    Kept,
    Pruned,
}

fn counterpart<'s>(node: &Node, other_root: &'s Schema) -> Counterpart<'s> {
    let Some((parent, edge)) = node.parent else {
        return Counterpart::Declared(other_root);
    };
    if edge.is_junctor() || super::resources::meta_type(node).is_some() {
        return Counterpart::Kept;
    }
    let theirs = match counterpart(parent, other_root) {
        Counterpart::Declared(theirs) => theirs,
        undeclared => return undeclared,
    };
    let child = match edge {
        Edge::Field(name) => theirs.member(name),
        edge => theirs.child(&edge.step()),
    };
    let keeps_scalars = theirs.additional_properties == Some(Additional::Allowed(true));
    match child {
        Some(child) => Counterpart::Declared(child),
        None if theirs.preserve_unknown_fields => Counterpart::Kept,
        None if keeps_scalars && !node.schema.is(Type::Object) => Counterpart::Kept,
        None => Counterpart::Pruned,
    }
}
