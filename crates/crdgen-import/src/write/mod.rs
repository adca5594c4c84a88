//! Writes the tree of modules as Rust source.

mod definition;
mod file;
mod kind;
mod registry;
mod stored;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use crdgen_core::toolkit::snake_case;

use crate::modules::{COMMON, Home, Module, Tree};
use crate::request::{Form, Request};
use crate::syntax::code::{paragraphs, use_line};
use crate::types::Ty;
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
        let versions = declarations("pub mod", group.iter().map(|module| &*module.path[1]));
        let text = format!("//! `{name}`\n\n{versions}");
        files.insert(format!("{}/mod.rs", group[0].path[0]), text);
    }
    for module in &tree.modules {
        for (name, text) in module_files(tree, module, request.form) {
            files.insert(format!("{}/{name}.rs", module.path.join("/")), text);
        }
    }
    let mut parts = vec![ROOT.to_owned()];
    let mut kinds = tree.modules.iter().flat_map(|module| &module.kinds);
    if kinds.any(|kind| kind.root.spec().is_none()) {
        parts.push(include_str!("custom_resource.txt").to_owned());
    }
    let mut modules = Vec::from_iter(groups.iter().map(|group| group[0].path[0].as_str()));
    // The name of a group has a dot, so no group's module has this name.
    if let Some(source) = stored::source(tree, request.form) {
        modules.push("stored");
        files.insert("stored.rs".to_owned(), source);
    }
    parts.extend([
        declarations("pub mod", modules.into_iter()),
        newer_fields(tree),
    ]);
    if request.has_registry {
        parts.push(registry::function(tree, request));
    }
    files.insert("mod.rs".to_owned(), paragraphs(parts));
    files
}

/// The source of each file of one API version, by the file's name without `.rs`.
fn module_files<'m>(tree: &Tree, module: &'m Module, form: Form) -> BTreeMap<&'m str, String> {
    let mut files = BTreeMap::new();
    for kind in &module.kinds {
        let mut writer = FileWriter::new(tree, module, &kind.file, form);
        let items = [writer.kind(kind), writer.other_definitions()];
        let about = format!("`{}`", kind.root.kind.name());
        files.insert(kind.file.as_str(), writer.finish(&about, items));
    }
    let mut common = FileWriter::new(tree, module, COMMON, form);
    let items = common.other_definitions();
    if !items.is_empty() {
        let text = common.finish("The types that several kinds use.", [items]);
        files.insert(COMMON, text);
    }
    let mut exports = BTreeMap::<_, Vec<_>>::new();
    for item in &module.items {
        if let Home::Module(home) = item.home {
            let (home, name) = (&tree.modules[home], &item.name);
            let original = &home.item(item.id).name;
            let names = exports.entry(module.path_to(home, 1)).or_default();
            names.push(if original == name {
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
    let newer = tree
        .fields()
        .filter_map(|field| match field.ty.innermost() {
            Ty::Kubernetes(embedding) => Some(&embedding.fit.newer_fields),
            _ => None,
        });
    let Some(newest) = newer.flatten().max_by_key(|newer| newer.since) else {
        return String::new();
    };
    format!(
        "// With k8s-openapi's types for a Kubernetes before 1.{}, objects would lose fields.\n\
         // If this does not compile, use newer types, or import with `--kubernetes` and your version.\n\
         const _: fn(k8s_openapi::api::core::v1::{}) = |value| {{\n    let _ = value.{};\n}};\n",
        newest.since,
        newest.owner,
        snake_case(newest.field)
    )
}
