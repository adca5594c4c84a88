//! Finds the types in CRDs from manifests, which have lost them, and gives them names.
//!
//! `import`, the reference and OpenAPI share this, so that a type has one name in all three.

mod names;
mod shapes;
mod words;

use std::collections::BTreeMap;
use std::ptr;

use crdgen_engine::go::version_priority;
use crdgen_engine::model::{Crd, Schema, Version};

pub use names::{ChosenName, Names, Place};
pub use shapes::{OF_THE_USE, Shape, Shapes, has_name, string_values};
pub use words::{lower_first, pascal_case, snake_case};

/// One version of a CRD.
#[derive(Clone, Copy)]
pub struct Kind<'c> {
    pub crd: &'c Crd,
    pub version: &'c Version,
    pub schema: &'c Schema,
}

/// The kinds of each version of each group. A group follows the one that it is a subdomain of, the
/// version that clients prefer is first, and `Issuer` stands before `ClusterIssuer`.
pub fn by_version(crds: &[Crd]) -> Vec<Vec<Kind<'_>>> {
    let mut apis = BTreeMap::<_, Vec<_>>::new();
    for crd in crds {
        for version in &crd.versions {
            let group = Vec::from_iter(crd.group.rsplit('.'));
            let kinds = apis
                .entry((group, version_priority(&version.name), &version.name))
                .or_default();
            kinds.extend(version.schema.as_ref().map(|schema| Kind {
                crd,
                version,
                schema,
            }));
        }
    }
    for kinds in apis.values_mut() {
        kinds.sort_by_key(|kind| (kind.name().len(), kind.name()));
    }
    apis.into_values()
        .filter(|kinds| !kinds.is_empty())
        .collect()
}

impl<'c> Kind<'c> {
    pub fn name(self) -> &'c str {
        &self.crd.names.kind
    }

    pub fn api_version(self) -> String {
        self.crd.api_version(self.version)
    }
}

/// Names the types in the schemas, as if they came from Rust.
pub(crate) fn name_types(crds: &mut [Crd], chosen: &[ChosenName]) {
    let mut found = BTreeMap::new();
    for kinds in by_version(crds) {
        let shapes = Shapes::of(&kinds);
        let names = Names::of(&kinds, &shapes, chosen);
        let mut descriptions = BTreeMap::new();
        for kind in kinds {
            kind.schema.walk(|node| {
                if let Some(name) = shapes.get(node.schema).and_then(|shape| names.get(shape)) {
                    let description = descriptions.entry(name).or_insert(&node.schema.description);
                    found.insert(
                        ptr::from_ref(node.schema),
                        (name.to_owned(), description.clone()),
                    );
                }
            });
        }
    }
    let versions = crds.iter_mut().flat_map(|crd| &mut crd.versions);
    for root in versions.flat_map(|version| &mut version.schema) {
        root.walk_mut(&mut |schema| {
            let is_empty = schema.properties.is_empty() && schema.enum_values.is_empty();
            if let Some((name, description)) =
                found.remove(&ptr::from_ref(schema)).filter(|_| !is_empty)
            {
                schema.origin.type_name = Some(name);
                schema.origin.type_doc = description;
                schema.origin.is_named_by_shape = true;
            }
        });
    }
}
