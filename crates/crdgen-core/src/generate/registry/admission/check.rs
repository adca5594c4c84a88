//! What the server would refuse in an admission webhook, and what would never match.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crdgen_engine::go::names;
use crdgen_engine::model::{Crd, Finding, LintRule, Path, Schema};
use crdgen_engine::{Targets, lint};

use super::manifests::configurations;
use super::{AdmissionWebhook, Operation, Phase};
use crate::generate::lower::{self, Lowering, SchemarsOutput};
use crate::generate::panics;
use crate::generate::registry::Resource;

const MOST_CONDITIONS: usize = 64;

pub(in crate::generate::registry) fn check(
    webhooks: &[AdmissionWebhook],
    crds: &[&Crd],
    targets: Targets,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for together in configurations(webhooks).into_values() {
        for (nth, webhook) in together.iter().enumerate() {
            let faults = webhook
                .faults(crds)
                .into_iter()
                .chain(webhook.clash(&together[..nth]));
            let errors =
                faults.map(|fault| Finding::new(LintRule::InvalidWebhook, Path::root(), fault));
            let client = webhook.client();
            let of_address = client
                .faults
                .into_iter()
                .chain(lint::check_client(&client.config));
            let of_address = of_address.map(|finding| Finding {
                rule: LintRule::InvalidWebhook.into(),
                ..finding
            });
            let all = errors
                .chain(of_address)
                .chain(webhook.check_operations(crds))
                .chain(webhook.check_own_pod())
                .chain(webhook.check_conditions(crds, targets));
            let resource = Some(format!("Webhook/{}", webhook.name));
            findings.extend(all.map(|finding| Finding {
                resource: resource.clone(),
                ..finding
            }));
        }
    }
    findings
}

impl AdmissionWebhook {
    fn faults(&self, crds: &[&Crd]) -> Vec<String> {
        let (name, configuration) = (&self.name, &self.configuration);
        let too_short = (name.split('.').count() < 3)
            .then_some("must have three parts, as `caches.example.com` has");
        let of_name = names::dns_subdomain(name).err().or(too_short);
        let of_configuration = names::dns_subdomain(configuration)
            .err()
            .filter(|_| configuration != name);
        let mut faults = Vec::from_iter(of_name.map(|fault| format!("the webhook's name {fault}")));
        faults.extend(
            of_configuration
                .map(|fault| format!("the configuration's name `{configuration}` {fault}")),
        );
        let plain = [
            (
                self.rules.is_empty(),
                "the webhook is asked about nothing: add `on(..)`",
            ),
            (
                !(1..=30).contains(&self.timeout_seconds),
                "the timeout must be from 1 to 30 seconds",
            ),
            (
                self.is_reinvoked && self.phase == Phase::Validating,
                "only a mutating webhook can be reinvoked",
            ),
            (
                self.match_conditions.len() > MOST_CONDITIONS,
                "a webhook has at most 64 match conditions",
            ),
        ];
        faults.extend(
            plain
                .iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, fault)| (*fault).to_owned()),
        );
        faults.extend(
            self.rules
                .iter()
                .filter_map(|(resource, operations)| rule_fault(resource, operations, crds)),
        );
        let selectors = self.namespace_selector.iter().chain(&self.object_selector);
        faults.extend(selectors.flat_map(|selector| selector.faults()));
        let mut seen = BTreeSet::new();
        for (name, _) in &self.match_conditions {
            let repeat = (!seen.insert(name)).then_some("is used twice");
            let fault = repeat.or(names::qualified_name(name).err());
            faults
                .extend(fault.map(|fault| format!("the match condition's name `{name}` {fault}")));
        }
        faults
    }

    /// Why the webhook cannot share a configuration with the `earlier` webhooks.
    fn clash(&self, earlier: &[&Self]) -> Option<String> {
        let fault = earlier
            .iter()
            .find_map(|other| match other.name == self.name {
                true => Some("two webhooks of this name"),
                // cert-manager writes its CA into every webhook of a configuration.
                false => (other.client().certificate != self.client().certificate)
                    .then_some("webhooks that differ in their cert-manager Certificate"),
            })?;
        Some(format!(
            "the configuration `{}` has {fault}",
            self.configuration
        ))
    }

    fn check_conditions(&self, crds: &[&Crd], targets: Targets) -> Vec<Finding> {
        if self.match_conditions.is_empty() {
            return Vec::new();
        }
        let schemas = self
            .rules
            .iter()
            .map(|(resource, _)| schema(resource, crds, targets));
        let schemas = schemas.collect::<Option<Vec<_>>>().unwrap_or_default();
        let schemas = Vec::from_iter(schemas.iter().map(Cow::as_ref));
        let check = |(_, expression): &(_, String)| {
            lint::check_match_condition(expression, &schemas, targets)
        };
        let mut findings = Vec::from_iter(self.match_conditions.iter().flat_map(check));
        if !findings.iter().any(Finding::is_error) {
            findings.extend(self.check_null_variables(crds));
        }
        findings
    }
}

fn rule_fault(resource: &Resource, operations: &[Operation], crds: &[&Crd]) -> Option<String> {
    let fault = if operations.is_empty() {
        "has no operations"
    } else if resource.namespace.is_some() || !resource.names.is_empty() {
        "cannot name objects or a namespace: use a selector or a match condition"
    } else {
        return resource.naming_fault(crds);
    };
    Some(format!("the rule for `{}` {fault}", resource.path()))
}

/// The schema of the objects that the webhook is sent, if it is known.
fn schema<'c>(resource: &Resource, crds: &[&'c Crd], targets: Targets) -> Option<Cow<'c, Schema>> {
    if !matches!(resource.subresource.as_deref(), None | Some("status")) {
        return None;
    }
    if let Some(version) = resource
        .crd(crds)
        .and_then(|crd| crd.version(&resource.version))
    {
        return version.schema.as_ref().map(Cow::Borrowed);
    }
    let schema = resource.schema?;
    let source = panics::catch(|| SchemarsOutput::new(&resource.plural, schema)).ok()?;
    Some(Cow::Owned(
        lower::lower(&source, false, &Lowering::default(), targets).schema,
    ))
}
