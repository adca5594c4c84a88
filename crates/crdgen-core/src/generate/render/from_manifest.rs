//! Gives CRDs from manifests what the reference and OpenAPI otherwise take from Rust types.

use crdgen_engine::crds::Definition;
use crdgen_engine::model::{Crd, Path, Step};
use crdgen_engine::threads;

use super::recognise;
use crate::generate::naming::{self, ChosenName};
use crate::generate::stated::HasStated;

/// How much a format needs to know of the types in a schema.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    None,
    Names,
    /// Names, Kubernetes' own types, and the order of fields.
    Reference,
}

pub(crate) fn described(
    mut definitions: Vec<Definition>,
    detail: Detail,
    chosen: &[ChosenName],
) -> Vec<Crd> {
    if detail == Detail::Reference {
        threads::map(&mut definitions, note_field_order);
    }
    let mut crds = Vec::from_iter(definitions.into_iter().map(|one| one.crd));
    if detail != Detail::None {
        naming::name_types(&mut crds, chosen);
    }
    if detail == Detail::Reference {
        threads::map(&mut crds, recognise::kubernetes_types);
    }
    crds
}

/// Records the order in which the manifest has each object's fields, unless that is alphabetical.
fn note_field_order(Definition { crd, document, .. }: &mut Definition) {
    let Some(document) = document else { return };
    for (index, version) in crd.versions.iter_mut().enumerate() {
        let Some(root) = &mut version.schema else {
            continue;
        };
        let mut orders = Vec::<(Path, Vec<String>)>::new();
        root.walk_while(|node| {
            let (path, mut names) = (node.path(), Vec::from_iter(node.schema.properties.keys()));
            names.sort_by_cached_key(|&name| {
                let place =
                    document.locate(&path.with(Step::Field(name.clone())).in_manifest(index));
                (place.line, place.column)
            });
            if !names.is_sorted() {
                orders.push((path, names.into_iter().cloned().collect()));
            }
            !node.in_junctor
        });
        for (path, names) in orders {
            if let Some(schema) = root.at_mut(&path) {
                schema.stated_mut().field_order = names;
            }
        }
    }
}
