//! Markers for a field whose type is someone else's, and so cannot be annotated.

use schemars::Schema;
use schemars::transform::Transform;

use super::hint::{FieldEdit, Hint, field_list_markers};
use super::nested::keywords_of;

/// Puts another marker at a path inside the field's type. `[]` stands for a list's items, and `{}`
/// for a map's values.
///
/// ```
/// # use crdgen_core as crdgen;
/// use crdgen::marker::{At, KeepFields, MaxLength, OptionalFields};
/// use k8s_openapi::api::core::v1::PodSpec;
///
/// #[derive(schemars::JsonSchema)]
/// struct AppSpec {
///     #[schemars(transform = KeepFields(&["containers", "tolerations"]))]
///     #[schemars(transform = OptionalFields(&["containers"]))]
///     #[schemars(transform = At("containers[].image", MaxLength(255)))]
///     pod_override: PodSpec,
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct At<'a, M: Transform>(pub &'a str, pub M);

impl<M: Transform> Transform for At<'_, M> {
    fn transform(&mut self, schema: &mut Schema) {
        Hint::At(self.0.to_owned(), keywords_of(&mut self.1)).leave(schema);
    }
}

field_list_markers! {
    /// Leaves all but these fields of the type out of the schema.
    KeepFields = Hint::Fields, FieldEdit::Keep;
    /// Leaves these fields of the type out of the schema.
    DropFields = Hint::Fields, FieldEdit::Drop;
    /// Lets objects leave out these fields of the type, although its schema requires them.
    OptionalFields = Hint::Fields, FieldEdit::Optional;
}
