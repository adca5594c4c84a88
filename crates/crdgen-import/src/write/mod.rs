//! Writes the tree of modules as Rust source.

mod definition;
mod file;
mod kind;
mod registry;
mod root;
mod stored;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use crate::modules::{COMMON, Home, Module, Tree};
use crate::request::Form;
use crate::syntax::code::{paragraphs, use_line};
use file::FileWriter;
pub(crate) use root::RootModule;

/// The source of every file in the groups' modules, by its path below the output folder.
pub(crate) fn group_files(tree: &Tree, form: Form) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    let groups = Vec::from_iter(tree.modules.chunk_by(|a, b| a.path[0] == b.path[0]));
    for group in &groups {
        let name = &group[0].kinds[0].root.kind.crd.group;
        let versions = declarations("pub mod", group.iter().map(|module| &*module.path[1]));
        let text = format!("//! `{name}`\n\n{versions}");
        files.insert(format!("{}/mod.rs", group[0].path[0]), text);
    }
    for module in &tree.modules {
        for (name, text) in module_files(tree, module, form) {
            files.insert(format!("{}/{name}.rs", module.path.join("/")), text);
        }
    }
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
