//! What crdgen adds to the schema that schemars gives, and how to leave it out.

use schemars::Schema;
use schemars::transform::Transform;
use serde::{Deserialize, Serialize};

use super::hint::Hint;

/// One thing that crdgen writes so that a schema fits its type more closely. An operator that has
/// shipped without it can leave it out, and take it in when its users are ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Addition {
    /// The range of an integer's Rust type, where schemars gives none: `i32`, `u32`, `IntOrString`.
    IntegerBounds,
    /// The patterns of quantities, durations, UUIDs, URLs, addresses, times and bytes, and the fixed
    /// `apiVersion` and `kind` of an embedded Kubernetes object.
    Patterns,
    /// The list and map types of Kubernetes' own types, and of lists of conditions.
    KubernetesListTypes,
    /// The list type `set` on a `BTreeSet` or a `HashSet`.
    Sets,
    /// Defaults in the schema. serde still fills them in when the operator reads an object.
    Defaults,
    /// The CEL rules on a tuple's positions and on a map's keys.
    ImpliedRules,
    /// A pattern on each timestamp, for the times that the server stores and Rust cannot read, such
    /// as `9999-12-31T23:59:59Z`. Leaving out `Patterns` leaves this out too.
    Timestamps,
    /// Outside the status, a variant of an enum refuses the fields of the other variants. A tagged
    /// enum also gets rules whose messages name the field that is missing or not allowed.
    VariantFields,
}

impl Addition {
    /// Every addition. A later release may add to it.
    pub const ALL: &[Self] = &[
        Self::IntegerBounds,
        Self::Patterns,
        Self::KubernetesListTypes,
        Self::Sets,
        Self::Defaults,
        Self::ImpliedRules,
        Self::Timestamps,
        Self::VariantFields,
    ];

    /// The additions that kube's own schemas lack.
    #[cfg(feature = "cli")]
    pub(crate) fn beyond_kube() -> impl Iterator<Item = Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(|one| *one != Self::Defaults)
    }
}

/// Leaves these additions out of a field and all below it. `Registry::without` does so everywhere.
/// What a marker asks for is never left out.
#[derive(Clone, Copy, Debug)]
pub struct Without<'a>(pub &'a [Addition]);

impl Transform for Without<'_> {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        for &addition in self.0 {
            Hint::Without(addition).leave(schema);
        }
    }
}
