//! What the server would refuse in a role, what would grant nothing, and what grants too much.

use std::collections::BTreeSet;

use crdgen_engine::go::names;
use crdgen_engine::model::{Crd, Finding, LintRule, Path, Scope};

use super::{Role, Verb};
use crate::generate::registry::{Resource, allow};

pub(in crate::generate::registry) fn check(roles: &[Role], crds: &[&Crd]) -> Vec<Finding> {
    let (mut seen, mut findings) = (BTreeSet::new(), Vec::new());
    for role in roles {
        let grants = role.all_grants(crds);
        let mut faults = role.faults();
        faults.extend((!seen.insert(&role.name)).then(|| "two roles have this name".to_owned()));
        faults.extend(
            grants
                .iter()
                .filter_map(|(resource, verbs)| grant_fault(resource, verbs, crds)),
        );
        let errors = faults
            .into_iter()
            .map(|fault| Finding::new(LintRule::InvalidRole, Path::root(), fault));
        let warnings = grants
            .iter()
            .flat_map(|(resource, verbs)| [wildcard(resource, verbs), escalation(resource, verbs)]);
        let url_warnings = role
            .urls
            .iter()
            .filter(|(url, verbs)| url.ends_with('*') || verbs.contains(&Verb::All));
        let warnings = (warnings.flatten())
            .chain(url_warnings.map(|(url, _)| too_wide(url)))
            .filter(|warning| !role.allowed.iter().any(|id| id == warning.rule()));
        for mut finding in errors
            .chain(warnings)
            .chain(allow::unknown_in_settings(&role.allowed))
        {
            finding.resource = Some(format!("Role/{}", role.name));
            if !findings.contains(&finding) {
                findings.push(finding);
            }
        }
    }
    findings
}

impl Role {
    fn faults(&self) -> Vec<String> {
        let mut named = vec![
            (
                "the role's name",
                &self.name,
                names::path_segment(&self.name),
            ),
            (
                "the namespace",
                &self.namespace,
                names::dns_label(&self.namespace),
            ),
        ];
        let account = self.service_account.iter();
        named.extend(account.map(|name| {
            (
                "the ServiceAccount's name",
                name,
                names::dns_subdomain(name),
            )
        }));
        for (key, value) in &self.labels {
            named.push(("the label", key, names::qualified_name(key)));
            named.push(("the label's value", value, names::label_value(value)));
        }
        let fault = |(what, name, checked): (_, _, names::Checked)| {
            Some(format!("{what} `{name}` {}", checked.err()?))
        };
        let mut faults = Vec::from_iter(named.into_iter().filter_map(fault));
        faults.extend(
            self.name
                .is_empty()
                .then(|| "the role has no name".to_owned()),
        );
        if self.grants.is_empty() && self.reconciled.is_empty() && self.urls.is_empty() {
            faults
                .push("the role grants nothing: add `reconciles(..)` or another right".to_owned());
        }
        faults.extend(
            self.urls
                .iter()
                .filter_map(|(url, verbs)| url_fault(url, verbs)),
        );
        faults
    }
}

fn grant_fault(resource: &Resource, verbs: &[Verb], crds: &[&Crd]) -> Option<String> {
    let path = resource.path();
    let lacks = |crd: &Crd| {
        let mut subresources = crd.versions.iter().map(|version| &version.subresources);
        match resource.subresource.as_deref() {
            None | Some("*" | "finalizers") => false,
            Some("status") => !subresources.any(|all| all.status),
            Some("scale") => !subresources.any(|all| all.scale.is_some()),
            Some(_) => true,
        }
    };
    let http_verb = verbs
        .iter()
        .find(|verb| matches!(verb, Verb::Head | Verb::Options | Verb::Post | Verb::Put));
    let fault = match (&resource.namespace, http_verb) {
        _ if verbs.is_empty() => "has no verbs".to_owned(),
        _ if resource.crd(crds).is_some_and(lacks) => {
            "names a subresource that the kind does not have".to_owned()
        }
        (_, Some(verb)) => format!("has `Verb::{verb:?}`, which is only for a URL"),
        (Some(_), _) if resource.scope == Some(Scope::Cluster) => {
            "names a namespace, and the resource is cluster-wide".to_owned()
        }
        (Some(namespace), _) => match names::dns_label(namespace) {
            Err(requirement) => format!("names the namespace `{namespace}`, which {requirement}"),
            Ok(()) => return resource.fault(),
        },
        _ => return resource.fault(),
    };
    Some(format!("the rule for `{path}` {fault}"))
}

fn url_fault(url: &str, verbs: &[Verb]) -> Option<String> {
    use Verb::{All, Delete, Get, Head, Options, Patch, Post, Put};
    let is_http = |verb| {
        matches!(
            verb,
            &(All | Delete | Get | Head | Options | Patch | Post | Put)
        )
    };
    let fault = if url != "*" && !url.starts_with('/') {
        "must start with `/`"
    } else if url.trim_end_matches('*').contains('*') {
        "can have `*` only at its end"
    } else if verbs.is_empty() || !verbs.iter().all(is_http) {
        "needs HTTP's verbs, such as `Verb::Get` or `Verb::Post`"
    } else {
        return None;
    };
    Some(format!("the URL `{url}` {fault}"))
}

fn wildcard(resource: &Resource, verbs: &[Verb]) -> Option<Finding> {
    let is_wild = resource.group == "*"
        || resource.path().contains('*')
        || verbs.iter().any(|verb| verb.word() == "*");
    is_wild.then(|| too_wide(&resource.path()))
}

fn too_wide(subject: &str) -> Finding {
    let message = format!(
        "the rule for `{subject}` has a wildcard, so it also grants whatever is added later"
    );
    Finding::new(LintRule::RbacWildcard, Path::root(), message)
        .with_help("list what the operator needs, or add `.allow(\"rbac-wildcard\")` to the role")
}

fn escalation(resource: &Resource, verbs: &[Verb]) -> Option<Finding> {
    let path = resource.path();
    let is_on_roles = resource.group == "rbac.authorization.k8s.io" && path.ends_with("roles");
    let raises = |verb: &&Verb| match verb.word().as_str() {
        "bind" | "escalate" | "impersonate" | "approve" => true,
        "*" if is_on_roles || path == "serviceaccounts" => true,
        // These escalate because a token has its ServiceAccount's rights, and a node's proxy can
        // run commands in any pod on that node.
        "create" | "*" if path == "serviceaccounts/token" => true,
        _ => path == "nodes/proxy",
    };
    let verb = verbs.iter().find(raises)?.word();
    let message = format!("`{verb}` on `{path}` lets the operator raise its own rights");
    let finding = Finding::new(LintRule::RbacEscalation, Path::root(), message);
    Some(finding.with_help("if it needs that, limit it with `named(..)` and add `.allow(\"rbac-escalation\")` to the role"))
}
