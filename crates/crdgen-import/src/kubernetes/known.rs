//! The types of k8s-openapi that an import can use, with the schemas that crdgen generates for them.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use crdgen_core::marker::{Addition, Descriptions};
use crdgen_core::{Options, Registry};
use crdgen_engine::model::{Edge, Node, Schema};
use k8s_openapi::api::{
    apps::v1 as apps, core::v1 as core, networking::v1 as networking, policy::v1 as policy,
    rbac::v1 as rbac,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The Kubernetes types that operators embed. The types of their fields are known too.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Embedded {
    claim_spec: core::PersistentVolumeClaimSpec,
    claim_status: core::PersistentVolumeClaimStatus,
    condition: meta::Condition,
    deployment_strategy: apps::DeploymentStrategy,
    disruption_budget: policy::PodDisruptionBudgetSpec,
    network_policy: networking::NetworkPolicySpec,
    object_reference: core::ObjectReference,
    pod_template: core::PodTemplateSpec,
    policy_rule: rbac::PolicyRule,
    secret_reference: core::SecretReference,
    service: core::ServiceSpec,
    stateful_set_strategy: apps::StatefulSetUpdateStrategy,
    taint: core::Taint,
}

/// What crdgen adds to Kubernetes' types and another generator may not, with its word in `without(..)`.
const ADDITIONS: [(Addition, &str); 4] = [
    (Addition::IntegerBounds, "integer_bounds"),
    (Addition::KubernetesListTypes, "kubernetes_list_types"),
    (Addition::Timestamps, "timestamps"),
    (Addition::Patterns, "patterns"),
];

/// A set of [`ADDITIONS`] that are left out, with one bit for each.
#[derive(Clone, Copy, Default)]
pub(super) struct LeftOut(usize);

pub(super) struct KnownType {
    /// The type's name in OpenAPI, such as `io.k8s.api.core.v1.Affinity`.
    name: &'static str,
    /// The type's schema, with every addition.
    pub schema: &'static Schema,
    /// Each place where Kubernetes has the type: the field's name, and the field's owner.
    pub uses: Vec<(&'static str, &'static Schema)>,
}

pub(super) static KNOWN: LazyLock<Vec<KnownType>> = LazyLock::new(|| {
    let mut known = BTreeMap::new();
    LeftOut::default().root().walk(|node| {
        if let Some(name) = struct_name(node.schema) {
            let known = known.entry(name).or_insert_with(|| KnownType {
                name,
                schema: node.schema,
                uses: Vec::new(),
            });
            known.uses.extend(field_of_kubernetes_type(node));
        }
    });
    known.into_values().collect()
});

/// The node's name, if it is one of Kubernetes' structs.
fn struct_name(schema: &Schema) -> Option<&str> {
    let is_known = schema.origin.is_kubernetes() && !schema.properties.is_empty();
    is_known.then_some(schema.origin.type_name.as_deref()?)
}

fn field_of_kubernetes_type<'s>(node: &Node<'s, '_>) -> Option<(&'s str, &'s Schema)> {
    let (field, owner) = node.lineage().find_map(|node| match node.parent? {
        (owner, Edge::Field(field)) => Some((field, owner.schema)),
        _ => None,
    })?;
    owner.origin.is_kubernetes().then_some((field, owner))
}

impl LeftOut {
    /// Leaves out each addition without which `cost` is lower.
    pub(super) fn cheapest(cost: impl Fn(Self) -> usize) -> Self {
        let mut best = (cost(Self::default()), Self::default());
        for bit in 0..ADDITIONS.len() {
            if best.0 > 0 {
                let more = Self(best.1.0 | 1 << bit);
                best = std::cmp::min_by_key(best, (cost(more), more), |(cost, _)| *cost);
            }
        }
        best.1
    }

    /// Each addition, and its word in `without(..)`.
    pub(super) fn additions(self) -> impl Iterator<Item = (Addition, &'static str)> {
        let all = ADDITIONS.into_iter().enumerate();
        all.filter_map(move |(bit, addition)| (self.0 & 1 << bit != 0).then_some(addition))
    }

    /// The schema of [`Embedded`].
    fn root(self) -> &'static Schema {
        const SETS: usize = 1 << ADDITIONS.len();
        static ROOTS: [OnceLock<Schema>; SETS] = [const { OnceLock::new() }; SETS];
        ROOTS[self.0].get_or_init(|| {
            generate(&Vec::from_iter(
                self.additions().map(|(addition, _)| addition),
            ))
        })
    }
}

fn generate(left_out: &[Addition]) -> Schema {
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
        .descriptions(Descriptions::Brief)
        .build();
    let definitions = crds.into_iter().flat_map(|crds| crds.into_definitions());
    let mut versions = definitions.flat_map(|one| one.crd.versions);
    versions.find_map(|one| one.schema).unwrap_or_default()
}

impl KnownType {
    /// For example, `Affinity`.
    pub(super) fn rust_name(&self) -> &'static str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// The type's module in k8s-openapi, and the alias that Go programs use for that package, such
    /// as `corev1`.
    pub(super) fn module(&self) -> (String, String) {
        let parts = Vec::from_iter(self.name.split('.').skip(2));
        let module = &parts[..parts.len() - 1];
        (
            format!("k8s_openapi::{}", module.join("::")),
            module[module.len() - 2..].concat(),
        )
    }

    /// For example, `corev1::Affinity`.
    pub(super) fn path(&self) -> String {
        format!("{}::{}", self.module().1, self.rust_name())
    }

    pub(super) fn schema_without(&self, left_out: LeftOut) -> &'static Schema {
        let mut found = None;
        left_out.root().walk_while(|node| {
            if found.is_none() && struct_name(node.schema) == Some(self.name) {
                found = Some(node.schema);
            }
            found.is_none()
        });
        found.unwrap_or(self.schema)
    }
}

#[cfg(test)]
mod tests {
    use super::super::newer_fields;
    use super::*;

    #[test]
    fn the_tables_of_newer_fields_are_for_this_k8s_openapi() {
        let fields: usize = KNOWN.iter().map(|one| one.schema.properties.len()).sum();
        assert_eq!(
            fields, 634,
            "k8s-openapi has changed: list its new fields in newer_fields.rs"
        );
        let newer = newer_fields::ALL.iter().map(|one| (one.owner, one.field));
        let older = (newer_fields::UP_TO_1_30.iter())
            .flat_map(|(owner, fields)| fields.iter().map(move |field| (*owner, *field)));
        for (owner, field) in newer.chain(older) {
            let has_it = |known: &KnownType| {
                known.rust_name() == owner && known.schema.properties.contains_key(field)
            };
            assert!(KNOWN.iter().any(has_it), "{owner}.{field}");
        }
    }
}
