//! What the server serves under a resource's name, going by the built-in kinds and the registry.

use crdgen_engine::model::{BuiltInKind, Crd, Scope, nearest};

use super::Resource;

const OBJECT_VERBS: &[&str] = &[
    "create",
    "delete",
    "deletecollection",
    "get",
    "list",
    "patch",
    "update",
    "watch",
];
const PART_VERBS: &[&str] = &["get", "patch", "update"];

/// The cluster-wide resources that exist only in questions to the authorizer.
const AUTHORIZATION_ONLY: [(&str, &str); 7] = [
    ("", "groups"),
    ("", "users"),
    ("authentication.k8s.io", "groups"),
    ("authentication.k8s.io", "uids"),
    ("authentication.k8s.io", "userextras"),
    ("authentication.k8s.io", "users"),
    ("certificates.k8s.io", "signers"),
];

/// A built-in or a registered kind.
pub(super) struct Served {
    pub scope: Scope,
    verbs: &'static [&'static str],
    /// Each subresource's name and verbs.
    pub subresources: Vec<(&'static str, &'static [&'static str])>,
}

impl Served {
    /// Whether this verb is one that a kind serves or lacks, unlike `bind` or `use`.
    pub(super) fn is_request_verb(verb: &str) -> bool {
        OBJECT_VERBS.contains(&verb)
    }

    /// The verbs of the kind or of its subresource. `None` if there is no such subresource.
    pub(super) fn verbs(&self, subresource: Option<&str>) -> Option<&'static [&'static str]> {
        let Some(wanted) = subresource else {
            return Some(self.verbs);
        };
        let found = self.subresources.iter().find(|(name, _)| *name == wanted);
        found.map(|(_, verbs)| *verbs)
    }

    /// The end of a sentence about a rule whose subresource does not exist.
    pub(super) fn missing_subresource(&self) -> String {
        let names = Vec::from_iter(self.subresources.iter().map(|(name, _)| *name));
        let others = match names.as_slice() {
            [] => "none".to_owned(),
            names => format!("`{}`", names.join("`, `")),
        };
        format!("names a subresource that the kind does not have: it has {others}")
    }
}

impl Resource {
    /// `None` if the resource is neither built in nor registered.
    pub(super) fn served(&self, crds: &[&Crd]) -> Option<Served> {
        if let Some(crd) = self.crd(crds) {
            let versions = || crd.versions.iter().map(|version| &version.subresources);
            let parts = [
                ("scale", versions().any(|all| all.scale.is_some())),
                ("status", versions().any(|all| all.status)),
            ];
            let parts = parts.into_iter().filter(|(_, is_served)| *is_served);
            return Some(Served {
                scope: crd.scope,
                verbs: OBJECT_VERBS,
                subresources: parts.map(|(name, _)| (name, PART_VERBS)).collect(),
            });
        }
        let kind = BuiltInKind::in_group(&self.group).find(|kind| kind.plural == self.plural)?;
        let parts = kind.subresources.iter();
        Some(Served {
            scope: kind.scope,
            verbs: &kind.verbs,
            subresources: parts.map(|part| (part.name, &part.verbs[..])).collect(),
        })
    }

    /// The scope that the kind is known to have, or else the one that the author stated.
    pub(super) fn known_scope(&self, crds: &[&Crd]) -> Option<Scope> {
        let served = self.served(crds).map(|served| served.scope);
        let implied = self.is_authorization_only().then_some(Scope::Cluster);
        served.or(implied).or(self.scope)
    }

    pub(super) fn has_wildcard_kind(&self) -> bool {
        self.group == "*" || self.plural == "*"
    }

    fn is_authorization_only(&self) -> bool {
        AUTHORIZATION_ONLY.contains(&(self.group.as_str(), self.plural.as_str()))
    }

    /// Why the group and the plural cannot be the ones that the author meant.
    pub(super) fn naming_fault(&self, crds: &[&Crd]) -> Option<String> {
        if let Some(fault) = self.fault() {
            return Some(fault);
        }
        let (group, plural) = (self.group.as_str(), self.plural.as_str());
        if (group, plural) == ("autoscaling", "scale") {
            return Some("`Scale` is a subresource of several kinds: name one, as in `resource!(Deployment).subresource(\"scale\")`".to_owned());
        }
        if let Some(served) = self.served(crds) {
            let is_contradicted = self.scope.is_some_and(|stated| stated != served.scope);
            return is_contradicted.then(|| {
                format!("`{plural}` does not have the scope that is stated for it: remove `namespaced()` or `cluster_wide()`")
            });
        }
        if self.has_wildcard_kind() || self.is_authorization_only() {
            return None;
        }
        // The group of a CRD has a dot, so any other group is Kubernetes' own.
        let is_built_in = !group.contains('.') || BuiltInKind::in_group(group).next().is_some();
        let meant = self.likely_meant(crds, is_built_in);
        // A Rust type or a stated scope vouches for a kind that crdgen has not heard of.
        let is_wrong = match self.scope {
            Some(_) => !group.contains('.') && self.version == "*" && meant.is_some(),
            None => is_built_in || meant.is_some(),
        };
        let advice = match meant {
            Some((group, plural)) => {
                format!("did you mean `Resource::new({group:?}, {plural:?})`?")
            }
            None => "check the group and the plural.".to_owned(),
        };
        let otherwise = match self.scope {
            Some(_) => "",
            None => {
                " If the resource does exist, state its scope with `namespaced()` or `cluster_wide()`"
            }
        };
        is_wrong.then(|| {
            format!("crdgen knows no `{plural}` in the group {group:?}: {advice}{otherwise}")
        })
    }

    /// A known kind with this plural in another group, or with a similar plural in this group.
    fn likely_meant<'c>(&self, crds: &[&'c Crd], is_built_in: bool) -> Option<(&'c str, &'c str)> {
        let registered = (crds.iter()).map(|&crd| (crd.group.as_str(), crd.names.plural.as_str()));
        let built_in = BuiltInKind::all()
            .iter()
            .map(|kind| (kind.group, kind.plural));
        let known = Vec::from_iter(registered.chain(built_in));
        // Unrelated groups share plurals such as `services`, so a custom group must also look alike.
        let is_alike = |group: &str| {
            is_built_in
                || strsim::osa_distance(group, &self.group) <= 2
                || group.ends_with(&format!(".{}", self.group))
                || self.group.strip_suffix(".k8s.io") == Some(group)
        };
        let mut elsewhere = known.iter().copied();
        let elsewhere = elsewhere.find(|(group, plural)| *plural == self.plural && is_alike(group));
        elsewhere.or_else(|| {
            let siblings = || {
                known
                    .iter()
                    .copied()
                    .filter(|(group, _)| *group == self.group)
            };
            let meant = nearest(&self.plural, siblings().map(|(_, plural)| plural))?;
            siblings().find(|(_, plural)| *plural == meant)
        })
    }
}
