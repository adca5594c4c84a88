//! Roles as Kubernetes objects.

use std::collections::BTreeSet;

use crdgen_engine::model::Crd;
use serde_json::{Value, json};

use super::Role;

const GROUP: &str = "rbac.authorization.k8s.io";

/// The ServiceAccounts, and then each role with its binding.
pub(in crate::generate::registry) fn manifests(roles: &[Role], crds: &[&Crd]) -> Vec<Value> {
    let accounts = roles
        .iter()
        .filter_map(|role| Some((&role.namespace, role.service_account.as_ref()?)));
    let account = |(namespace, name)| json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name, "namespace": namespace}});
    let mut objects = Vec::from_iter(BTreeSet::from_iter(accounts).into_iter().map(account));
    let mut roles = Vec::from_iter(roles);
    roles.sort_by_key(|role| &role.name);
    for role in roles {
        for (namespace, rules) in role.rules(crds) {
            objects.extend(role.objects(namespace, &rules));
        }
    }
    objects
}

impl Role {
    fn objects(&self, namespace: Option<String>, rules: &[Value]) -> impl Iterator<Item = Value> {
        // Kustomize moves every Role into an overlay's namespace, where their names must still differ.
        let name = match &namespace {
            Some(other) if *other != self.namespace => format!("{}:{other}", self.name),
            _ => self.name.clone(),
        };
        let (kind, metadata) = match namespace {
            Some(namespace) => ("Role", json!({"name": name, "namespace": namespace})),
            None => ("ClusterRole", json!({"name": name})),
        };
        let api_version = format!("{GROUP}/v1");
        let mut role =
            json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "rules": rules});
        if !self.labels.is_empty() {
            role["metadata"]["labels"] = json!(self.labels);
        }
        let binding = self.service_account.as_ref().map(|account| {
            json!({
                "apiVersion": api_version,
                "kind": format!("{kind}Binding"),
                "metadata": metadata,
                "roleRef": {"apiGroup": GROUP, "kind": kind, "name": name},
                "subjects": [{"kind": "ServiceAccount", "name": account, "namespace": self.namespace}],
            })
        });
        [role].into_iter().chain(binding)
    }
}
