//! The API groups of an import, with their modules and their families.

use std::collections::{BTreeMap, BTreeSet};

use crdgen_engine::model::Crd;

use crate::syntax::identifier;

/// The name of each group's module, by the group.
#[derive(Clone)]
pub(crate) struct Groups<'c>(BTreeMap<&'c str, String>);

impl<'c> Groups<'c> {
    pub(crate) fn of(crds: &'c [Crd]) -> Self {
        let groups = Vec::from_iter(BTreeSet::from_iter(
            crds.iter().map(|crd| crd.group.as_str()),
        ));
        let modules = identifier::snake_names(&groups, &[]);
        Self(groups.into_iter().zip(modules).collect())
    }

    pub(crate) fn module(&self, group: &str) -> &str {
        &self.0[group]
    }

    /// The shortest of the groups that `group` is, or is a subdomain of.
    pub(crate) fn family<'g>(&self, group: &'g str) -> &'g str {
        let above = std::iter::successors(Some(group), |group| Some(group.split_once('.')?.1));
        above
            .filter(|above| self.0.contains_key(above))
            .last()
            .unwrap_or(group)
    }
}
