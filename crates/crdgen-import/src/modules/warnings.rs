//! What the imported types do not express.

use std::collections::BTreeSet;

use crdgen_core::__private::{Form, ImportRequest};
use crdgen_engine::model::Strategy;

use super::{Home, Module, Tree};
use crate::types::{Body, Definition, Presence, RootForm, Ty, is_opaque};

impl Tree<'_> {
    pub(crate) fn warnings(&self, request: &ImportRequest) -> Vec<String> {
        let (mut warnings, mut embedded) = (Vec::new(), BTreeSet::new());
        for module in &self.modules {
            for (name, definition) in self.definitions(module) {
                let name = format!("{}::{name}", module.path.join("::"));
                if request.form != Form::Client && has_unexpressed_choice(definition) {
                    warnings.push(format!("{name}: no Rust enum fits its `oneOf`, so it has all the fields, and only the server checks them"));
                }
                for field in definition.body.fields() {
                    if let Ty::Kubernetes(embedding) = field.ty.innermost()
                        && !embedding.is_same
                    {
                        embedded.insert(embedding.type_name());
                    }
                    let mut inside = std::iter::successors(
                        definition.schema.properties.get(field.name),
                        |schema| schema.items.as_deref().or(schema.values()),
                    );
                    if inside.any(is_opaque) {
                        warnings.push(format!(
                            "{name}.{}: no Rust type has this structure, so it holds a `Value`",
                            field.identifier
                        ));
                    }
                }
            }
            let needs_options = module.kinds.iter().filter(|kind| {
                !kind.root.markers.is_empty() || kind.root.kind.crd.strategy() == Strategy::Webhook
            });
            for kind in
                needs_options.filter(|_| !request.has_registry && request.form != Form::Client)
            {
                warnings.push(format!(
                    "{}::{}: kube's derive cannot say its conversion webhook or the rules on its root; `--registry` keeps them",
                    module.path.join("::"), kind.name
                ));
            }
        }
        for crd in request.crds.iter().filter(|_| request.has_registry) {
            let client = crd
                .conversion
                .as_ref()
                .and_then(|conversion| conversion.webhook.as_ref()?.client_config.as_ref());
            if client.is_some_and(|client| client.ca_bundle.is_some()) {
                warnings.push(format!("{}: its `caBundle` belongs to one cluster, and is left out; add `Webhook::ca_bundle` or `cert_manager`", crd.name()));
            }
        }
        if request.form == Form::Operator && !embedded.is_empty() {
            warnings.push(format!(
                "{}: k8s-openapi's types lose no field, but generate other schemas than the CRDs have; `--exact` keeps those",
                Vec::from_iter(embedded).join(", ")
            ));
        }
        warnings
    }

    /// Those that the module defines itself, with their names.
    pub(crate) fn definitions<'t>(
        &'t self,
        module: &'t Module,
    ) -> impl Iterator<Item = (&'t str, &'t Definition<'t>)> {
        let items = module
            .items
            .iter()
            .filter(|item| matches!(item.home, Home::File(_)));
        let roots = module
            .kinds
            .iter()
            .filter_map(|kind| match &kind.root.form {
                RootForm::Written(definition) => Some((kind.name.as_str(), definition)),
                RootForm::Derived { .. } => None,
            });
        roots.chain(items.map(|item| (item.name.as_str(), self.types(module).get(item.id))))
    }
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
