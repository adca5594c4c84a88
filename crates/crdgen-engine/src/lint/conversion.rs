//! The conversion webhook.

use std::collections::HashSet;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, PAD};

use crate::go::Url;
use crate::go::names::{dns_1035_label, dns_subdomain};
use crate::model::{ClientConfig, Crd, Finding, LintRule, Path, Service, Strategy, Webhook};

/// Go does not mind stray bits in the last character.
const GO_BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, PAD.with_decode_allow_trailing_bits(true));

/// The annotations with which cert-manager and OpenShift are asked to fill in `caBundle`.
const CA_INJECTORS: [&str; 4] = [
    "cert-manager.io/inject-ca-from",
    "cert-manager.io/inject-ca-from-secret",
    "cert-manager.io/inject-apiserver-ca",
    "service.beta.openshift.io/inject-cabundle",
];

struct Faults<'f>(&'f mut Vec<Finding>);

pub(super) fn check(crd: &Crd, findings: &mut Vec<Finding>) {
    let Some(conversion) = &crd.conversion else {
        return;
    };
    let none = Webhook::default();
    let webhook = conversion.webhook.as_ref().unwrap_or(&none);
    let at = Path::of(["spec", "conversion"]);
    let mut faults = Faults(findings);
    match conversion.strategy {
        Strategy::Webhook => {
            faults.webhook(webhook, &at.field("webhook"));
            findings.extend(placeholder_bundle(webhook, &at));
            findings.extend(missing_ca(crd, webhook, &at));
        }
        Strategy::None if *webhook == none => {}
        Strategy::None => faults.add(
            at.field("strategy"),
            "the strategy is `None`, yet a webhook is set",
            "set `strategy: Webhook`, or remove `webhook`",
        ),
    }
}

/// kubebuilder used to write `Cg==`, a line break, for an injector to replace.
fn placeholder_bundle(webhook: &Webhook, at: &Path) -> Option<Finding> {
    let bundle = webhook.client_config.as_ref()?.ca_bundle.as_ref()?;
    let pem = GO_BASE64.decode(bundle.replace(['\r', '\n'], "")).ok()?;
    let message = "`caBundle` holds no certificate: the server takes the CRD, and does not serve the kind until that is replaced";
    let at = at.join(&Path::of(["webhook", "clientConfig", "caBundle"]));
    let finding = Finding::new(LintRule::PlaceholderCaBundle, at, message);
    (!pem.is_empty() && !String::from_utf8_lossy(&pem).contains("-----BEGIN CERTIFICATE-----"))
        .then(|| finding.with_help("remove `caBundle`, which a CA injector adds by itself, or give a PEM certificate in base64"))
}

/// Reports a webhook Service that has no CA. No public CA signs a certificate for a Service's name.
fn missing_ca(crd: &Crd, webhook: &Webhook, at: &Path) -> Option<Finding> {
    let client = webhook.client_config.as_ref()?;
    let is_injected = (CA_INJECTORS.iter()).any(|key| crd.metadata.annotations.contains_key(*key));
    let has_bundle = client.ca_bundle.as_ref().is_some_and(|pem| !pem.is_empty());
    if client.service.is_none() || has_bundle || is_injected {
        return None;
    }
    let message = "the conversion webhook's Service has no CA, so the server cannot trust it and every conversion fails";
    let help = "add `caBundle` or the annotation `cert-manager.io/inject-ca-from`; if something else adds the CA later, allow this warning";
    let at = at.join(&Path::of(["webhook", "clientConfig", "service"]));
    Some(Finding::new(LintRule::MissingCa, at, message).with_help(help))
}

/// The faults in a webhook's address, which an admission webhook shares with a conversion webhook.
pub fn check_client(client: &ClientConfig) -> Vec<Finding> {
    let mut findings = Vec::new();
    Faults(&mut findings).client(client, &Path::of(["clientConfig"]));
    findings
}

impl Faults<'_> {
    fn add(&mut self, at: Path, message: impl Into<String>, help: &str) {
        let finding = Finding::new(LintRule::InvalidConversion, at, message);
        self.0.push(finding.with_help(help));
    }

    fn webhook(&mut self, webhook: &Webhook, at: &Path) {
        let none = ClientConfig::default();
        let client = webhook.client_config.as_ref().unwrap_or(&none);
        self.client(client, &at.field("clientConfig"));

        let versions = &webhook.conversion_review_versions;
        let at = at.field("conversionReviewVersions");
        let help = "write `conversionReviewVersions: [v1]`";
        let mut seen = HashSet::new();
        for (index, version) in versions.iter().enumerate() {
            let repeat = (!seen.insert(version)).then_some("is listed twice");
            if let Some(fault) = repeat.or(dns_1035_label(version).err()) {
                let message = format!("the review version `{version}` {fault}");
                self.add(at.index(index), message, help);
            }
        }
        if !versions.iter().any(|v| v == "v1" || v == "v1beta1") {
            let message = "the webhook's review versions must include `v1` or `v1beta1`";
            self.add(at, message, help);
        }
    }

    fn client(&mut self, client: &ClientConfig, at: &Path) {
        match (&client.url, &client.service) {
            (Some(url), None) => {
                if let Some(fault) = url_fault(url) {
                    let message = format!("the webhook's URL {fault}");
                    self.add(at.field("url"), message, "write `https://host:port/path`");
                }
            }
            (None, Some(service)) => self.service(service, &at.field("service")),
            _ => self.add(
                at.clone(),
                "the webhook's `clientConfig` needs exactly one of `url` and `service`",
                "give `service` for a webhook in the cluster, and `url` for one outside it",
            ),
        }
        let bundle = client.ca_bundle.as_deref().unwrap_or_default();
        if GO_BASE64.decode(bundle.replace(['\r', '\n'], "")).is_err() {
            let help = "encode the PEM file with `base64 -w0`, or leave it to a CA injector";
            self.add(at.field("caBundle"), "`caBundle` is not base64", help);
        }
    }

    fn service(&mut self, service: &Service, at: &Path) {
        for (field, text) in [("name", &service.name), ("namespace", &service.namespace)] {
            if text.is_empty() {
                let message = format!("the webhook's service has no `{field}`");
                self.add(at.field(field), message, "name the Service that serves it");
            }
        }
        if let Some(port) = service.port.filter(|port| !(1..=65_535).contains(port)) {
            let message = format!("the port {port} is not between 1 and 65535");
            self.add(at.field("port"), message, "leave it out for 443");
        }
        if let Some(fault) = service.path.as_deref().and_then(path_fault) {
            let message = format!("the webhook's path {fault}");
            self.add(at.field("path"), message, "write a path such as `/convert`");
        }
    }
}

/// Does not quote the URL, which may hold a password.
fn url_fault(text: &str) -> Option<&'static str> {
    let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
    let Some(url) = Url::parse_request(text) else {
        return Some("is not a valid absolute URL");
    };
    let (text, query) = text.split_once('?').unwrap_or((text, ""));
    let authority = text.split('/').nth(2).unwrap_or_default();
    let faults = [
        (url.scheme != "https", "must use `https`"),
        (url.host.is_empty(), "has no host"),
        (authority.contains('@'), "cannot hold a user or password"),
        (!query.is_empty(), "cannot have a query"),
        (!fragment.is_empty(), "cannot have a fragment"),
    ];
    (faults.into_iter()).find_map(|(applies, fault)| applies.then_some(fault))
}

fn path_fault(path: &str) -> Option<String> {
    if matches!(path, "" | "/") {
        return None;
    }
    let Some(rest) = path.strip_prefix('/') else {
        return Some("must start with `/`".to_owned());
    };
    let mut segments = rest.strip_suffix('/').unwrap_or(rest).split('/');
    segments.find_map(|segment| match segment {
        "" => Some("has an empty segment".to_owned()),
        _ => (dns_subdomain(segment).err()).map(|fault| format!("has `{segment}`, which {fault}")),
    })
}
