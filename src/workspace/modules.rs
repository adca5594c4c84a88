//! The names in each module of a crate, to find the path by which another crate reaches a kind.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use syn::UseTree;

/// A module's path below the crate's root.
pub(super) type ModulePath = Vec<String>;

#[derive(Clone, PartialEq)]
pub(super) enum Named {
    Module(ModulePath),
    /// The position of a kind among those of the crate.
    Kind(usize),
}

struct Import {
    module: ModulePath,
    path: Vec<String>,
    /// A glob has no name.
    name: Option<String>,
    is_public: bool,
}

#[derive(Default)]
pub(super) struct Modules {
    /// What each name in a module stands for, and whether the name is `pub`.
    names: BTreeMap<ModulePath, BTreeMap<String, (Named, bool)>>,
    imports: Vec<Import>,
}

impl Modules {
    /// Gives false if the module already has that name, and has it as publicly.
    pub(super) fn declare(
        &mut self,
        module: &[String],
        name: String,
        named: Named,
        is_public: bool,
    ) -> bool {
        let names = self.names.entry(module.to_vec()).or_default();
        let is_new = names
            .get(&name)
            .is_none_or(|(old, was_public)| *old == named && is_public && !was_public);
        if is_new {
            names.insert(name, (named, is_public));
        }
        is_new
    }

    /// Records a `use`. `path` is the part of it that stands before `tree`.
    pub(super) fn import(
        &mut self,
        module: &[String],
        mut path: Vec<String>,
        tree: &UseTree,
        is_public: bool,
    ) {
        let name = match tree {
            UseTree::Path(next) => {
                path.push(next.ident.to_string());
                return self.import(module, path, &next.tree, is_public);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.import(module, path.clone(), tree, is_public);
                }
                return;
            }
            UseTree::Name(last) => {
                if last.ident != "self" {
                    path.push(last.ident.to_string());
                }
                path.last().cloned()
            }
            UseTree::Rename(last) => {
                path.push(last.ident.to_string());
                Some(last.rename.to_string())
            }
            UseTree::Glob(_) => None,
        };
        self.imports.push(Import {
            module: module.to_vec(),
            path,
            name,
            is_public,
        });
    }

    /// The shortest public path of each kind that has one, such as `api::Cache`.
    pub(super) fn public_paths(mut self) -> BTreeMap<usize, String> {
        self.resolve_imports();
        let (mut paths, mut seen) = (BTreeMap::new(), BTreeSet::from([ModulePath::new()]));
        let mut queue = VecDeque::from([(ModulePath::new(), String::new())]);
        while let Some((module, prefix)) = queue.pop_front() {
            for (name, (named, is_public)) in self.names.get(&module).into_iter().flatten() {
                match named {
                    _ if !is_public || name == "_" => {}
                    Named::Kind(kind) => {
                        paths.entry(*kind).or_insert(format!("{prefix}{name}"));
                    }
                    Named::Module(inner) => {
                        if seen.insert(inner.clone()) {
                            queue.push_back((inner.clone(), format!("{prefix}{name}::")));
                        }
                    }
                }
            }
        }
        paths
    }

    /// An import may name what another import brings, so this repeats until no name is new.
    fn resolve_imports(&mut self) {
        let mut imports = std::mem::take(&mut self.imports);
        // A name that is imported explicitly hides the same name from a glob.
        imports.sort_by_key(|import| import.name.is_none());
        let mut has_new_names = true;
        while std::mem::take(&mut has_new_names) {
            for import in &imports {
                let names = match (self.look_up(&import.module, &import.path), &import.name) {
                    (Some(named), Some(name)) => BTreeMap::from([(name.clone(), (named, true))]),
                    (Some(Named::Module(from)), None) => {
                        self.names.get(&from).cloned().unwrap_or_default()
                    }
                    _ => continue,
                };
                for (name, (named, is_public)) in names {
                    let is_public = is_public && import.is_public;
                    has_new_names |= self.declare(&import.module, name, named, is_public);
                }
            }
        }
    }

    fn look_up(&self, module: &[String], path: &[String]) -> Option<Named> {
        let step = |named, segment: &String| {
            let Named::Module(module) = named else {
                return None;
            };
            Some(match segment.as_str() {
                "crate" => Named::Module(Vec::new()),
                "self" => Named::Module(module),
                "super" => Named::Module(module.split_last()?.1.to_vec()),
                name => self.names.get(&module)?.get(name)?.0.clone(),
            })
        };
        path.iter().try_fold(Named::Module(module.to_vec()), step)
    }
}
