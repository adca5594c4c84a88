//! The versions of some CRDs, grouped by API version.

use std::collections::BTreeMap;

use crdgen_engine::go::version_priority;
use crdgen_engine::model::{Crd, Schema, Version};

/// One version of a CRD.
#[derive(Clone, Copy)]
pub struct Kind<'c> {
    /// The whole CRD.
    pub crd: &'c Crd,
    /// The entry in the CRD's `versions`.
    pub version: &'c Version,
    /// The schema of that version.
    pub schema: &'c Schema,
}

/// Groups the kinds by API version. A group comes before its subdomains, and within a group the
/// version that clients prefer comes first. Shorter kind names come first, so `Issuer` is before
/// `ClusterIssuer`.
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
    /// For example, `Certificate`.
    pub fn name(self) -> &'c str {
        &self.crd.names.kind
    }

    /// For example, `cert-manager.io/v1`.
    pub fn api_version(self) -> String {
        self.crd.api_version(self.version)
    }
}
