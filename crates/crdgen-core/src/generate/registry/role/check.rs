//! What the server would refuse in a role, and what would grant nothing.

use std::collections::BTreeSet;

use crdgen_engine::go::names;
use crdgen_engine::model::{Crd, Finding, LintRule, Path};

use super::rules::needs_cluster_role;
use super::{Role, Verb};
use crate::generate::registry::served::Served;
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
                .filter_map(|(resource, verbs)| role.grant_fault(resource, verbs, crds)),
        );
        let errors = faults
            .into_iter()
            .map(|fault| Finding::new(LintRule::InvalidRole, Path::root(), fault));
        let warnings = (role.warnings(crds).into_iter())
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
        let has_rules =
            !(self.grants.is_empty() && self.reconciled.is_empty() && self.urls.is_empty());
        if !has_rules && !self.records_events {
            faults
                .push("the role grants nothing: add `reconciles(..)` or another right".to_owned());
        }
        faults.extend(
            self.urls
                .iter()
                .filter_map(|(url, verbs)| url_fault(url, verbs)),
        );
        let listed = self.watched.iter().chain(&self.reconciled);
        faults.extend(listed.filter(|resource| !resource.names.is_empty()).map(|resource| {
            format!(
                "`reconciles`, `owns` and `watches` cannot take the named resource `{}`, because a plain list or create has no name: remove `named(..)`, or use `grants` and select `metadata.name` in the watcher",
                resource.path()
            )
        }));
        faults
    }

    fn grant_fault(&self, resource: &Resource, verbs: &[Verb], crds: &[&Crd]) -> Option<String> {
        if let Some(fault) = resource.naming_fault(crds) {
            return Some(fault);
        }
        let fault = request_fault(resource, verbs, crds)
            .or_else(|| self.scope_fault(resource, verbs, crds))?;
        Some(format!("the rule for `{}` {fault}", resource.path()))
    }

    fn scope_fault(&self, resource: &Resource, verbs: &[Verb], crds: &[&Crd]) -> Option<String> {
        let Some(namespace) = &resource.namespace else {
            let is_unknown = resource.known_scope(crds).is_none() && !resource.has_wildcard_kind();
            // The rules for a reconciled resource's subresources would only repeat its error.
            let is_implied = resource.subresource.is_some()
                && (self.reconciled.iter())
                    .any(|own| own.group == resource.group && own.plural == resource.plural);
            return (self.is_namespaced && is_unknown && !is_implied).then(|| {
                "is in a namespaced role, and the resource's scope is unknown: add `namespaced()` or `cluster_wide()` to the resource".to_owned()
            });
        };
        if needs_cluster_role(resource, verbs, crds) {
            return Some("names a namespace, and the resource is cluster-wide".to_owned());
        }
        let requirement = names::dns_label(namespace).err()?;
        Some(format!(
            "names the namespace `{namespace}`, which {requirement}"
        ))
    }
}

/// Why no request can match these verbs on this resource.
fn request_fault(resource: &Resource, verbs: &[Verb], crds: &[&Crd]) -> Option<String> {
    let is_http =
        |verb: &&Verb| matches!(verb, Verb::Head | Verb::Options | Verb::Post | Verb::Put);
    if let Some(verb) = verbs.iter().find(is_http) {
        return Some(format!("has `Verb::{verb:?}`, which is only for a URL"));
    }
    if verbs.is_empty() {
        return Some("has no verbs".to_owned());
    }
    let subresource = resource.subresource.as_deref();
    if subresource == Some("*") {
        return Some(
            "grants nothing, because RBAC has no wildcard for subresources: name each subresource"
                .to_owned(),
        );
    }
    if is_authorization_only_subresource(resource) {
        return None;
    }
    let served = resource.served(crds)?;
    let Some(known) = served.verbs(subresource) else {
        return Some(served.missing_subresource());
    };
    let is_useless = |verb: &Verb| {
        let word = verb.word();
        Served::is_request_verb(&word) && !known.contains(&word.as_str())
    };
    (verbs.iter().all(is_useless)).then(|| {
        format!(
            "grants nothing: the resource has only `{}`",
            known.join("`, `")
        )
    })
}

/// Whether the server or the kubelet asks the authorizer about this subresource without serving it.
fn is_authorization_only_subresource(resource: &Resource) -> bool {
    matches!(
        (resource.plural.as_str(), resource.subresource.as_deref()),
        (_, Some("finalizers"))
            | (
                "nodes",
                Some(
                    "checkpoint"
                        | "configz"
                        | "healthz"
                        | "log"
                        | "metrics"
                        | "pods"
                        | "spec"
                        | "stats"
                )
            )
            | ("resourceclaims", Some("binding" | "driver"))
    )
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
