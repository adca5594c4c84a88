//! The webhook that converts between a kind's versions.

use base64::prelude::{BASE64_STANDARD, Engine};
use crdgen_engine::model::{
    self, ClientConfig, Conversion, Crd, Finding, LintRule, Path, Service, Strategy,
};

/// The annotation by which cert-manager injects a Certificate's CA.
pub(crate) const CA_FROM: &str = "cert-manager.io/inject-ca-from";

/// A conversion webhook. See [`Options::conversion`](crate::Options::conversion).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Webhook {
    address: Address,
    path: Option<String>,
    port: Option<u16>,
    ca_bundle: Option<String>,
    certificate: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
enum Address {
    Service { namespace: String, name: String },
    Url(String),
}

impl Webhook {
    /// The webhook behind this Service, at `/convert` on port 443.
    pub fn service(namespace: impl Into<String>, name: impl Into<String>) -> Self {
        Self::at(Address::Service {
            namespace: namespace.into(),
            name: name.into(),
        })
    }

    /// The webhook at this `https` URL, for one outside the cluster.
    pub fn url(url: impl Into<String>) -> Self {
        Self::at(Address::Url(url.into()))
    }

    fn at(address: Address) -> Self {
        Self {
            address,
            path: None,
            port: None,
            ca_bundle: None,
            certificate: None,
        }
    }

    /// The path at the Service.
    pub fn path(mut self, path: impl Into<String>) -> Self {
        self.path = Some(path.into());
        self
    }

    /// The Service's port.
    pub fn port(mut self, port: u16) -> Self {
        self.port = Some(port);
        self
    }

    /// The certificates, in PEM, by which the server trusts the webhook.
    pub fn ca_bundle(mut self, pem: impl AsRef<[u8]>) -> Self {
        self.ca_bundle = Some(BASE64_STANDARD.encode(pem)).filter(|bundle| !bundle.is_empty());
        self
    }

    /// Has cert-manager inject the CA of this Certificate: `namespace/name`, or a name in the
    /// Service's namespace.
    pub fn cert_manager(mut self, certificate: impl Into<String>) -> Self {
        self.certificate = Some(certificate.into());
        self
    }

    /// Gives an error for each setting that cannot be written.
    pub(super) fn apply(&self, crd: &mut Crd) -> Vec<Finding> {
        let mut client = ClientConfig {
            ca_bundle: self.ca_bundle.clone(),
            ..ClientConfig::default()
        };
        let mut faults = Vec::new();
        match &self.address {
            Address::Service { namespace, name } => {
                client.service = Some(Service {
                    name: name.clone(),
                    namespace: namespace.clone(),
                    path: Some(self.path.clone().unwrap_or_else(|| "/convert".to_owned())),
                    // The server would fill it in, which some GitOps tools see as drift.
                    port: Some(self.port.unwrap_or(443).into()),
                });
            }
            Address::Url(url) => {
                client.url = Some(url.clone());
                if self.path.is_some() || self.port.is_some() {
                    faults.push((
                        "`path` and `port` are for a Service",
                        "put them into the URL",
                    ));
                }
            }
        }
        let source = match (&self.certificate, &client.service) {
            (Some(certificate), _) if certificate.contains('/') => Some(certificate.clone()),
            (Some(name), Some(service)) => Some(format!("{}/{name}", service.namespace)),
            (Some(_), None) => {
                faults.push((
                    "the webhook's Certificate has no namespace",
                    "write `namespace/name`",
                ));
                None
            }
            (None, _) => None,
        };
        (crd.metadata.annotations).extend(source.map(|source| (CA_FROM.to_owned(), source)));
        crd.conversion = Some(Conversion {
            strategy: Strategy::Webhook,
            webhook: Some(model::Webhook {
                client_config: Some(client),
                conversion_review_versions: vec!["v1".to_owned()],
            }),
        });
        let finding = |(message, help): (&str, &str)| Finding {
            resource: Some(crd.name().to_owned()),
            ..Finding::new(
                LintRule::InvalidConversion,
                Path::of(["spec", "conversion"]),
                message,
            )
            .with_help(help)
        };
        faults.into_iter().map(finding).collect()
    }
}
