//! Writes the tree of modules as Rust source.

mod definition;
mod file;
mod kind;
mod registry;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use crdgen_core::toolkit::snake_case;

use crate::modules::{COMMON, Home, Module, Tree};
use crate::request::{Form, Request};
use crate::syntax::code::{paragraphs, use_line};
use crate::types::{RootForm, Ty};
use file::FileWriter;

const ROOT: &str = "\
//! Types for custom resources, which `crdgen import` made from their CRDs.

// The CRDs decide these.
#![allow(clippy::approx_constant, clippy::enum_variant_names)]
#![allow(clippy::large_enum_variant, clippy::type_complexity)]
";

/// The source of every file, by its path below the output folder.
pub(crate) fn files(tree: &Tree, request: &Request) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    let groups = Vec::from_iter(tree.modules.chunk_by(|a, b| a.path[0] == b.path[0]));
    for group in &groups {
        let name = &group[0].kinds[0].root.kind.crd.group;
        let versions = declarations(
            "pub mod",
            group.iter().map(|module| module.path[1].as_str()),
        );
        files.insert(
            format!("{}/mod.rs", group[0].path[0]),
            format!("//! `{name}`\n\n{versions}"),
        );
        for module in *group {
            let named = module_files(tree, module, request.form).into_iter();
            files.extend(
                named.map(|(name, text)| (format!("{}/{name}.rs", module.path.join("/")), text)),
            );
        }
    }
    let is_optional = |form: &RootForm| {
        matches!(
            form,
            RootForm::Derived {
                is_spec_optional: true,
                ..
            }
        )
    };
    let has_optional_spec = (tree.modules.iter().flat_map(|module| &module.kinds))
        .any(|kind| is_optional(&kind.root.form));
    let parts = [
        ROOT.to_owned(),
        if has_optional_spec {
            include_str!("optional_spec.txt").to_owned()
        } else {
            String::new()
        },
        declarations(
            "pub mod",
            groups.iter().map(|group| group[0].path[0].as_str()),
        ),
        newer_fields(tree),
        if request.has_registry {
            registry::function(tree, request)
        } else {
            String::new()
        },
    ];
    files.insert("mod.rs".to_owned(), paragraphs(parts));
    files
}

/// The source of each file of one API version, by the file's name without `.rs`.
fn module_files<'m>(tree: &Tree, module: &'m Module, form: Form) -> BTreeMap<&'m str, String> {
    let mut files = BTreeMap::new();
    for kind in &module.kinds {
        let mut writer = FileWriter::new(tree, module, &kind.file, form);
        let items = [writer.kind(kind), writer.other_definitions()];
        files.insert(
            kind.file.as_str(),
            writer.finish(&format!("`{}`", kind.root.kind.name()), items),
        );
    }
    let mut common = FileWriter::new(tree, module, COMMON, form);
    let items = common.other_definitions();
    if !items.is_empty() {
        files.insert(
            COMMON,
            common.finish("The types that several kinds use.", [items]),
        );
    }
    let mut exports = BTreeMap::<_, Vec<_>>::new();
    for item in &module.items {
        if let Home::Module(home) = item.home {
            let (home, name) = (&tree.modules[home], &item.name);
            let original = &home.item(item.id).name;
            exports
                .entry(module.path_to(home, 1))
                .or_default()
                .push(if original == name {
                    name.clone()
                } else {
                    format!("{original} as {name}")
                });
        }
    }
    let others = exports
        .iter()
        .map(|(path, names)| format!("pub {}", use_line(path, names)));
    let own = files
        .keys()
        .map(|file| format!("pub use self::{file}::*;\n"));
    let parts = [
        format!("//! `{}`\n", module.api_version),
        declarations("mod", files.keys().copied()),
        own.chain(others).collect(),
    ];
    files.insert("mod", paragraphs(parts));
    files
}

fn declarations<'n>(keyword: &str, names: impl Iterator<Item = &'n str>) -> String {
    let names = BTreeSet::from_iter(names).into_iter();
    names.map(|name| format!("{keyword} {name};\n")).collect()
}

/// A constant that uses the newest Kubernetes field in the CRDs. With a k8s-openapi that lacks this
/// field, the build then fails, where the program would otherwise drop the field from objects.
fn newer_fields(tree: &Tree) -> String {
    let fields = tree
        .modules
        .iter()
        .flat_map(|module| tree.definitions(module))
        .flat_map(|(_, definition)| definition.body.fields());
    let newer = fields.filter_map(|field| match field.ty.innermost() {
        Ty::Kubernetes(embedding) => Some(&embedding.newer_fields),
        _ => None,
    });
    let Some(newest) = newer.flatten().max_by_key(|newer| newer.since) else {
        return String::new();
    };
    format!(
        "// With k8s-openapi's types for a Kubernetes before 1.{}, objects would lose fields.\n\
         const _: fn(k8s_openapi::api::core::v1::{}) = |value| {{\n    let _ = value.{};\n}};\n",
        newest.since,
        newest.owner,
        snake_case(newest.field)
    )
}
