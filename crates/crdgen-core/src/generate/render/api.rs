//! CRDs, sorted into the groups and versions that documents are about.

use std::collections::BTreeMap;

use crdgen_engine::go::version_priority;
use crdgen_engine::model::Crd;

pub(super) use crate::generate::naming::Kind;

/// The kinds of one API group, sorted by kind.
pub(super) struct Group<'c> {
    pub name: &'c str,
    pub crds: Vec<&'c Crd>,
}

pub(super) struct Api<'c> {
    pub group: &'c str,
    pub version: &'c str,
    pub kinds: Vec<Kind<'c>>,
}

pub(super) fn groups(crds: &[Crd]) -> Vec<Group<'_>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for crd in crds {
        groups.entry(crd.group.as_str()).or_default().push(crd);
    }
    let group = |(name, mut crds): (_, Vec<_>)| {
        crds.sort_by_key(|&crd: &&Crd| &crd.names.kind);
        Group { name, crds }
    };
    groups.into_iter().map(group).collect()
}

pub(super) fn apis(crds: &[Crd]) -> Vec<Api<'_>> {
    groups(crds).iter().flat_map(Group::apis).collect()
}

pub(super) fn kinds(crds: &[Crd]) -> Vec<Kind<'_>> {
    apis(crds).into_iter().flat_map(|api| api.kinds).collect()
}

impl<'c> Group<'c> {
    /// The served versions, in the order in which clients prefer them.
    pub(super) fn apis(&self) -> Vec<Api<'c>> {
        let mut versions = BTreeMap::<_, Vec<_>>::new();
        for &crd in &self.crds {
            for version in crd.served_versions() {
                let kind = |schema| Kind {
                    crd,
                    version,
                    schema,
                };
                let kinds = versions.entry(version.name.as_str()).or_default();
                kinds.extend(version.schema.as_ref().map(kind));
            }
        }
        let api = |(version, kinds)| Api {
            group: self.name,
            version,
            kinds,
        };
        let mut apis: Vec<_> = versions.into_iter().map(api).collect();
        apis.sort_by_cached_key(|api| version_priority(api.version));
        apis
    }
}
