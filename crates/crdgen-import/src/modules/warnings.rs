//! Warns of what the CRDs say and the imported types do not express.

use std::collections::BTreeSet;

use crdgen_engine::model::{Crd, Strategy};

use super::tree::Tree;
use super::unfit_bounds::needs_older_range;
use crate::request::{Form, Request};
use crate::types::{Body, Definition, Presence, Ty, is_opaque};

#[derive(Default)]
pub(crate) struct Warnings {
    about_types: Vec<String>,
    /// The types from k8s-openapi that have more fields than the CRDs.
    wider: BTreeSet<&'static str>,
    /// The types from k8s-openapi that may refuse or change a stored value.
    changing: BTreeSet<&'static str>,
}

impl Warnings {
    pub(crate) fn add(&mut self, tree: &Tree, crds: &[Crd], request: &Request) {
        self.about_types.extend(about_types(tree, request));
        for crd in crds.iter().filter(|crd| needs_older_range(crd, request)) {
            self.about_types.push(format!(
                "{}: a bound does not fit its format, so from Kubernetes 1.36 the field takes no value; `crdgen lint` shows where. A registry repairs the field, unless its range of versions ends at 1.35, as `--registry` writes it",
                crd.name()
            ));
        }
        for field in tree.fields() {
            if let Ty::Kubernetes(embedding) = field.ty.innermost() {
                if embedding.fit.has_more_fields && request.form == Form::Operator {
                    self.wider.insert(embedding.type_name());
                }
                if embedding.fit.may_change_values() {
                    self.changing.insert(embedding.type_name());
                }
            }
        }
    }

    pub(crate) fn finish(self, request: &Request) -> Vec<String> {
        let mut warnings = self.about_types;
        warnings.extend(about_ca_bundles(request));
        warnings.extend(about_kubernetes_types(self.wider, self.changing));
        warnings
    }
}

fn about_types(tree: &Tree, request: &Request) -> Vec<String> {
    let mut warnings = Vec::new();
    for module in &tree.modules {
        for (name, definition) in tree.definitions(module) {
            let name = format!("{}::{name}", module.path.join("::"));
            if request.form != Form::Client && has_unexpressed_choice(definition) {
                warnings.push(format!("{name}: no Rust enum fits its `oneOf`, so it has all the fields, and only the server checks them"));
            }
            for field in definition.body.fields() {
                let mut inside =
                    std::iter::successors(definition.schema.properties.get(field.name), |schema| {
                        schema.items.as_deref().or(schema.values())
                    });
                if inside.any(is_opaque) {
                    warnings.push(format!(
                        "{name}.{}: no Rust type has this structure, so it holds a `Value`",
                        field.identifier
                    ));
                }
            }
        }
        let needs_options = module.kinds.iter().filter(|kind| {
            let has_webhook = kind.root.kind.crd.strategy() == Strategy::Webhook;
            !request.has_registry
                && request.form != Form::Client
                && (has_webhook || !kind.root.markers.is_empty())
        });
        for kind in needs_options {
            warnings.push(format!(
                    "{}::{}: kube's derive cannot say its conversion webhook or the rules on its root; `--registry` keeps them",
                    module.path.join("::"), kind.name
                ));
        }
    }
    warnings
}

fn about_ca_bundles(request: &Request) -> Vec<String> {
    let mut warnings = Vec::new();
    for crd in request.crds {
        let client = crd
            .conversion
            .as_ref()
            .and_then(|conversion| conversion.webhook.as_ref()?.client_config.as_ref());
        if request.has_registry && client.is_some_and(|client| client.ca_bundle.is_some()) {
            warnings.push(format!("{}: its `caBundle` belongs to one cluster, and is left out; add `Webhook::ca_bundle` or `cert_manager`", crd.name()));
        }
    }
    warnings
}

fn about_kubernetes_types(wider: BTreeSet<&str>, changing: BTreeSet<&str>) -> Vec<String> {
    let all = [
        (
            wider,
            "k8s-openapi's types have fields that the CRDs lack, and the generated CRDs gain them; `--exact` keeps the CRDs as they are",
        ),
        (
            changing,
            "k8s-openapi's types hold values as Kubernetes does, so they may refuse an integer beyond 32 bits, and write the quantity 1 as \"1\" or a missing name as \"\"; for a struct that keeps such values, give the field's type a name in `typeNames`",
        ),
    ];
    let all = all.into_iter().filter(|(names, _)| !names.is_empty());
    all.map(|(names, text)| format!("{}: {text}", Vec::from_iter(names).join(", ")))
        .collect()
}

fn has_unexpressed_choice(definition: &Definition) -> bool {
    let Body::Struct(fields) = &definition.body else {
        return false;
    };
    !definition.schema.one_of.is_empty()
        && !fields
            .iter()
            .any(|field| matches!(field.presence, Presence::Flattened))
}
