//! The kinds that Kubernetes has built in, from `built_in.tsv`.

use std::sync::LazyLock;

use super::{Keyword, Scope};

/// A kind that some Kubernetes from 1.29 to 1.37 serves without a CRD.
#[allow(missing_docs, reason = "the fields are Kubernetes' own")]
#[derive(Debug)]
pub struct BuiltInKind {
    /// The API group, which is empty for the core group.
    pub group: &'static str,
    pub plural: &'static str,
    pub kind: &'static str,
    pub scope: Scope,
    /// The kind's API versions, collected across releases of Kubernetes.
    pub versions: Vec<&'static str>,
    pub short_names: Vec<&'static str>,
    pub verbs: Vec<&'static str>,
    pub subresources: Vec<BuiltInSubresource>,
}

/// A path below an object of a built-in kind, such as `pods/eviction`.
#[allow(missing_docs, reason = "the fields are Kubernetes' own")]
#[derive(Debug)]
pub struct BuiltInSubresource {
    /// The last part of the path, such as `eviction`.
    pub name: &'static str,
    /// The kind that a request sends or gets: `Eviction`.
    pub kind: &'static str,
    pub verbs: Vec<&'static str>,
}

impl BuiltInKind {
    /// Every built-in kind, sorted by group and then by plural.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<BuiltInKind>> = LazyLock::new(|| {
            let lines = include_str!("built_in.tsv").lines();
            lines.filter_map(BuiltInKind::parse).collect()
        });
        &ALL
    }

    /// Lists the built-in kinds of an API group.
    pub fn in_group(group: &str) -> impl Iterator<Item = &'static Self> {
        Self::all().iter().filter(move |one| one.group == group)
    }

    /// Finds a built-in kind by its group and name.
    pub fn find(group: &str, kind: &str) -> Option<&'static Self> {
        Self::in_group(group).find(|one| one.kind == kind)
    }

    /// Returns `None` for a comment line.
    fn parse(line: &'static str) -> Option<Self> {
        let mut cells = line.split('\t');
        Some(Self {
            group: cells.next()?,
            plural: cells.next()?,
            kind: cells.next()?,
            scope: Scope::parse(cells.next()?)?,
            versions: words(cells.next()?),
            short_names: words(cells.next()?),
            verbs: words(cells.next()?),
            subresources: cells
                .map(BuiltInSubresource::parse)
                .collect::<Option<_>>()?,
        })
    }
}

impl BuiltInSubresource {
    fn parse(cell: &'static str) -> Option<Self> {
        let mut parts = cell.split(':');
        Some(Self {
            name: parts.next()?,
            kind: parts.next()?,
            verbs: words(parts.next()?),
        })
    }
}

fn words(list: &'static str) -> Vec<&'static str> {
    list.split_terminator(',').collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_the_table_is_read() {
        let lines = include_str!("built_in.tsv").lines();
        let rows = lines.filter(|line| !line.starts_with('#'));
        assert_eq!(BuiltInKind::all().len(), rows.count());
    }

    #[test]
    fn a_kind_has_its_names_scope_and_subresources() {
        let pod = BuiltInKind::find("", "Pod").unwrap();
        assert_eq!((pod.plural, pod.scope), ("pods", Scope::Namespaced));
        assert_eq!(pod.short_names, ["po"]);
        let eviction = pod.subresources.iter().find(|sub| sub.kind == "Eviction");
        assert_eq!(eviction.unwrap().verbs, ["create"]);
        let role = BuiltInKind::find("rbac.authorization.k8s.io", "ClusterRole").unwrap();
        assert_eq!((role.scope, role.short_names.len()), (Scope::Cluster, 0));
        assert!(BuiltInKind::find("apps", "Pod").is_none());
    }
}
