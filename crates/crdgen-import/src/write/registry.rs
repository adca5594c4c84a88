//! Writes `pub fn registry()`. It holds the parts of the CRDs that kube's attributes cannot
//! express. rustfmt cannot parse the entries of `registry!`, so it is told to skip the function.

use std::collections::BTreeMap;

use crdgen_engine::model::{Crd, Strategy, Webhook};

use crate::modules::unfit_bounds::{OLDER_RANGE, needs_older_range};
use crate::modules::{KindItem, Tree};
use crate::request::{Form, Request};
use crate::syntax::code::indented;
use crate::syntax::literal::{string, strings};

/// The annotation in which kubectl keeps a copy of the whole manifest. It is never imported.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const GENERATOR: &str = "controller-gen.kubebuilder.io/version";

#[derive(Default)]
pub(super) struct RegistryFunction {
    entries: String,
    has_options: bool,
    has_markers: bool,
    has_unconverted_versions: bool,
    needs_older_range: bool,
}

impl RegistryFunction {
    pub(super) fn add(&mut self, tree: &Tree, crds: &[Crd], request: &Request) {
        let metadata = |crd| metadata(crd, request.form);
        let (common, entries) = (common_metadata(request), &mut self.entries);
        self.has_unconverted_versions |= crds.iter().any(has_unconverted_versions);
        self.needs_older_range |= crds.iter().any(|crd| needs_older_range(crd, request));
        for module in &tree.modules {
            for item in &module.kinds {
                let mut options = options(item);
                if item.root.kind.version.storage {
                    options.extend(
                        metadata(item.root.kind.crd)
                            .into_iter()
                            .filter(|call| !common.contains(call)),
                    );
                }
                self.has_options |= !options.is_empty();
                self.has_markers |=
                    !item.root.markers.is_empty() || item.root.requirement.is_some();
                *entries += &format!("{}::{}", module.path.join("::"), item.name);
                if !options.is_empty() {
                    *entries += &format!(
                        " => Options::new()\n{}",
                        indented(&options.join("\n")).trim_end()
                    );
                }
                *entries += ",\n";
            }
        }
    }

    pub(super) fn source(self, request: &Request) -> String {
        let mut common = common_metadata(request);
        let imports = match (self.has_options, self.has_markers) {
            (_, true) => "use crdgen::{Options, marker};\n\n",
            (true, _) => "use crdgen::Options;\n\n",
            _ => "",
        };
        if self.has_unconverted_versions {
            common.push(".allow(\"lossy-versions\")".to_owned());
        }
        if self.needs_older_range {
            common.push(
                "// Remove this range to repair the fields that take no value from 1.36."
                    .to_owned(),
            );
            common.push(OLDER_RANGE.to_owned());
        }
        let body = format!(
            "{imports}crdgen::registry![\n{}]\n{}",
            indented(&self.entries),
            common.join("\n")
        );
        format!(
            "/// The kinds, with the settings and options that their CRDs need.\n#[rustfmt::skip]\npub fn registry() -> crdgen::Registry {{\n{}}}\n",
            indented(&body)
        )
    }
}

/// The calls that add the labels and annotations which all the CRDs have.
fn common_metadata(request: &Request) -> Vec<String> {
    let mut all = request.crds.iter().map(|crd| metadata(crd, request.form));
    let mut common = all.next().unwrap_or_default();
    for own in all {
        common.retain(|call| own.contains(call));
    }
    common
}

/// A registry refuses such versions unless it is told otherwise, and an import must give the CRD as it is.
fn has_unconverted_versions(crd: &Crd) -> bool {
    let in_use = Vec::from_iter(crd.versions.iter().filter(|one| one.served || one.storage));
    crd.strategy() == Strategy::None
        && in_use
            .windows(2)
            .any(|pair| pair[0].schema != pair[1].schema)
}

/// The calls that add the CRD's labels and annotations.
fn metadata(crd: &Crd, form: Form) -> Vec<String> {
    let calls = |method, entries: &BTreeMap<String, String>| {
        let kept = entries
            .iter()
            .filter(|(key, _)| *key != LAST_APPLIED && (*key != GENERATOR || form == Form::Exact));
        Vec::from_iter(
            kept.map(|(key, value)| format!(".{method}({}, {})", string(key), string(value))),
        )
    };
    [
        calls("label", &crd.metadata.labels),
        calls("annotation", &crd.metadata.annotations),
    ]
    .concat()
}

fn options(item: &KindItem) -> Vec<String> {
    let (crd, version) = (item.root.kind.crd, item.root.kind.version);
    let mut calls = Vec::from_iter(
        (item.root.requirement.iter().chain(&item.root.markers))
            .map(|marker| format!(".root({})", marker.expression())),
    );
    if crd.names.list_kind != format!("{}List", crd.names.kind) {
        calls.push(format!(".list_kind({})", string(&crd.names.list_kind)));
    }
    if !version.subresources.status
        && let Some(scale) = &version.subresources.scale
    {
        let selector = scale
            .label_selector_path
            .as_ref()
            .map_or("None".to_owned(), |path| format!("Some({})", string(path)));
        calls.push(format!(
            ".scale({}, {}, {selector})",
            string(&scale.spec_replicas_path),
            string(&scale.status_replicas_path)
        ));
    }
    let webhook = crd
        .conversion
        .as_ref()
        .and_then(|conversion| conversion.webhook.as_ref());
    if version.storage {
        calls.extend(webhook.and_then(conversion));
    }
    calls
}

fn conversion(webhook: &Webhook) -> Option<String> {
    let client = webhook.client_config.as_ref()?;
    let mut calls = match (&client.service, &client.url) {
        (Some(service), _) => {
            let mut calls = vec![format!(
                "service({}, {})",
                string(&service.namespace),
                string(&service.name)
            )];
            let path = service.path.as_deref().unwrap_or_default();
            calls.extend((path != "/convert").then(|| format!(".path({})", string(path))));
            calls.extend(
                service
                    .port
                    .filter(|port| *port != 443)
                    .map(|port| format!(".port({port})")),
            );
            calls
        }
        (None, url) => vec![format!("url({})", string(url.as_ref()?))],
    };
    if webhook.conversion_review_versions != ["v1"] {
        calls.push(format!(
            ".conversion_review_versions({})",
            strings(&webhook.conversion_review_versions)
        ));
    }
    Some(format!(
        ".conversion(crdgen::Webhook::{})",
        calls.join("\n    ")
    ))
}
