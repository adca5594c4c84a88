//! Checks a webhook against the requests that the server can send it.

use crdgen_engine::lint::{self, MatchedRequest};
use crdgen_engine::model::{Crd, Finding, LintRule, Path};

use super::{AdmissionWebhook, FailurePolicy, Operation, Selector};
use crate::generate::registry::Resource;

impl Operation {
    fn word(self) -> &'static str {
        match self {
            Self::Create => "CREATE",
            Self::Update => "UPDATE",
            Self::Delete => "DELETE",
            Self::Connect => "CONNECT",
        }
    }
}

/// The operations that reach admission for this resource, or why there are none.
fn possible_operations(resource: &Resource, crds: &[&Crd]) -> Result<Vec<Operation>, String> {
    use Operation::{Connect, Create, Delete, Update};
    if resource.group == "admissionregistration.k8s.io"
        && resource.plural.ends_with("webhookconfigurations")
    {
        return Err(
            "matches nothing, because the server asks no webhook about webhook configurations"
                .to_owned(),
        );
    }
    let subresource = resource.subresource.as_deref();
    let Some(served) = resource.served(crds).filter(|_| subresource != Some("*")) else {
        return Ok(match subresource {
            None => vec![Create, Update, Delete],
            Some("status" | "scale") => vec![Update],
            Some(_) => vec![Create, Update, Delete, Connect],
        });
    };
    let verbs = served
        .verbs(subresource)
        .ok_or_else(|| served.missing_subresource())?;
    if matches!(
        subresource,
        Some("attach" | "exec" | "portforward" | "proxy")
    ) {
        return Ok(vec![Connect]);
    }
    let operations = [("create", Create), ("update", Update), ("delete", Delete)].into_iter();
    let operations = operations.filter(|(verb, _)| verbs.contains(verb));
    match Vec::from_iter(operations.map(|(_, operation)| operation)) {
        none if none.is_empty() => {
            Err("matches nothing, because the server asks no webhook about a read".to_owned())
        }
        operations => Ok(operations),
    }
}

fn listed(operations: &[Operation]) -> String {
    Vec::from_iter(operations.iter().map(|operation| operation.word())).join(", ")
}

impl AdmissionWebhook {
    /// It is an error if a rule matches no request, and a warning if one of its operations does not.
    pub(super) fn check_operations(&self, crds: &[&Crd]) -> Vec<Finding> {
        let check = |(resource, operations): &(Resource, Vec<Operation>)| {
            let (rule, fault) = match possible_operations(resource, crds) {
                Err(fault) => (LintRule::InvalidWebhook, fault),
                Ok(possible) => {
                    let (sent, unsent): (Vec<Operation>, Vec<Operation>) = operations
                        .iter()
                        .partition(|operation| possible.contains(operation));
                    let rule = match (sent.is_empty(), unsent.is_empty()) {
                        (_, true) => return None,
                        (true, _) => LintRule::InvalidWebhook,
                        (false, _) => LintRule::WebhookOperation,
                    };
                    let (unsent, possible) = (listed(&unsent), listed(&possible));
                    (
                        rule,
                        format!("never matches {unsent}, because the resource has only {possible}"),
                    )
                }
            };
            let message = format!("the rule for `{}` {fault}", resource.path());
            Some(Finding::new(rule, Path::root(), message))
        };
        self.rules.iter().filter_map(check).collect()
    }

    pub(super) fn check_null_variables(&self, crds: &[&Crd]) -> Option<Finding> {
        let mut requests = Vec::new();
        for (resource, operations) in &self.rules {
            let possible = possible_operations(resource, crds).unwrap_or_default();
            let sent = operations
                .iter()
                .filter(|operation| possible.contains(operation));
            requests.extend(sent.map(|operation| MatchedRequest {
                operation: operation.word(),
                group: &resource.group,
                resource: &resource.plural,
            }));
        }
        let conditions = self.match_conditions.iter().map(|(_, text)| text.as_str());
        lint::check_null_variables(&Vec::from_iter(conditions), &requests)
    }

    /// Warns if nothing can exempt the pod behind the webhook's Service from the webhook.
    pub(super) fn check_own_pod(&self) -> Option<Finding> {
        let namespace = self.client().config.service?.namespace;
        let creates_pods = |(resource, operations): &(Resource, Vec<Operation>)| {
            matches!(resource.group.as_str(), "" | "*")
                && matches!(resource.plural.as_str(), "pods" | "*")
                && matches!(resource.subresource.as_deref(), None | Some("*"))
                && operations.contains(&Operation::Create)
        };
        let tells_pods_apart = |(_, condition): &(String, String)| {
            let identities = ["metadata", "request.name", "serviceAccountName"];
            identities.iter().any(|field| condition.contains(field))
        };
        let blocks = self.failure_policy == FailurePolicy::Fail
            && self.rules.iter().any(creates_pods)
            && self.object_selector.as_ref().is_none_or(Selector::is_empty)
            && (self.namespace_selector.iter())
                .all(|selector| selector.always_selects_namespace(&namespace))
            && !self.match_conditions.iter().any(tells_pods_apart);
        blocks.then(|| {
            let message = format!(
                "while the webhook is down, no pod can be created in `{namespace}`, so its own pod cannot come back"
            );
            Finding::new(LintRule::WebhookOwnPod, Path::root(), message).with_help(format!(
                "add `.namespace_selector(Selector::new().none_of(\"kubernetes.io/metadata.name\", &[{namespace:?}]))`"
            ))
        })
    }
}
