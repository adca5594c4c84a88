//! What an object's `apiVersion` and `kind` name: one of these CRDs, a built-in kind, or nothing.

use serde_json::Value;

use super::{Crds, Definition};
use crate::model::{BuiltInKind, Crd, Finding, ObjectRule, Path, Version, nearest};

/// Built-in kinds that are only ever sent to a subresource, so that discovery lists them under
/// another group or not as resources at all.
const SUBRESOURCE_KINDS: [(&str, &str); 3] = [
    ("authentication.k8s.io/v1", "TokenRequest"),
    ("autoscaling/v1", "Scale"),
    ("policy/v1", "Eviction"),
];

/// What is known of an object's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity<'c> {
    /// The CRD of this name defines the object's kind.
    Defined(&'c str),
    /// The object is of a kind that Kubernetes has built in.
    BuiltIn,
    /// The object lacks `apiVersion` or `kind`, or is a typo away from a kind of these CRDs.
    Misspelt,
    /// The object's group is built in or has CRDs here, but the group has no such kind or version.
    UnknownInGroup,
    /// Nothing is known of the object's group, so a CRD that is not here may define the kind.
    Foreign,
}

impl Crds {
    /// Finds the CRD and the version that an object's `apiVersion` and `kind` name.
    pub fn identify(&self, object: &Value) -> Identity<'_> {
        let (Some(api_version), Some(kind)) = (text(object, "apiVersion"), text(object, "kind"))
        else {
            return Identity::Misspelt;
        };
        let (group, version) = split(api_version);
        if let Some(definition) = self.of_kind(group, kind) {
            return Identity::Defined(definition.name());
        }
        if BuiltInKind::find(group, kind).is_some_and(|known| known.versions.contains(&version))
            || SUBRESOURCE_KINDS.contains(&(api_version, kind))
        {
            return Identity::BuiltIn;
        }
        // No CRD can have a group without a dot, so `v1` and `extensions` hide no foreign kind.
        let is_slip_for =
            |known: &str| !group.contains('.') || strsim::osa_distance(known, group) <= 1;
        let is_built_in = BuiltInKind::find(group, kind).is_some();
        let own_kinds = self.kinds.get(group);
        // `TCPRoute` and `UDPRoute` are two letters apart, and both real.
        let is_near_kind = own_kinds.into_iter().flatten().any(|(known, &index)| {
            let plural = &self.definitions[index].crd.names.plural;
            strsim::osa_distance(&known.to_lowercase(), &kind.to_lowercase())
                <= 1 + known.len() / 16
                || plural.eq_ignore_ascii_case(kind)
        });
        if is_near_kind || !is_built_in && self.groups_with(kind).any(is_slip_for) {
            Identity::Misspelt
        } else if own_kinds.is_some()
            || BuiltInKind::in_group(group).next().is_some()
            || built_in_groups_with(kind).any(is_slip_for)
        {
            Identity::UnknownInGroup
        } else {
            Identity::Foreign
        }
    }

    /// The `apiVersion` of the only CRD for `kind`. `group` and `version` may be left open, and an open
    /// version means the storage version.
    pub fn api_version_of(
        &self,
        group: Option<&str>,
        version: Option<&str>,
        kind: &str,
    ) -> Option<String> {
        let mut groups =
            (self.groups_with(kind)).filter(|known| group.is_none_or(|group| group == *known));
        let (Some(group), None) = (groups.next(), groups.next()) else {
            return None;
        };
        let crd = &self.of_kind(group, kind)?.crd;
        let version = version.map_or(crd.storage_version(), |name| crd.version(name))?;
        Some(crd.api_version(version))
    }

    pub(super) fn serving(&self, object: &Value) -> Result<(&Definition, &Version), Box<Finding>> {
        let (Some(api_version), Some(kind)) = (text(object, "apiVersion"), text(object, "kind"))
        else {
            return Err(Box::new(untyped(object)));
        };
        let (group, version) = split(api_version);
        let Some(definition) = self.of_kind(group, kind) else {
            return Err(Box::new(self.unknown_kind(object, api_version, kind)));
        };
        let crd = &definition.crd;
        let problem = match crd.version(version) {
            Some(version) if version.served => return Ok((definition, version)),
            Some(_) => "does not serve",
            None => "has no version",
        };
        let message = format!("{} {problem} `{version}`", crd.name());
        let served = crd.served_versions().map(|v| crd.api_version(v));
        Err(Box::new(unknown_version(message, served.collect())))
    }

    fn of_kind(&self, group: &str, kind: &str) -> Option<&Definition> {
        self.definitions.get(*self.kinds.get(group)?.get(kind)?)
    }

    fn groups_with(&self, kind: &str) -> impl Iterator<Item = &str> {
        let groups = self.kinds.iter();
        groups.filter_map(move |(group, kinds)| kinds.contains_key(kind).then_some(group.as_str()))
    }

    fn unknown_kind(&self, object: &Value, api_version: &str, kind: &str) -> Finding {
        let (group, version) = split(api_version);
        let identity = self.identify(object);
        if let Some(known) = BuiltInKind::find(group, kind)
            && identity != Identity::BuiltIn
        {
            let message = format!("Kubernetes has no version `{version}` of `{kind}`");
            let versions = known.versions.iter().map(|one| format!("{group}/{one}"));
            let versions = versions.map(|one| one.trim_start_matches('/').to_owned());
            return unknown_version(message, versions.collect());
        }
        let own_kinds = self.kinds.get(group).into_iter().flatten();
        let kinds = (own_kinds.map(|(known, _)| known.as_str()))
            .chain(BuiltInKind::in_group(group).map(|known| -> &str { known.kind }));
        let groups = Vec::from_iter(self.groups_with(kind).chain(built_in_groups_with(kind)));
        let meant_group = match identity {
            Identity::Foreign => nearest(group, groups),
            _ => nearest(group, groups.iter().copied()).or(groups.first().copied()),
        };
        let (field, help) = match (nearest(kind, kinds), meant_group) {
            _ if identity == Identity::BuiltIn => {
                ("kind", "built-in kinds are not checked".to_owned())
            }
            _ if kind == "List" => ("kind", "a `List` has its objects in `items`".to_owned()),
            (Some(kind), _) => ("kind", format!("did you mean `{kind}`?")),
            (_, Some("")) => ("apiVersion", "did you mean `v1`?".to_owned()),
            (_, Some(group)) => ("apiVersion", format!("did you mean the group `{group}`?")),
            _ if api_version == Crd::API_VERSION => {
                ("kind", format!("did you mean `{}`?", Crd::KIND))
            }
            _ if identity == Identity::Foreign => (
                "kind",
                "give its CRD with --crds, or skip such kinds with --ignore-missing".to_owned(),
            ),
            _ => (
                "kind",
                format!("correct it, give its CRD with --crds, or skip it with `--exclude {kind}`"),
            ),
        };
        let message = format!("no CRD defines `{kind}` in `{api_version}`");
        Finding::new(ObjectRule::UnknownKind, Path::of([field]), message).with_help(help)
    }
}

fn built_in_groups_with<'g>(kind: &str) -> impl Iterator<Item = &'g str> {
    let kinds = BuiltInKind::all().iter();
    kinds.filter_map(move |known| (known.kind == kind).then_some(known.group))
}

fn unknown_version(message: String, served: Vec<String>) -> Finding {
    let path = Path::of(["apiVersion"]);
    let finding = Finding::new(ObjectRule::UnknownVersion, path, message);
    if served.is_empty() {
        return finding;
    }
    finding.with_help(format!("use `{}`", served.join("` or `")))
}

fn untyped(object: &Value) -> Finding {
    let mut missing = vec!["apiVersion", "kind"];
    missing.retain(|field| text(object, field).is_none());
    let message = format!("a Kubernetes object needs `{}`", missing.join("` and `"));
    let finding = Finding::new(ObjectRule::Required, Path::root(), message);
    let keys = object.as_object().into_iter().flat_map(|keys| keys.keys());
    let respellings: Vec<_> = keys
        .filter_map(|key| Some((key, nearest(key, missing.iter().copied())?)))
        .filter(|(key, meant)| key != meant)
        .map(|(key, meant)| format!("`{key}` as `{meant}`"))
        .collect();
    if respellings.is_empty() {
        return finding.with_help("if this file is no manifest, skip it with --exclude");
    }
    finding.with_help(format!("write {}", respellings.join(", and ")))
}

pub(super) fn text<'v>(object: &'v Value, field: &str) -> Option<&'v str> {
    object[field].as_str().filter(|text| !text.is_empty())
}

fn split(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}
