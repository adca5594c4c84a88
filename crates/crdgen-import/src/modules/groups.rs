//! The API groups of an import, with their modules and their families.
//!
//! A family is a group with its subdomains, such as `cert-manager.io` and `acme.cert-manager.io`. The
//! CRDs of a family share types.

use std::collections::BTreeMap;

use crdgen_engine::model::Crd;

use crate::syntax::identifier;

/// The CRDs of a family are in memory together. A cloud provider has a thousand CRDs below one
/// domain, so in a family of more CRDs than this, each group stands alone.
const LARGEST_FAMILY: usize = 100;

#[derive(Clone)]
struct Group<'c> {
    module: String,
    family: &'c str,
}

#[derive(Clone)]
pub(crate) struct Groups<'c>(BTreeMap<&'c str, Group<'c>>);

impl<'c> Groups<'c> {
    pub(crate) fn of(crds: &'c [Crd]) -> Self {
        let counts = count(crds.iter().map(|crd| crd.group.as_str()));
        let topmost = |group: &'c str| {
            let above = std::iter::successors(Some(group), |group| Some(group.split_once('.')?.1));
            let imported = above.filter(|above| counts.contains_key(above));
            imported.last().unwrap_or(group)
        };
        let sizes = count(crds.iter().map(|crd| topmost(&crd.group)));
        let names = Vec::from_iter(counts.keys().copied());
        let modules = identifier::snake_names(&names, &[]);
        let group = |(name, module): (&'c str, String)| {
            let top = topmost(name);
            let family = if sizes[top] > LARGEST_FAMILY {
                name
            } else {
                top
            };
            (name, Group { module, family })
        };
        Self(names.into_iter().zip(modules).map(group).collect())
    }

    pub(crate) fn module(&self, group: &str) -> &str {
        &self.0[group].module
    }

    /// The group at the top of this group's family.
    pub(crate) fn family(&self, group: &str) -> &'c str {
        self.0[group].family
    }
}

fn count<'c>(groups: impl Iterator<Item = &'c str>) -> BTreeMap<&'c str, usize> {
    let mut counts = BTreeMap::new();
    for group in groups {
        *counts.entry(group).or_default() += 1;
    }
    counts
}
