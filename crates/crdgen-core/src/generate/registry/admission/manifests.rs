//! Admission webhooks as Kubernetes objects.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{AdmissionWebhook, Phase};
use crate::generate::registry::CA_FROM;

/// The webhooks of each configuration, in the order in which the server calls them.
pub(super) fn configurations(
    webhooks: &[AdmissionWebhook],
) -> BTreeMap<(Phase, &str), Vec<&AdmissionWebhook>> {
    let mut configurations = BTreeMap::<_, Vec<_>>::new();
    for webhook in webhooks {
        let key = (webhook.phase, webhook.configuration.as_str());
        configurations.entry(key).or_default().push(webhook);
    }
    configurations
}

pub(in crate::generate::registry) fn manifests(webhooks: &[AdmissionWebhook]) -> Vec<Value> {
    let configuration = |((phase, name), webhooks): ((Phase, _), Vec<&AdmissionWebhook>)| {
        let mut metadata = json!({"name": name});
        if let Some(certificate) = webhooks.iter().find_map(|one| one.client().certificate) {
            metadata["annotations"] = json!({CA_FROM: certificate});
        }
        json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": format!("{phase:?}WebhookConfiguration"),
            "metadata": metadata,
            "webhooks": Vec::from_iter(webhooks.iter().map(|one| one.manifest())),
        })
    };
    configurations(webhooks)
        .into_iter()
        .map(configuration)
        .collect()
}

impl AdmissionWebhook {
    /// The webhook's manifest. It includes the server's defaults, because some GitOps tools report
    /// a filled-in field as drift.
    fn manifest(&self) -> Value {
        let rules = self.rules.iter().map(|(resource, operations)| {
            json!({
                "apiGroups": [resource.group],
                "apiVersions": [resource.version],
                "operations": BTreeSet::from_iter(operations),
                "resources": [resource.path()],
                "scope": "*",
            })
        });
        let mut webhook = json!({
            "admissionReviewVersions": ["v1"],
            "clientConfig": self.client().config,
            "failurePolicy": self.failure_policy,
            "matchPolicy": if self.is_exact { "Exact" } else { "Equivalent" },
            "name": self.name,
            "namespaceSelector": self.namespace_selector.clone().unwrap_or_default(),
            "objectSelector": self.object_selector.clone().unwrap_or_default(),
            "rules": Vec::from_iter(rules),
            "sideEffects": self.side_effects,
            "timeoutSeconds": self.timeout_seconds,
        });
        if self.phase == Phase::Mutating {
            webhook["reinvocationPolicy"] = json!(if self.is_reinvoked {
                "IfNeeded"
            } else {
                "Never"
            });
        }
        if !self.match_conditions.is_empty() {
            let condition =
                |(name, expression): &(_, _)| json!({"name": name, "expression": expression});
            webhook["matchConditions"] = self.match_conditions.iter().map(condition).collect();
        }
        webhook
    }
}
