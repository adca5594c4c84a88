//! The operator's own RBAC, declared by what its controllers do.

mod check;
mod manifests;
mod rules;
mod warnings;

use std::collections::BTreeMap;

use super::{Registry, Resource};
pub(super) use check::check;
pub(super) use manifests::manifests;

/// What a rule lets its holder do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the verb of that name")]
pub enum Verb {
    /// `*`
    All,
    Approve,
    Attest,
    Bind,
    Create,
    Delete,
    DeleteCollection,
    Escalate,
    Get,
    Head,
    Impersonate,
    List,
    Options,
    Patch,
    Post,
    Put,
    Sign,
    Update,
    Use,
    Watch,
    /// A verb that only some extension of the API knows.
    Other(&'static str),
}

impl Verb {
    fn word(self) -> String {
        match self {
            Self::All => "*".to_owned(),
            Self::Other(word) => word.to_owned(),
            verb => format!("{verb:?}").to_lowercase(),
        }
    }
}

/// What the operator may do. It becomes a ClusterRole, a Role for each namespace that it names,
/// their bindings and a ServiceAccount. See [`Registry::role`].
///
/// ```
/// # use crdgen_core as crdgen;
/// use crdgen::{Role, Verb, resource};
/// use k8s_openapi::api::{apps::v1::Deployment, core::v1::{Pod, Secret}};
///
/// let role = Role::new("cache-operator", "cache-system")
///     .owns(resource!(Deployment))
///     .reads(resource!(Secret).named(&["cache-keys"]))
///     .grants(resource!(Pod).subresource("log"), &[Verb::Get])
///     .records_events()
///     .holds_lease("cache-operator");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Role {
    name: String,
    namespace: String,
    service_account: Option<String>,
    is_namespaced: bool,
    records_events: bool,
    reconciled: Vec<Resource>,
    /// What `owns` and `watches` were given. A controller lists these without a name.
    watched: Vec<Resource>,
    grants: Vec<(Resource, Vec<Verb>)>,
    urls: Vec<(String, Vec<Verb>)>,
    labels: BTreeMap<String, String>,
    allowed: Vec<String>,
}

impl Role {
    /// A role without rights, for the ServiceAccount of the same name in the operator's `namespace`.
    pub fn new(name: impl Into<String>, namespace: impl Into<String>) -> Self {
        let name = name.into();
        Self {
            service_account: Some(name.clone()),
            name,
            namespace: namespace.into(),
            is_namespaced: false,
            records_events: false,
            reconciled: Vec::new(),
            watched: Vec::new(),
            grants: Vec::new(),
            urls: Vec::new(),
            labels: BTreeMap::new(),
            allowed: Vec::new(),
        }
    }

    /// `Controller::new`: it watches the objects, patches them as `finalizer` does, writes their
    /// status, and may be their owner in a blocking reference.
    pub fn reconciles(mut self, resource: Resource) -> Self {
        self.reconciled.push(resource);
        self
    }

    /// Grants what `Controller::owns` needs: to read, watch, create, change and delete the objects.
    pub fn owns(self, resource: Resource) -> Self {
        use Verb::{Create, Delete, Patch, Update};
        self.watches(resource.clone())
            .grants(resource, &[Create, Delete, Patch, Update])
    }

    /// `Controller::watches`, or a reflector.
    pub fn watches(mut self, resource: Resource) -> Self {
        self.watched.push(resource.clone());
        self.grants(resource, &[Verb::Get, Verb::List, Verb::Watch])
    }

    /// `Api::get` and `Api::list`.
    pub fn reads(self, resource: Resource) -> Self {
        self.grants(resource, &[Verb::Get, Verb::List])
    }

    /// `Recorder::publish`.
    ///
    /// An event goes to its object's namespace, or to `default` for a cluster-wide object, so the
    /// right follows what the role [reconciles](Role::reconciles).
    pub fn records_events(mut self) -> Self {
        self.records_events = true;
        self
    }

    /// Leader election, by the Lease of this name in the operator's namespace.
    pub fn holds_lease(self, name: &str) -> Self {
        let leases = Resource::new("coordination.k8s.io", "leases").in_namespace(&self.namespace);
        // A create request has no name in its URL, so RBAC cannot limit `create` to one name.
        self.grants(leases.clone(), &[Verb::Create]).grants(
            leases.named(&[name]),
            &[Verb::Get, Verb::Patch, Verb::Update],
        )
    }

    /// Grants what a migration to another storage version needs: to rewrite every object of the kind,
    /// and then to trim `status.storedVersions` of the kind's CRD.
    pub fn migrates(self, resource: Resource) -> Self {
        use Verb::{Get, List, Patch, Update};
        let name = format!("{}.{}", resource.plural, resource.group);
        let crd = Resource::of_type(
            "apiextensions.k8s.io",
            "v1",
            "customresourcedefinitions",
            true,
            None,
        )
        .named(&[&name]);
        self.grants(resource, &[Get, List, Patch, Update])
            .grants(crd.clone(), &[Get])
            .grants(crd.subresource("status"), &[Get, Patch, Update])
    }

    /// Grants exactly these verbs on the resource.
    pub fn grants(mut self, resource: Resource, verbs: &[Verb]) -> Self {
        self.grants.push((resource, verbs.to_vec()));
        self
    }

    /// A rule for a URL that is no resource, such as `/metrics`. It may end in `*`.
    pub fn grants_url(mut self, url: impl Into<String>, verbs: &[Verb]) -> Self {
        self.urls.push((url.into(), verbs.to_vec()));
        self
    }

    /// Confines the role to the operator's namespace, but for what is cluster-wide by nature or
    /// names a namespace of its own.
    pub fn namespaced(mut self) -> Self {
        self.is_namespaced = true;
        self
    }

    /// Binds the role to this ServiceAccount, which several roles may share.
    pub fn service_account(mut self, name: impl Into<String>) -> Self {
        self.service_account = Some(name.into());
        self
    }

    /// Writes no binding and no ServiceAccount, for a role that others bind.
    pub fn unbound(mut self) -> Self {
        self.service_account = None;
        self
    }

    /// Adds a label, such as an aggregation label, to the ClusterRole and the Roles.
    pub fn label(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.labels.insert(key.into(), value.into());
        self
    }

    /// Allows the warning with this rule id, for this role alone.
    pub fn allow(mut self, rule: impl Into<String>) -> Self {
        self.allowed.push(rule.into());
        self
    }
}

impl Registry {
    /// Adds a role, which `generate` writes as [`Format::Role`](crate::Format::Role). In a chart,
    /// the first role's namespace follows the release, unless [`Registry::release_namespace`]
    /// names another.
    pub fn role(mut self, role: Role) -> Self {
        let namespace = &mut self.settings.rendering.release_namespace;
        namespace.get_or_insert_with(|| role.namespace.clone());
        self.roles.push(role);
        self
    }
}
