//! Where a webhook is served, and how the server trusts it.

use base64::prelude::{BASE64_STANDARD, Engine};
use crdgen_engine::model::{
    self, ClientConfig, Conversion, Crd, Finding, LintRule, Path, Service, Strategy,
};

pub(crate) const CA_FROM: &str = "cert-manager.io/inject-ca-from";

/// Where a webhook is served. See [`Options::conversion`](crate::Options::conversion) and
/// [`AdmissionWebhook`](crate::AdmissionWebhook).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Webhook {
    address: Address,
    path: Option<String>,
    port: Option<u16>,
    ca_bundle: Option<String>,
    certificate: Option<String>,
    review_versions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
enum Address {
    Service { namespace: String, name: String },
    Url(String),
}

/// A [`Webhook`] as manifests have it.
pub(super) struct Client {
    pub config: ClientConfig,
    /// The value of [`CA_FROM`].
    pub certificate: Option<String>,
    /// An error for each setting that cannot be written.
    pub faults: Vec<Finding>,
}

impl Webhook {
    /// The webhook behind this Service, on port 443. A conversion webhook is at `/convert`.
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
            review_versions: vec!["v1".to_owned()],
        }
    }

    /// The path at the Service. An empty one is left out.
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

    /// The versions of `ConversionReview` that a conversion webhook reads, the preferred one first.
    /// The default is `v1` alone.
    pub fn conversion_review_versions(mut self, versions: &[&str]) -> Self {
        self.review_versions = versions.iter().map(|&version| version.to_owned()).collect();
        self
    }

    pub(super) fn client(&self, usual_path: &str) -> Client {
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
                    path: Some(self.path.clone().unwrap_or_else(|| usual_path.to_owned()))
                        .filter(|path| !path.is_empty()),
                    // The port is always written, because some GitOps tools report a filled-in
                    // default as drift.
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
        let finding = |(message, help): (&str, &str)| {
            Finding::new(LintRule::InvalidConversion, Path::root(), message).with_help(help)
        };
        Client {
            config: client,
            certificate: source,
            faults: faults.into_iter().map(finding).collect(),
        }
    }

    /// Makes this the CRD's conversion webhook, and gives the faults.
    pub(super) fn apply(&self, crd: &mut Crd) -> Vec<Finding> {
        let Client {
            config,
            certificate,
            faults,
        } = self.client("/convert");
        (crd.metadata.annotations).extend(certificate.map(|source| (CA_FROM.to_owned(), source)));
        crd.conversion = Some(Conversion {
            strategy: Strategy::Webhook,
            webhook: Some(model::Webhook {
                client_config: Some(config),
                conversion_review_versions: self.review_versions.clone(),
            }),
        });
        let place = |finding| Finding {
            resource: Some(crd.name().to_owned()),
            path: Path::of(["spec", "conversion"]),
            ..finding
        };
        faults.into_iter().map(place).collect()
    }
}
