//! Finds each `#[derive(CustomResource)]` in a workspace's libraries and binaries.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use syn::ext::IdentExt;
use syn::{Item, ItemMod, Visibility};

use super::cargo::{Package, Target, Workspace};
use super::derive::Attributes;
use super::modules::{ModulePath, Modules, Named};

/// One version of one kind.
pub(crate) struct Kind<'w> {
    pub group: String,
    pub version: String,
    pub name: String,
    /// The name of the struct that kube derives, which `#[kube(root)]` can change.
    pub type_name: String,
    pub file: PathBuf,
    pub package: &'w Package,
    pub reach: Reach,
    /// The features of the package without which the kind does not exist.
    pub features: BTreeSet<String>,
    /// Types that were made for reading another project's objects usually have no schema.
    pub has_schema: bool,
}

/// Whether another crate can name a kind.
pub(crate) enum Reach {
    /// By this path, which starts with the library's name.
    Public(String),
    Private,
    InBinary,
}

#[derive(Default)]
pub(crate) struct Found<'w> {
    pub kinds: Vec<Kind<'w>>,
    /// Each word that stands before `::crd()` in the source.
    pub crd_callers: BTreeSet<String>,
    /// The files that could not be read as Rust.
    pub unreadable: BTreeSet<PathBuf>,
}

impl Kind<'_> {
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        (&self.group, &self.name, &self.version) == (&other.group, &other.name, &other.version)
    }
}

/// The kinds are sorted. Code for tests is left out, and so is code that only a macro writes.
pub(crate) fn find(workspace: &Workspace) -> Found<'_> {
    let mut found = Found::default();
    for package in &workspace.packages {
        for target in &package.targets {
            if target.is_library() || target.is_binary() {
                read_crate(package, target, &mut found);
            }
        }
    }
    // A binary may declare the modules of its library again. Then the library's kind counts.
    found.kinds.sort_by_cached_key(|kind| {
        let rank = match kind.reach {
            Reach::Public(_) => 0,
            Reach::Private => 1,
            Reach::InBinary => 2,
        };
        let names = [&kind.group, &kind.name, &kind.version].map(String::clone);
        (names, !kind.has_schema, rank)
    });
    found.kinds.dedup_by(|again, first| again.is_same_as(first));
    found
}

fn read_crate<'w>(package: &'w Package, target: &Target, found: &mut Found<'w>) {
    let mut reader = Reader {
        package,
        found,
        modules: Modules::default(),
        open_files: Vec::new(),
    };
    let first = reader.found.kinds.len();
    let folder = target.src_path.parent().unwrap_or(package.folder());
    reader.file(&target.src_path, folder, &Scope::default());
    let paths = reader.modules.public_paths();
    let library = target.name.replace('-', "_");
    for (position, kind) in found.kinds.iter_mut().enumerate().skip(first) {
        kind.reach = match paths.get(&position) {
            _ if !target.is_library() => Reach::InBinary,
            Some(path) => Reach::Public(format!("{library}::{path}")),
            None => Reach::Private,
        };
    }
}

#[derive(Clone, Default)]
struct Scope {
    module: ModulePath,
    features: BTreeSet<String>,
    /// Whether this is a `mod name { .. }`, and not a whole file.
    is_inline: bool,
}

struct Reader<'r, 'w> {
    package: &'w Package,
    found: &'r mut Found<'w>,
    modules: Modules,
    /// The file that is being read is last. `#[path]` can make a circle of them.
    open_files: Vec<PathBuf>,
}

impl Reader<'_, '_> {
    /// `folder` is where the files of this file's modules are.
    fn file(&mut self, path: &Path, folder: &Path, scope: &Scope) {
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if self.open_files.contains(&path) {
            return;
        }
        let text = fs::read_to_string(&path).ok();
        let parsed = text.as_deref().and_then(|text| syn::parse_file(text).ok());
        let (Some(text), Some(file)) = (text, parsed) else {
            self.found.unreadable.insert(path);
            return;
        };
        for (end, _) in text.match_indices("::crd()") {
            let mut words = text[..end].rsplit(|c: char| !c.is_alphanumeric() && c != '_');
            let caller = words.next().map(str::to_owned);
            self.found.crd_callers.extend(caller);
        }
        if !Attributes::of(&file.attrs).is_test_only {
            self.open_files.push(path.clone());
            self.items(&file.items, &path, folder, scope);
            self.open_files.pop();
        }
    }

    fn items(&mut self, items: &[Item], file: &Path, folder: &Path, scope: &Scope) {
        for item in items {
            match item {
                Item::Mod(module) => self.module(module, file, folder, scope),
                Item::Struct(spec) => self.kind(&spec.attrs, &spec.vis, file, scope),
                Item::Enum(spec) => self.kind(&spec.attrs, &spec.vis, file, scope),
                Item::Use(import) if !Attributes::of(&import.attrs).is_test_only => {
                    let is_public = is_public(&import.vis);
                    (self.modules).import(&scope.module, Vec::new(), &import.tree, is_public);
                }
                _ => {}
            }
        }
    }

    fn module(&mut self, module: &ItemMod, file: &Path, folder: &Path, outer: &Scope) {
        let attributes = Attributes::of(&module.attrs);
        if attributes.is_test_only {
            return;
        }
        let name = module.ident.to_string();
        let mut scope = outer.clone();
        scope.module.push(name.clone());
        scope.features.extend(attributes.features.iter().cloned());
        scope.is_inline = module.content.is_some();
        let named = Named::Module(scope.module.clone());
        (self.modules).declare(&outer.module, name, named, is_public(&module.vis));

        let stem = module.ident.unraw().to_string();
        let own_folder = folder.join(&stem);
        let beside = file.parent().filter(|_| !outer.is_inline).unwrap_or(folder);
        match (&module.content, attributes.path()) {
            (Some((_, items)), path) => {
                let folder = path.map_or(own_folder, |path| beside.join(path));
                self.items(items, file, &folder, &scope);
            }
            (None, Some(path)) => {
                let path = beside.join(path);
                self.file(&path, path.parent().unwrap_or(beside), &scope);
            }
            (None, None) => {
                let paths = [folder.join(stem + ".rs"), own_folder.join("mod.rs")];
                let path = paths.iter().find(|path| path.is_file());
                self.file(path.unwrap_or(&paths[0]), &own_folder, &scope);
            }
        }
    }

    fn kind(&mut self, attrs: &[syn::Attribute], vis: &Visibility, file: &Path, scope: &Scope) {
        let attributes = Attributes::of(attrs);
        if attributes.is_test_only || !attributes.derives("CustomResource") {
            return;
        }
        let kube = |key| attributes.kube(key).pop();
        let (Some(group), Some(version), Some(name)) =
            (kube("group"), kube("version"), kube("kind"))
        else {
            return;
        };
        let type_name = kube("root").or(kube("struct")).unwrap_or(name.clone());
        let named = Named::Kind(self.found.kinds.len());
        (self.modules).declare(&scope.module, type_name.clone(), named, is_public(vis));
        let derived = attributes.kube("derive");
        self.found.kinds.push(Kind {
            group,
            version,
            name,
            type_name,
            file: file.to_owned(),
            package: self.package,
            reach: Reach::Private,
            features: &scope.features | &attributes.features,
            has_schema: kube("schema").as_deref() != Some("disabled")
                || derived.iter().any(|name| name.ends_with("JsonSchema")),
        });
    }
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}
