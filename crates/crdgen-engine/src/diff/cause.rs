//! What several changes have in common, so that a report can tell them once.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ptr;

use crate::model::{Path, Schema};

/// Why a change happened, as far as other changes may share the reason.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// The change stands alone.
    #[default]
    Own,
    /// A type was edited. Every use of the type has the same number for the same place in the type.
    /// The number means nothing outside this process.
    Type(u64),
    /// Objects now pass through another version's schema, and no webhook converts them.
    OtherVersion {
        /// What happened, in the same words for every field that it affects.
        event: String,
        /// What the event does to this field.
        effect: String,
    },
    /// An annotation holds the version of the tool or the release that wrote the CRD.
    VersionAnnotation,
}

/// Recognises the types in two revisions of a schema. A manifest has no type names, so two nodes
/// count as the same type if their fields have the same names, types and descriptions.
pub(super) struct Types<'s> {
    roots: [&'s Schema; 2],
    fingerprints: HashMap<[*const Schema; 2], u64>,
}

impl<'s> Types<'s> {
    pub(super) fn new(old: &'s Schema, new: &'s Schema) -> Self {
        Self {
            roots: [old, new],
            fingerprints: HashMap::new(),
        }
    }

    /// The innermost type around `path`. With `includes_node`, that may be the type of the node at
    /// `path` itself.
    pub(super) fn around(&mut self, path: &Path, includes_node: bool) -> Cause {
        let [old, new] = self.roots;
        let depths = path.steps().len() + usize::from(includes_node);
        let nodes = old.along(path).zip(new.along(path)).take(depths);
        let types = nodes
            .enumerate()
            .filter(|(_, (old, new))| is_type(old, new));
        let Some((depth, (old, new))) = types.last() else {
            return Cause::Own;
        };
        // Two kinds whose specs look alike are still two kinds, unless Rust gives both the same type.
        if depth == 0 || depth == 1 && new.origin.type_name.is_none() {
            return Cause::Own;
        }
        let known = self.fingerprints.entry([old, new].map(ptr::from_ref));
        let mut hasher = DefaultHasher::new();
        known
            .or_insert_with(|| fingerprint(old, new))
            .hash(&mut hasher);
        path.steps()[depth..].hash(&mut hasher);
        Cause::Type(hasher.finish())
    }
}

/// Whether the node is a struct, an enum or a named Rust type.
fn is_type(old: &Schema, new: &Schema) -> bool {
    !old.properties.is_empty() || !old.allowed_values().is_empty() || new.origin.type_name.is_some()
}

/// The node's own description is left out, because that belongs to the field that has the type.
fn fingerprint(old: &Schema, new: &Schema) -> u64 {
    let mut hasher = DefaultHasher::new();
    new.origin.type_name.hash(&mut hasher);
    for side in [old, new] {
        (side.allowed_values(), side.properties.len()).hash(&mut hasher);
        for (name, field) in &side.properties {
            (name, field.ty, &field.description).hash(&mut hasher);
        }
    }
    hasher.finish()
}
