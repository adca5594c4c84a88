//! What a caller asks for.

use crdgen_core::toolkit::ChosenName;
use crdgen_engine::Target;
use crdgen_engine::model::Crd;

/// What to import, and how.
pub struct Request<'r> {
    /// All the CRDs, which need not have their schemas. The API server must accept each CRD, and no
    /// two may have the same name.
    pub crds: &'r [Crd],
    /// What the code is for.
    pub form: Form,
    /// Whether to write `pub fn registry()`.
    pub has_registry: bool,
    /// The Kubernetes that the user's k8s-openapi is built for. `None` stands for the newest.
    pub kubernetes: Option<Target>,
    /// The names that the user has chosen for some of the types.
    pub chosen_names: &'r [ChosenName],
    /// [`Imported::names`](crate::Imported::names) of the last import, or an empty text.
    pub earlier_names: &'r str,
}

/// What the imported types are for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// The types generate CRDs, and use Kubernetes' own types wherever that loses no field.
    Operator,
    /// The types generate exactly the CRDs that they came from.
    Exact,
    /// The types only read and write objects, including objects of a newer version of the CRD.
    Client,
}
