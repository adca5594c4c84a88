//! A resource of the API, as roles and admission webhooks name it.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use crdgen_engine::model::{Crd, Scope};
use schemars::{JsonSchema, Schema, SchemaGenerator};

pub(super) type SchemaFn = fn(&mut SchemaGenerator) -> Schema;

/// The [`Resource`] of a Rust type: one of k8s-openapi's, or one that kube derived.
///
/// ```
/// # use crdgen_core as crdgen;
/// use k8s_openapi::api::core::v1::{Pod, Secret};
///
/// let logs = crdgen::resource!(Pod).subresource("log");
/// let keys = crdgen::resource!(Secret).named(&["keys"]).in_namespace("vault");
/// ```
///
/// Like [`registry!`](crate::registry!), it expands to calls of the calling crate's `::kube`.
#[macro_export]
macro_rules! resource {
    ($kind:ty) => {{
        #[allow(unused_imports)]
        use $crate::__private::{WithSchema as _, WithoutSchema as _};
        $crate::Resource::of_type(
            &<$kind as ::kube::Resource>::group(&()),
            &<$kind as ::kube::Resource>::version(&()),
            &<$kind as ::kube::Resource>::plural(&()),
            ::std::any::TypeId::of::<<$kind as ::kube::Resource>::Scope>()
                == ::std::any::TypeId::of::<::kube::core::ClusterResourceScope>(),
            (&::std::marker::PhantomData::<$kind>).schema_fn(),
        )
    }};
}

/// A resource, or a part of it. Make one with [`resource!`](crate::resource!).
#[derive(Clone, Debug)]
#[must_use]
pub struct Resource {
    pub(super) group: String,
    /// `*` for any.
    pub(super) version: String,
    pub(super) plural: String,
    pub(super) subresource: Option<String>,
    /// Empty for every object.
    pub(super) names: BTreeSet<String>,
    pub(super) namespace: Option<String>,
    pub(super) scope: Option<Scope>,
    pub(super) schema: Option<SchemaFn>,
}

impl Resource {
    /// A resource that has no Rust type. The core group is `""`, and either part may be `"*"`.
    pub fn new(group: impl Into<String>, plural: impl Into<String>) -> Self {
        let path: String = plural.into();
        let (plural, subresource) = match path.split_once('/') {
            Some((plural, subresource)) => (plural, Some(subresource.to_owned())),
            None => (path.as_str(), None),
        };
        Self {
            group: group.into(),
            version: "*".to_owned(),
            plural: plural.to_owned(),
            subresource,
            names: BTreeSet::new(),
            namespace: None,
            scope: None,
            schema: None,
        }
    }

    /// What [`resource!`](crate::resource!) expands to.
    #[doc(hidden)]
    pub fn of_type(
        group: &str,
        version: &str,
        plural: &str,
        is_cluster_wide: bool,
        schema: Option<SchemaFn>,
    ) -> Self {
        // These types are the bodies of requests to a subresource of another kind.
        match (group, plural) {
            ("policy", "eviction") => return Self::new("", "pods/eviction"),
            ("authentication.k8s.io", "token") => return Self::new("", "serviceaccounts/token"),
            _ => {}
        }
        Self {
            version: version.to_owned(),
            scope: Some(if is_cluster_wide {
                Scope::Cluster
            } else {
                Scope::Namespaced
            }),
            schema,
            ..Self::new(group, plural)
        }
    }

    /// States that the objects are in namespaces. crdgen knows the scope of a Rust type, of a
    /// built-in kind and of a registered kind without this.
    pub fn namespaced(mut self) -> Self {
        self.scope = Some(Scope::Namespaced);
        self
    }

    /// States that the objects are in no namespace. See [`Resource::namespaced`].
    pub fn cluster_wide(mut self) -> Self {
        self.scope = Some(Scope::Cluster);
        self
    }

    /// Selects a subresource, such as `status`, `scale` or `log`.
    pub fn subresource(mut self, name: impl Into<String>) -> Self {
        self.subresource = Some(name.into());
        self
    }

    /// Limits a role's rights to the objects with these names.
    pub fn named(mut self, names: &[&str]) -> Self {
        self.names.extend(names.iter().map(|&name| name.to_owned()));
        self
    }

    /// For a role: only the objects in this namespace.
    pub fn in_namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespace = Some(namespace.into());
        self
    }

    /// `pods/log`
    pub(super) fn path(&self) -> String {
        match &self.subresource {
            Some(subresource) => format!("{}/{subresource}", self.plural),
            None => self.plural.clone(),
        }
    }

    pub(super) fn crd<'c>(&self, crds: &[&'c Crd]) -> Option<&'c Crd> {
        let is_it = |crd: &&Crd| crd.group == self.group && crd.names.plural == self.plural;
        crds.iter().copied().find(is_it)
    }

    /// Why no resource can have this name. The server would accept such a rule, and the rule would
    /// match nothing.
    pub(super) fn fault(&self) -> Option<String> {
        let is_word = |text: &str| {
            text == "*"
                || !text.is_empty()
                    && text
                        .chars()
                        .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.'))
        };
        let is_group = self.group.is_empty() || is_word(&self.group) && self.group != "core";
        if !is_group {
            return Some(format!(
                "`{}` is no API group: write it without a version, and the core group as \"\"",
                self.group
            ));
        }
        let path = self.path();
        (!path.splitn(2, '/').all(is_word))
            .then(|| format!("`{path}` is no resource: write its plural, in lower case"))
    }
}

/// Method lookup prefers this to [`WithoutSchema`], so `resource!` gets a schema where there is one.
pub trait WithSchema {
    /// The function that makes the type's schema.
    fn schema_fn(&self) -> Option<SchemaFn>;
}

impl<K: JsonSchema> WithSchema for PhantomData<K> {
    fn schema_fn(&self) -> Option<SchemaFn> {
        Some(K::json_schema)
    }
}

/// See [`WithSchema`].
pub trait WithoutSchema {
    /// Nothing.
    fn schema_fn(&self) -> Option<SchemaFn> {
        None
    }
}

impl<K> WithoutSchema for &PhantomData<K> {}
