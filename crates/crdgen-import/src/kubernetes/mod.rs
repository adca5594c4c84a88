//! Finds the parts of a schema that one of k8s-openapi's types can stand for.

mod fit;
mod newer_fields;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use crdgen_core::marker::{Addition, Descriptions};
use crdgen_core::{Options, Registry};
use crdgen_engine::model::Schema;
use k8s_openapi::api::{
    apps::v1 as apps, core::v1 as core, networking::v1 as networking, policy::v1 as policy,
    rbac::v1 as rbac,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use fit::{Fit, is_same};
pub(crate) use newer_fields::NewerField;

/// The Kubernetes types that operators embed. The types of their fields are recognised too.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Embedded {
    claim_spec: core::PersistentVolumeClaimSpec,
    claim_status: core::PersistentVolumeClaimStatus,
    condition: meta::Condition,
    deployment_strategy: apps::DeploymentStrategy,
    disruption_budget: policy::PodDisruptionBudgetSpec,
    network_policy: networking::NetworkPolicySpec,
    object_reference: core::ObjectReference,
    pod: core::PodSpec,
    policy_rule: rbac::PolicyRule,
    secret_reference: core::SecretReference,
    service: core::ServiceSpec,
    stateful_set_strategy: apps::StatefulSetUpdateStrategy,
    taint: core::Taint,
}

/// The schema that crdgen generates for each known type, by the name that schemars gives the type.
type Known = BTreeMap<String, Schema>;

static KNOWN: LazyLock<Known> = LazyLock::new(|| generate(&[Addition::IntegerBounds]));
static WITHOUT_LIST_TYPES: LazyLock<Known> =
    LazyLock::new(|| generate(&[Addition::IntegerBounds, Addition::KubernetesListTypes]));

fn generate(left_out: &[Addition]) -> Known {
    let outline = || {
        json!({
            "metadata": {"name": "alls.example.com"},
            "spec": {
                "group": "example.com", "names": {"kind": "All", "plural": "alls"}, "scope": "Cluster",
                "versions": [{"name": "v1", "served": true, "storage": true}],
            },
        })
    };
    let registry = Registry::new().register_type::<Embedded, _>(outline, Options::new().no_probe());
    let crds = registry
        .without(left_out)
        .without(&[Addition::Timestamps])
        .descriptions(Descriptions::Brief)
        .build();
    let mut known = Known::new();
    let definitions = crds.iter().flat_map(|crds| crds.definitions());
    for root in definitions
        .flat_map(|one| &one.crd.versions)
        .flat_map(|version| &version.schema)
    {
        root.walk_while(|node| {
            let schema = node.schema;

            // A struct with `labels` and `annotations` is seldom meant as a whole `ObjectMeta`, so
            // that type is left out.
            let is_metadata = schema.origin.rust_name() == Some("ObjectMeta");
            if let Some(name) = &schema.origin.type_name
                && schema.origin.is_kubernetes()
                && !schema.properties.is_empty()
                && !is_metadata
            {
                known.entry(name.clone()).or_insert_with(|| schema.clone());
            }
            !is_metadata
        });
    }
    known
}

/// A type from k8s-openapi that is used for a part of a CRD.
#[derive(Clone)]
pub(crate) struct Embedding {
    /// The type's name in OpenAPI, such as `io.k8s.api.core.v1.Affinity`.
    name: &'static str,
    pub schema: &'static Schema,
    /// Whether the CRD lacks the `x-kubernetes-list-type` keywords that crdgen would add to this
    /// type.
    pub lacks_list_types: bool,
    /// Whether the type generates exactly the schema that the CRD has.
    pub is_same: bool,
    /// The fields in the CRD that k8s-openapi has only for a recent version of Kubernetes.
    pub newer_fields: BTreeSet<NewerField>,
}

impl Embedding {
    /// Finds the k8s-openapi type that has all the node's fields. `None` if there is no such type,
    /// or if two match equally well. `field` is the name of the field that holds the node.
    pub(crate) fn find(schema: &Schema, field: &str, must_be_same: bool) -> Option<Self> {
        let fits = KNOWN
            .iter()
            .filter_map(|(name, known)| Some((name.as_str(), known, Fit::of(schema, known)?)));
        let mut fits = Vec::from_iter(fits);
        fits.sort_by_key(|(_, known, fit)| fit.rank(schema, known, field));
        let (name, known, fit) = fits.first()?;
        let is_ambiguous = fits.get(1).is_some_and(|(_, other, second)| {
            second.rank(schema, other, field) == fit.rank(schema, known, field)
        });
        let same = [(&KNOWN, false), (&WITHOUT_LIST_TYPES, true)]
            .into_iter()
            .find_map(|(table, lacks_list_types)| {
                let known = table.get(*name).filter(|known| is_same(schema, known))?;
                Some((known, lacks_list_types))
            });
        // Only an exact import leaves the list types out to make the schema the same.
        let same = same.filter(|&(_, lacks_list_types)| must_be_same || !lacks_list_types);
        (!is_ambiguous && (same.is_some() || !must_be_same)).then(|| Self {
            name,
            schema: same.map_or(*known, |(known, _)| known),
            lacks_list_types: same.is_some_and(|(_, lacks)| lacks),
            is_same: same.is_some(),
            newer_fields: fit.newer_fields.clone(),
        })
    }

    pub(crate) fn type_name(&self) -> &'static str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// The type's module in k8s-openapi, and the alias that Go programs use for that package, such
    /// as `corev1`.
    pub(crate) fn module(&self) -> (String, String) {
        let parts = Vec::from_iter(self.name.split('.').skip(2));
        let module = &parts[..parts.len() - 1];
        (
            format!("k8s_openapi::{}", module.join("::")),
            module[module.len() - 2..].concat(),
        )
    }

    /// Whether the type implements `Default`. `Condition` does not, because it has a required time.
    pub(crate) fn has_default(&self) -> bool {
        !self.is_condition()
    }

    pub(crate) fn is_condition(&self) -> bool {
        self.type_name() == "Condition"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_of_newer_fields_is_for_this_k8s_openapi() {
        let fields: usize = KNOWN.values().map(|known| known.properties.len()).sum();
        assert_eq!(
            fields, 604,
            "k8s-openapi has changed: list its new fields in newer_fields.rs"
        );
        for newer in newer_fields::ALL {
            let has_it = |known: &Schema| {
                known.origin.rust_name() == Some(newer.owner)
                    && known.properties.contains_key(newer.field)
            };
            assert!(
                KNOWN.values().any(has_it),
                "{}.{}",
                newer.owner,
                newer.field
            );
        }
    }
}
