//! What a role grants beyond what its author may have meant.

use crdgen_engine::model::{Crd, Finding, LintRule, Path};

use super::{Role, Verb};
use crate::generate::registry::Resource;

const RBAC: &str = "rbac.authorization.k8s.io";

/// The group, resource and verb of the rights that escalate even inside a namespace.
const ESCALATING: [(&str, &str, &str); 5] = [
    (RBAC, "roles", "escalate"),
    (RBAC, "roles", "bind"),
    (RBAC, "clusterroles", "bind"),
    ("", "serviceaccounts", "impersonate"),
    // A token has the rights of its ServiceAccount.
    ("", "serviceaccounts/token", "create"),
];

/// The rights that escalate only in a ClusterRole.
const ESCALATING_IN_CLUSTER: [(&str, &str, &str); 8] = [
    (RBAC, "clusterroles", "escalate"),
    ("", "users", "impersonate"),
    ("", "groups", "impersonate"),
    ("authentication.k8s.io", "uids", "impersonate"),
    ("authentication.k8s.io", "userextras", "impersonate"),
    ("certificates.k8s.io", "signers", "approve"),
    // A node's proxy can run commands in any pod on that node.
    ("", "nodes/proxy", "get"),
    ("", "nodes/proxy", "create"),
];

impl Role {
    pub(super) fn warnings(&self, crds: &[&Crd]) -> Vec<Finding> {
        let (mut warnings, mut cluster_wide) = (Vec::new(), Vec::new());
        for (resource, verbs) in self.all_grants(crds) {
            let is_everywhere = self.namespace_of(&resource, &verbs, crds).is_none();
            if resource.has_wildcard_kind() || verbs.iter().any(|verb| verb.word() == "*") {
                warnings.push(wildcard(&resource.path()));
            }
            let secrets = || every_secret(&resource, &verbs).filter(|_| is_everywhere);
            warnings.extend(escalation(&resource, &verbs, is_everywhere).or_else(secrets));
            cluster_wide.extend(is_everywhere.then_some(resource.plural));
        }
        for (url, verbs) in &self.urls {
            if url.ends_with('*') || verbs.contains(&Verb::All) {
                warnings.push(wildcard(url));
            }
            cluster_wide.push(url.clone());
        }
        if self.is_namespaced && !cluster_wide.is_empty() {
            cluster_wide.sort();
            cluster_wide.dedup();
            let message = format!(
                "the role is namespaced, but it also needs a ClusterRole, because no Role can grant `{}`",
                cluster_wide.join("`, `")
            );
            let help =
                "do without these rights, or add `.allow(\"rbac-cluster-wide\")` to the role";
            warnings.push(
                Finding::new(LintRule::RbacClusterWide, Path::root(), message).with_help(help),
            );
        }
        warnings
    }
}

fn wildcard(subject: &str) -> Finding {
    let message = format!(
        "the rule for `{subject}` has a wildcard, so it also grants whatever is added later"
    );
    Finding::new(LintRule::RbacWildcard, Path::root(), message)
        .with_help("list what the operator needs, or add `.allow(\"rbac-wildcard\")` to the role")
}

/// Whether the grant includes this right, by RBAC's own rules for wildcards.
fn includes(resource: &Resource, verbs: &[Verb], (group, path, verb): (&str, &str, &str)) -> bool {
    let matches = |own: &str, wanted: &str| own == "*" || own == wanted;
    let own = resource.path();
    let of_any_kind = (path.split_once('/')).is_some_and(|(_, part)| own == format!("*/{part}"));
    matches(&resource.group, group)
        && (matches(&own, path) || of_any_kind)
        && verbs.iter().any(|own| matches(&own.word(), verb))
}

fn escalation(resource: &Resource, verbs: &[Verb], is_everywhere: bool) -> Option<Finding> {
    let is_escalating = |verb: &String| {
        matches!(
            verb.as_str(),
            "bind" | "escalate" | "impersonate" | "approve"
        )
    };
    let stated = verbs.iter().map(|verb| verb.word()).find(is_escalating);
    let (verb, path) = stated.map(|verb| (verb, resource.path())).or_else(|| {
        let in_cluster = ESCALATING_IN_CLUSTER.into_iter().filter(|_| is_everywhere);
        let mut rights = ESCALATING.into_iter().chain(in_cluster);
        let (_, path, verb) = rights.find(|&right| includes(resource, verbs, right))?;
        Some((verb.to_owned(), path.to_owned()))
    })?;
    let message = format!("`{verb}` on `{path}` lets the operator raise its own rights");
    let finding = Finding::new(LintRule::RbacEscalation, Path::root(), message);
    Some(finding.with_help("if it needs that, limit it with `named(..)` and add `.allow(\"rbac-escalation\")` to the role"))
}

fn every_secret(resource: &Resource, verbs: &[Verb]) -> Option<Finding> {
    let reads = |verb| includes(resource, verbs, ("", "secrets", verb));
    (resource.names.is_empty() && ["get", "list", "watch"].into_iter().any(reads)).then(|| {
        let message = "reading all `secrets` in the cluster gives the operator the credentials of others";
        Finding::new(LintRule::RbacEscalation, Path::root(), message)
            .with_help("limit it with `in_namespace(..)` or `named(..)`, or add `.allow(\"rbac-escalation\")` to the role")
    })
}
