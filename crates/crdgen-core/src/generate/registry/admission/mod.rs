//! Validating and mutating admission webhooks.

mod check;
mod manifests;
mod requests;
mod selector;

use serde::Serialize;

use super::{Registry, Resource, Webhook};
pub(super) use check::check;
pub(super) use manifests::manifests;
pub use selector::Selector;

/// A kind of request that a webhook is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Operation {
    /// A new object.
    Create,
    /// A replacement or a patch.
    Update,
    /// A deletion.
    Delete,
    /// A connection, as to `pods/exec`.
    Connect,
}

/// What the server does with a request when the webhook cannot be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum FailurePolicy {
    /// It refuses the request. This is the default.
    Fail,
    /// It lets the request pass.
    Ignore,
}

/// Whether a webhook changes anything but the object that it is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum SideEffects {
    /// Never. This is the default.
    None,
    /// It does, but not in a dry run.
    NoneOnDryRun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Mutating,
    Validating,
}

/// An admission webhook. See [`Registry::webhook`].
///
/// ```
/// # use crdgen_core as crdgen;
/// use crdgen::{AdmissionWebhook, Operation, Selector, Webhook, resource};
/// use k8s_openapi::api::core::v1::Pod;
///
/// let address = Webhook::service("cache-system", "cache-webhook").cert_manager("cache-cert");
/// let webhook = AdmissionWebhook::mutating("sidecar.cache.example.com", address)
///     .on(resource!(Pod), &[Operation::Create])
///     .namespace_selector(Selector::new().equals("cache.example.com/inject", "true"))
///     .match_condition("not-on-host", "!has(object.spec.hostNetwork)");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct AdmissionWebhook {
    phase: Phase,
    name: String,
    configuration: String,
    address: Webhook,
    rules: Vec<(Resource, Vec<Operation>)>,
    failure_policy: FailurePolicy,
    side_effects: SideEffects,
    timeout_seconds: u32,
    is_reinvoked: bool,
    is_exact: bool,
    namespace_selector: Option<Selector>,
    object_selector: Option<Selector>,
    match_conditions: Vec<(String, String)>,
}

impl AdmissionWebhook {
    /// A webhook that may refuse a request. At a Service, its path is `/validate` unless the
    /// address has one. `name` is a domain of at least three parts.
    pub fn validating(name: impl Into<String>, address: Webhook) -> Self {
        Self::new(Phase::Validating, name.into(), address)
    }

    /// As [`AdmissionWebhook::validating`], for one that may change the object, at `/mutate`.
    pub fn mutating(name: impl Into<String>, address: Webhook) -> Self {
        Self::new(Phase::Mutating, name.into(), address)
    }

    fn new(phase: Phase, name: String, address: Webhook) -> Self {
        Self {
            phase,
            configuration: name.clone(),
            name,
            address,
            rules: Vec::new(),
            failure_policy: FailurePolicy::Fail,
            side_effects: SideEffects::None,
            timeout_seconds: 10,
            is_reinvoked: false,
            is_exact: false,
            namespace_selector: None,
            object_selector: None,
            match_conditions: Vec::new(),
        }
    }

    /// Asks the webhook about these operations on the resource. Call it for each resource.
    pub fn on(mut self, resource: Resource, operations: &[Operation]) -> Self {
        self.rules.push((resource, operations.to_vec()));
        self
    }

    /// Names the configuration that holds it, which several may share. The default is its own name.
    pub fn configuration(mut self, name: impl Into<String>) -> Self {
        self.configuration = name.into();
        self
    }

    /// What happens when the webhook cannot be asked.
    pub fn failure_policy(mut self, policy: FailurePolicy) -> Self {
        self.failure_policy = policy;
        self
    }

    /// Whether the webhook changes anything else.
    pub fn side_effects(mut self, side_effects: SideEffects) -> Self {
        self.side_effects = side_effects;
        self
    }

    /// How long the server waits, from 1 to 30. The default is 10.
    pub fn timeout_seconds(mut self, seconds: u32) -> Self {
        self.timeout_seconds = seconds;
        self
    }

    /// Asks a mutating webhook again if a later one has changed the object.
    pub fn reinvoke_if_needed(mut self) -> Self {
        self.is_reinvoked = true;
        self
    }

    /// Asks only about requests in the rules' own versions. Otherwise the server converts others.
    pub fn match_exactly(mut self) -> Self {
        self.is_exact = true;
        self
    }

    /// Asks only about objects whose namespace has these labels.
    pub fn namespace_selector(mut self, selector: Selector) -> Self {
        self.namespace_selector = Some(selector);
        self
    }

    /// Asks only about objects that have these labels.
    pub fn object_selector(mut self, selector: Selector) -> Self {
        self.object_selector = Some(selector);
        self
    }

    /// Asks only if this CEL expression holds. It sees `object`, `oldObject`, `request` and
    /// `authorizer`.
    pub fn match_condition(
        mut self,
        name: impl Into<String>,
        expression: impl Into<String>,
    ) -> Self {
        self.match_conditions.push((name.into(), expression.into()));
        self
    }

    fn client(&self) -> super::webhook::Client {
        self.address.client(match self.phase {
            Phase::Mutating => "/mutate",
            Phase::Validating => "/validate",
        })
    }
}

impl Registry {
    /// Adds an admission webhook, which `generate` writes as
    /// [`Format::Webhooks`](crate::Format::Webhooks).
    pub fn webhook(mut self, webhook: AdmissionWebhook) -> Self {
        self.webhooks.push(webhook);
        self
    }
}
