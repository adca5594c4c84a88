//! Finds the types in CRDs that were read from manifests, and names them. A manifest has no type
//! names: it repeats the schema of a type wherever the type is used.
//!
//! `import`, the reference and OpenAPI share this, so that a type has one name in all three.

mod chosen;
mod identity;
mod kind;
mod meaning;
mod members;
mod names;
mod shapes;
mod words;

use std::collections::BTreeMap;
use std::ptr;

use crdgen_engine::model::Crd;

pub use chosen::{ChosenName, KindPath, NameSource};
pub use identity::{Identities, Identity, MergedType, Purpose};
pub use kind::{Kind, by_version};
pub use names::Names;
pub use shapes::{PER_FIELD_KEYWORDS, is_struct_or_enum, string_values};
pub use words::{lower_first, pascal_case, singular, snake_case};

/// Records a type name on each struct and enum in the schemas, as a schema from a Rust type has.
pub(crate) fn name_types(crds: &mut [Crd], chosen: &[ChosenName]) {
    let mut found = BTreeMap::new();
    for kinds in by_version(crds) {
        let identities = Identities::of(&kinds, chosen, Purpose::Documentation);
        let names = Names::of(&kinds, &identities, chosen);
        for kind in kinds {
            kind.schema.walk(|node| {
                if let Some(identity) = identities.get(node.schema)
                    && let Some(name) = names.get(identity)
                {
                    let description = identities.merged(identity).description;
                    found.insert(
                        ptr::from_ref(node.schema),
                        (name.to_owned(), description.map(str::to_owned)),
                    );
                }
            });
        }
    }
    let versions = crds.iter_mut().flat_map(|crd| &mut crd.versions);
    for root in versions.flat_map(|version| &mut version.schema) {
        root.walk_mut(&mut |schema| {
            let is_empty = schema.properties.is_empty() && schema.enum_values.is_empty();
            if !is_empty && let Some((name, description)) = found.remove(&ptr::from_ref(schema)) {
                schema.origin.type_name = Some(name);
                schema.origin.type_doc = description;
                schema.origin.is_named_by_shape = true;
            }
        });
    }
}
