//! From Kubernetes 1.36, a field takes no value if one of its bounds does not fit its format. A registry
//! that supports 1.36 repairs such a field, so an exact import has to declare an older range.

use crdgen_engine::Targets;
use crdgen_engine::model::Crd;
use crdgen_engine::validate::fit_bounds;

use crate::request::{Form, Request};

/// The call that keeps a registry from making the repair.
pub(crate) const OLDER_RANGE: &str = ".kubernetes(crdgen::Target::V1_34..=crdgen::Target::V1_35)";

/// Whether this import can only give the CRD again under [`OLDER_RANGE`].
pub(crate) fn needs_older_range(crd: &Crd, request: &Request) -> bool {
    let mut schemas = crd.versions.iter().flat_map(|version| &version.schema);
    request.form == Form::Exact
        && schemas.any(|schema| {
            let mut repaired = schema.clone();
            fit_bounds(&mut repaired, Targets::default());
            repaired != *schema
        })
}
