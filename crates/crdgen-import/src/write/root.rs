//! Writes the root module, which has what all the groups share.

use std::collections::BTreeSet;

use crdgen_core::toolkit::snake_case;
use crdgen_engine::model::Crd;

use super::declarations;
use super::registry::RegistryFunction;
use super::stored::StoredModule;
use crate::kubernetes::NewerField;
use crate::modules::Tree;
use crate::request::Request;
use crate::syntax::code::paragraphs;
use crate::types::Ty;

const ROOT: &str = "\
//! Types for custom resources, which `crdgen import` made from their CRDs.

// The CRDs decide these.
#![allow(clippy::approx_constant, clippy::enum_variant_names)]
#![allow(clippy::large_enum_variant, clippy::type_complexity)]
";

#[derive(Default)]
pub(crate) struct RootModule {
    group_modules: BTreeSet<String>,
    /// Whether some kind has a root struct that kube's derive does not make.
    has_written_root: bool,
    /// The newest of Kubernetes' fields that the CRDs have.
    newest_field: Option<NewerField>,
    stored: StoredModule,
    registry: RegistryFunction,
}

impl RootModule {
    /// Takes note of what the types of `crds` need. `tree` has those types.
    pub(crate) fn add(&mut self, tree: &Tree, crds: &[Crd], request: &Request) {
        for module in &tree.modules {
            self.group_modules.insert(module.path[0].clone());
            self.has_written_root |= module.kinds.iter().any(|kind| kind.root.spec().is_none());
        }
        for field in tree.fields() {
            self.stored.add(field);
            if let Ty::Kubernetes(embedding) = field.ty.innermost() {
                let newer = embedding.fit.newer_fields.iter().copied();
                self.newest_field =
                    (self.newest_field.into_iter().chain(newer)).max_by_key(|newer| newer.since);
            }
        }
        self.registry.add(tree, crds, request);
    }

    /// The source of each file, by its path below the output folder.
    pub(crate) fn files(self, request: &Request) -> Vec<(String, String)> {
        let (mut files, mut modules) = (Vec::new(), self.group_modules);
        // The name of a group has a dot, so no group's module has this name.
        if let Some(source) = self.stored.source(request.form) {
            modules.insert("stored".to_owned());
            files.push(("stored.rs".to_owned(), source));
        }
        let mut parts = vec![ROOT.to_owned()];
        if self.has_written_root {
            parts.push(include_str!("custom_resource.txt").to_owned());
        }
        parts.push(declarations("pub mod", modules.iter().map(String::as_str)));
        parts.extend(self.newest_field.map(version_check));
        if request.has_registry {
            parts.push(self.registry.source(request));
        }
        files.push(("mod.rs".to_owned(), paragraphs(parts)));
        files
    }
}

/// A constant that uses the field. With a k8s-openapi that lacks the field, the build then fails,
/// where the program would otherwise drop the field from objects.
fn version_check(newest: NewerField) -> String {
    format!(
        "// With k8s-openapi's types for a Kubernetes before 1.{}, objects would lose fields.\n\
         // If this does not compile, use newer types, or import with `--kubernetes` and your version.\n\
         const _: fn(k8s_openapi::api::core::v1::{}) = |value| {{\n    let _ = value.{};\n}};\n",
        newest.since,
        newest.owner,
        snake_case(newest.field)
    )
}
