//! What kube's attributes cannot say of a kind.

use std::collections::BTreeMap;
use std::fmt;

use crdgen_engine::model::{self, ClientConfig, Conversion, Crd, Scale, Service, Strategy};
use schemars::Schema;
use schemars::transform::Transform;

use crate::lower::Source;

const CA_FROM: &str = "cert-manager.io/inject-ca-from";

/// Settings for one registered type. See [`registry!`](crate::registry!).
///
/// ```
/// # use crdgen_core as crdgen;
/// use crdgen::{Options, Webhook, marker};
///
/// let options = Options::new()
///     .storage()
///     .name(marker::MaxLength(52))
///     .root(marker::Rule::new("self.metadata.name != 'default'"))
///     .conversion(Webhook::service("operators", "cache-webhook").cert_manager("cache-serving-cert"));
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) storage: bool,
    pub(super) conversion: Option<Webhook>,
    root: Vec<Marker>,
    name: Vec<Marker>,
    scale: Option<Scale>,
    labels: BTreeMap<String, String>,
    annotations: BTreeMap<String, String>,
}

struct Marker(Box<dyn Fn(&mut Schema) + Send + Sync>);

impl Marker {
    fn new(marker: impl Transform + Clone + Send + Sync + 'static) -> Self {
        Self(Box::new(move |schema| marker.clone().transform(schema)))
    }
}

impl fmt::Debug for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Marker")
    }
}

impl Options {
    /// No options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes this the version that the server stores, whatever `#[kube(storage)]` says.
    pub fn storage(mut self) -> Self {
        self.storage = true;
        self
    }

    /// Puts a marker on the whole object, where kube's derive takes none.
    pub fn root(mut self, marker: impl Transform + Clone + Send + Sync + 'static) -> Self {
        self.root.push(Marker::new(marker));
        self
    }

    /// Puts a marker, such as `MaxLength` or `Pattern`, on `metadata.name`.
    pub fn name(mut self, marker: impl Transform + Clone + Send + Sync + 'static) -> Self {
        self.name.push(Marker::new(marker));
        self
    }

    /// The scale subresource, for a kind without `#[kube(status)]`, whose `#[kube(scale)]` kube drops.
    pub fn scale(
        mut self,
        spec_replicas_path: &str,
        status_replicas_path: &str,
        label_selector_path: Option<&str>,
    ) -> Self {
        self.scale = Some(Scale {
            spec_replicas_path: spec_replicas_path.to_owned(),
            status_replicas_path: status_replicas_path.to_owned(),
            label_selector_path: label_selector_path.map(str::to_owned),
        });
        self
    }

    /// A label on this CRD alone. `#[kube(label)]` also puts it on each object that `new` makes.
    pub fn label(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.labels.insert(key.into(), value.into());
        self
    }

    /// An annotation on this CRD alone.
    pub fn annotation(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.annotations.insert(key.into(), value.into());
        self
    }

    /// The webhook that converts between this kind's versions. Give it on any one of them.
    pub fn conversion(mut self, webhook: Webhook) -> Self {
        self.conversion = Some(webhook);
        self
    }

    pub(super) fn mark(&self, source: &mut Source) {
        if !self.name.is_empty() {
            source.declare_name();
        }
        for (pointer, markers) in [
            ("", &self.root),
            ("/properties/metadata/properties/name", &self.name),
        ] {
            markers
                .iter()
                .for_each(|marker| source.mark(pointer, &marker.0));
        }
    }

    /// `crd` has this type's version alone.
    pub(super) fn apply(&self, crd: &mut Crd) {
        crd.metadata.labels.extend(self.labels.clone());
        crd.metadata.annotations.extend(self.annotations.clone());
        for version in crd.versions.iter_mut().filter(|_| self.scale.is_some()) {
            version.subresources.scale = self.scale.clone();
        }
        if let Some(webhook) = &self.conversion {
            webhook.apply(crd);
        }
    }
}

/// A conversion webhook. See [`Options::conversion`].
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Webhook {
    service: Service,
    certificate: Option<String>,
}

impl Webhook {
    /// The webhook behind this Service, at `/convert` on port 443.
    pub fn service(namespace: impl Into<String>, name: impl Into<String>) -> Self {
        Self {
            service: Service {
                name: name.into(),
                namespace: namespace.into(),
                path: Some("/convert".to_owned()),
                // The server would fill it in, which some GitOps tools see as drift.
                port: Some(443),
            },
            certificate: None,
        }
    }

    /// The path of the URL.
    pub fn path(mut self, path: impl Into<String>) -> Self {
        self.service.path = Some(path.into());
        self
    }

    /// The Service's port.
    pub fn port(mut self, port: u16) -> Self {
        self.service.port = Some(port.into());
        self
    }

    /// Has cert-manager inject the CA of this Certificate: `namespace/name`, or a name in the
    /// Service's namespace.
    pub fn cert_manager(mut self, certificate: impl Into<String>) -> Self {
        self.certificate = Some(certificate.into());
        self
    }

    fn apply(&self, crd: &mut Crd) {
        crd.conversion = Some(Conversion {
            strategy: Strategy::Webhook,
            webhook: Some(model::Webhook {
                client_config: Some(ClientConfig {
                    service: Some(self.service.clone()),
                    ..ClientConfig::default()
                }),
                conversion_review_versions: vec!["v1".to_owned()],
            }),
        });
        if let Some(certificate) = &self.certificate {
            let source = match certificate.contains('/') {
                true => certificate.clone(),
                false => format!("{}/{certificate}", self.service.namespace),
            };
            crd.metadata.annotations.insert(CA_FROM.to_owned(), source);
        }
    }
}
