//! Turns what a role declares into few RBAC rules, in a stable order.

use std::collections::{BTreeMap, BTreeSet};

use crdgen_engine::model::{Crd, Scope};
use serde_json::{Value, json};

use super::{Role, Verb};
use crate::generate::registry::Resource;

type Words = BTreeSet<String>;

/// One verb on one resource. `None` stands for every namespace, or every name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Right {
    namespace: Option<String>,
    group: String,
    resource: String,
    name: Option<String>,
    verb: String,
}

impl Right {
    fn covers(&self, other: &Self) -> bool {
        let is_wide = |own: &Option<String>, other| own.is_none() || own == other;
        let matches = |own: &str, other| own == "*" || own == other;
        is_wide(&self.namespace, &other.namespace)
            && is_wide(&self.name, &other.name)
            && matches(&self.group, &other.group)
            && matches(&self.resource, &other.resource)
            && matches(&self.verb, &other.verb)
    }
}

impl Role {
    /// The explicit grants, and the grants that each reconciled resource needs.
    pub(super) fn all_grants(&self, crds: &[&Crd]) -> Vec<(Resource, Vec<Verb>)> {
        use Verb::{Get, List, Patch, Update, Watch};
        let mut grants = self.grants.clone();
        for resource in &self.reconciled {
            let part = |name| resource.clone().subresource(name);
            grants.push((resource.clone(), vec![Get, List, Patch, Watch]));
            grants.push((part("finalizers"), vec![Update]));
            let served = resource.served(crds);
            if served.is_none_or(|served| served.verbs(Some("status")).is_some()) {
                grants.push((part("status"), vec![Get, Patch, Update]));
            }
        }
        if self.records_events {
            let events = Resource::new("events.k8s.io", "events");
            let elsewhere = self.reconciled.iter().filter_map(|resource| {
                let namespace = match resource.known_scope(crds) {
                    Some(Scope::Cluster) => "default",
                    _ => resource.namespace.as_deref()?,
                };
                Some(events.clone().in_namespace(namespace))
            });
            let places = elsewhere.chain([events.clone()]);
            grants.extend(places.map(|events| (events, vec![Verb::Create, Patch])));
        }
        grants
    }

    /// The namespace in which a grant holds, or `None` if it holds in the whole cluster.
    pub(super) fn namespace_of(
        &self,
        resource: &Resource,
        verbs: &[Verb],
        crds: &[&Crd],
    ) -> Option<String> {
        let is_confined = self.is_namespaced && !needs_cluster_role(resource, verbs, crds);
        let own = is_confined.then(|| self.namespace.clone());
        resource.namespace.clone().or(own)
    }

    /// The rules for each namespace, and under `None` those for the whole cluster.
    pub(super) fn rules(&self, crds: &[&Crd]) -> BTreeMap<Option<String>, Vec<Value>> {
        // Names that share their verbs become one rule, and then resources that share both.
        let mut verbs = BTreeMap::<_, Words>::new();
        for Right {
            namespace,
            group,
            resource,
            name,
            verb,
        } in self.rights(crds)
        {
            verbs
                .entry((namespace, group, resource, name))
                .or_default()
                .insert(verb);
        }
        let mut names = BTreeMap::<_, Words>::new();
        for ((namespace, group, resource, name), verbs) in verbs {
            names
                .entry((namespace, group, resource, verbs))
                .or_default()
                .extend(name);
        }
        let mut resources = BTreeMap::<_, Words>::new();
        for ((namespace, group, resource, verbs), names) in names {
            resources
                .entry((namespace, group, names, verbs))
                .or_default()
                .insert(resource);
        }
        let mut sorted = Vec::from_iter(resources.into_iter().map(
            |((namespace, group, names, verbs), resources)| {
                (namespace, group, resources, names, verbs)
            },
        ));
        sorted.sort();
        let mut rules = BTreeMap::<_, Vec<_>>::new();
        for (namespace, group, resources, names, verbs) in sorted {
            let mut rule = json!({"apiGroups": [group], "resources": resources, "verbs": verbs});
            if !names.is_empty() {
                rule["resourceNames"] = json!(names);
            }
            rules.entry(namespace).or_default().push(rule);
        }
        for rule in self.url_rules() {
            rules.entry(None).or_default().push(rule);
        }
        rules
    }

    /// Expands the grants into single rights, and leaves out each right that a wider right
    /// includes.
    fn rights(&self, crds: &[&Crd]) -> BTreeSet<Right> {
        let mut rights = BTreeSet::new();
        for (resource, verbs) in self.all_grants(crds) {
            let namespace = self.namespace_of(&resource, &verbs, crds);
            let names = resource.names.iter().cloned().map(Some);
            for name in names.chain(resource.names.is_empty().then_some(None)) {
                rights.extend(verbs.iter().map(|verb| Right {
                    namespace: namespace.clone(),
                    group: resource.group.clone(),
                    resource: resource.path(),
                    name: name.clone(),
                    verb: verb.word(),
                }));
            }
        }
        let is_needed = |right: &Right| {
            !rights
                .iter()
                .any(|other| other != right && other.covers(right))
        };
        let needed = Vec::from_iter(rights.iter().map(is_needed));
        let rights = rights.into_iter().zip(needed);
        rights
            .filter_map(|(right, is_needed)| is_needed.then_some(right))
            .collect()
    }

    fn url_rules(&self) -> impl Iterator<Item = Value> {
        let mut verbs = BTreeMap::<_, Words>::new();
        for (url, granted) in &self.urls {
            verbs
                .entry(url)
                .or_default()
                .extend(granted.iter().map(|verb| verb.word()));
        }
        let mut urls = BTreeMap::<_, Vec<_>>::new();
        for (url, verbs) in verbs {
            urls.entry(verbs).or_default().push(url);
        }
        urls.into_iter()
            .map(|(verbs, urls)| json!({"nonResourceURLs": urls, "verbs": verbs}))
    }
}

/// Whether a Role would grant nothing here.
pub(super) fn needs_cluster_role(resource: &Resource, verbs: &[Verb], crds: &[&Crd]) -> bool {
    // The server asks for `bind` on a ClusterRole in the namespace of the new RoleBinding.
    let only_binds = resource.plural == "clusterroles" && verbs == [Verb::Bind];
    let scope = if only_binds {
        resource.scope
    } else {
        resource.known_scope(crds)
    };
    scope == Some(Scope::Cluster)
}
