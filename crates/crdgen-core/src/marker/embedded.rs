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
/// use k8s_openapi::api::core::v1::PodSpec;
///
/// #[crdgen::api]
/// #[derive(schemars::JsonSchema)]
/// struct AppSpec {
///     #[crd(keep_fields("containers", "tolerations"))]
///     #[crd(at("containers[].image", max_length = 255))]
///     pod: PodSpec,
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct At<'a, M: Transform>(pub &'a str, pub M);

impl<M: Transform> Transform for At<'_, M> {
    #[track_caller]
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

/// For a pod template that only overrides the operator's own: objects may leave out `containers`, so
/// a lone `nodeSelector` is accepted. It goes on a `PodSpec`, or on a type that holds one, such as
/// `PodTemplateSpec`.
#[derive(Clone, Copy, Debug)]
pub struct PodOverride;

impl Transform for PodOverride {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        Hint::PodOverride.leave(schema);
    }
}

/// The limits that kubebuilder puts on the values of a `Condition`: `status` is `True`, `False` or
/// `Unknown`, `reason` is one word, `type` is a qualified name, the strings have a longest length,
/// and `observedGeneration` is not negative. It goes on a condition or on a list of them.
///
/// The server then refuses a status with an empty `reason`, which is why this is a choice.
#[derive(Clone, Copy, Debug)]
pub struct ConditionLimits;

impl Transform for ConditionLimits {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        Hint::ConditionLimits.leave(schema);
    }
}
