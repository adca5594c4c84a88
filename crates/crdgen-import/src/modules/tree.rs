//! The tree of modules to write. There is a module for each API version, and in it a file for each
//! kind.

use std::collections::{BTreeMap, BTreeSet};

use crdgen_core::toolkit::{ChosenName, Kind, Names, by_version, pascal_case};
use crdgen_engine::model::Crd;

use super::groups::Groups;
use crate::request::Request;
use crate::syntax::identifier;
use crate::types::{Definition, Field, Root, RootForm, Ty, TypeId, Types};

/// The file of the types that several kinds use.
pub(crate) const COMMON: &str = "common";

/// The code of kube's derive has its own types with these names, which would hide a root struct.
const TAKEN_IN_DERIVE: [&str; 2] = ["S", "SerializeStruct"];

pub(crate) struct Tree<'c> {
    /// The types of each family. A family is an API group with its subdomains, and only kinds of
    /// the same family share types.
    families: Vec<Types<'c>>,
    pub modules: Vec<Module<'c>>,
}

/// One version of a group.
pub(crate) struct Module<'c> {
    /// The name of the group's module and the name of this module, such as `cert_manager_io` and
    /// `v1`.
    pub path: [String; 2],
    pub api_version: String,
    family: usize,
    pub kinds: Vec<KindItem<'c>>,
    /// The types that the module's kinds use, in the order in which they are written: a type
    /// follows its first user.
    pub items: Vec<Item>,
    positions: BTreeMap<TypeId, usize>,
    pub names: Names,
}

pub(crate) struct KindItem<'c> {
    pub root: Root<'c>,
    pub name: String,
    pub file: String,
    /// A further struct to put kube's derive on, if the derive cannot go on the spec's own struct.
    pub stand_in: Option<StandIn>,
}

pub(crate) enum StandIn {
    /// The kind shares its spec with an earlier kind, and a struct can derive only one kind. So the
    /// derive goes on a newtype around the spec. `module` is the index of the module that defines
    /// the spec.
    Newtype { name: String, module: usize },
    /// The kind's root struct is written by hand. So the derive goes on an empty struct called
    /// `spec`, and makes a struct called `root`, from which the real root takes its group, kind and
    /// plural.
    Outline { root: String, spec: String },
}

/// A struct or an enum that a module defines or re-exports.
pub(crate) struct Item {
    pub id: TypeId,
    pub name: String,
    pub home: Home,
}

/// Where a type is defined.
#[derive(PartialEq)]
pub(crate) enum Home {
    /// In the file with this name, in the same module.
    File(String),
    /// In the module with this index in [`Tree::modules`].
    Module(usize),
}

impl<'c> Tree<'c> {
    pub(crate) fn new(
        crds: &'c [Crd],
        request: &'c Request<'c>,
        groups: &Groups,
        chosen: &[ChosenName],
    ) -> Self {
        let apis = by_version(crds);
        let family_of = |kinds: &[Kind<'c>]| groups.family(&kinds[0].crd.group);
        let mut tree = Self {
            families: Vec::new(),
            modules: Vec::new(),
        };
        for family in apis.chunk_by(|a, b| family_of(a) == family_of(b)) {
            tree.families
                .push(Types::new(&family.concat(), request, chosen));
            for group in family.chunk_by(|a, b| a[0].crd.group == b[0].crd.group) {
                let versions =
                    Vec::from_iter(group.iter().map(|kinds| kinds[0].version.name.as_str()));
                for (kinds, version) in group.iter().zip(identifier::snake_names(&versions, &[])) {
                    let group = groups.module(&kinds[0].crd.group).to_owned();
                    tree.add([group, version], kinds, chosen);
                }
            }
        }
        tree
    }

    pub(crate) fn types(&self, module: &Module) -> &Types<'c> {
        &self.families[module.family]
    }

    fn add(&mut self, path: [String; 2], kinds: &[Kind<'c>], chosen: &[ChosenName]) {
        let family = self.families.len() - 1;
        let roots = Vec::from_iter(kinds.iter().map(|&kind| self.families[family].root(kind)));
        let kind_names = Vec::from_iter(kinds.iter().map(|kind| kind.name()));
        let files = identifier::snake_names(&kind_names, &[COMMON, &path[1]]);
        let mut module = Module {
            api_version: kinds[0].api_version(),
            family,
            kinds: Vec::new(),
            items: Vec::new(),
            positions: BTreeMap::new(),
            names: Names::of(kinds, &self.families[family].identities, chosen),
            path,
        };
        for (root, file) in roots.into_iter().zip(files) {
            let kind = root.kind.name();
            let is_free =
                |name: &str| !Names::is_reserved(name) && !TAKEN_IN_DERIVE.contains(&name);
            let name = if Names::is_legal(kind) && is_free(kind) {
                kind.to_owned()
            } else {
                let mut names = vec![pascal_case(kind), format!("{}Resource", pascal_case(kind))];
                names.retain(|name| is_free(name));
                module.names.claim(&names)
            };
            let stand_in = self.add_types(&mut module, &root, &name, &file);
            module.kinds.push(KindItem {
                root,
                name,
                file,
                stand_in,
            });
        }
        self.modules.push(module);
    }

    /// Adds the types that a kind uses to `module`. A type that a second kind uses moves to the
    /// common file. `name` and `file` are those of the kind.
    fn add_types(
        &self,
        module: &mut Module,
        root: &Root,
        name: &str,
        file: &str,
    ) -> Option<StandIn> {
        let types = self.types(module);
        let (first, stand_in) = match root.form {
            RootForm::Written(ref definition) => {
                let root = module.names.claim(&[format!("{name}Outline")]);
                let spec = module.names.claim(&[format!("{root}Spec")]);
                (uses(definition), Some(StandIn::Outline { root, spec }))
            }
            RootForm::Derived { spec, status, .. } => {
                let is_here = module.positions.contains_key(&spec);
                let elsewhere = self.defining_module(module.family, spec);
                match elsewhere.or(is_here.then_some(self.modules.len())) {
                    None => ([spec].into_iter().chain(status).collect(), None),
                    Some(index) => {
                        // If the spec is defined in another module, its name is free in this
                        // module. The first newtype around the spec takes that name.
                        let name = if module.is_spec(spec) || elsewhere.is_none() {
                            module.names.claim(&[format!("{name}Spec")])
                        } else {
                            module.name_for(spec)
                        };
                        let stand_in = StandIn::Newtype {
                            name,
                            module: index,
                        };
                        let used = uses(types.get(spec)).into_iter().chain(status);
                        (used.collect(), Some(stand_in))
                    }
                }
            }
        };
        let (mut pending, mut seen) = (Vec::from_iter(first.into_iter().rev()), BTreeSet::new());
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            pending.extend(uses(types.get(id)).into_iter().rev());
            if let Some(&at) = module.positions.get(&id) {
                if matches!(module.items[at].home, Home::File(_)) && !module.is_spec(id) {
                    module.items[at].home = Home::File(COMMON.to_owned());
                }
                continue;
            }
            let elsewhere = self.defining_module(module.family, id);
            let home = elsewhere.map_or_else(|| Home::File(file.to_owned()), Home::Module);
            let name = module.name_for(id);
            module.positions.insert(id, module.items.len());
            module.items.push(Item { id, name, home });
        }
        stand_in
    }

    /// The index of the earlier module that defines the type, if there is one.
    fn defining_module(&self, family: usize, id: TypeId) -> Option<usize> {
        self.modules
            .iter()
            .position(|module| module.family == family && module.positions.contains_key(&id))
    }

    /// The fields of all the types that the import defines.
    pub(crate) fn fields(&self) -> impl Iterator<Item = &Field<'_>> {
        let modules = self.modules.iter();
        let definitions = modules.flat_map(|module| self.definitions(module));
        definitions.flat_map(|(_, definition)| definition.body.fields())
    }

    /// The types that the module defines and does not merely re-export, with their names.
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

impl Module<'_> {
    /// The entry for a type. One of the module's kinds must use the type.
    pub(crate) fn item(&self, id: TypeId) -> &Item {
        &self.items[self.positions[&id]]
    }

    /// The path to the module `to`, from code that is `depth` modules below this module's group.
    pub(crate) fn path_to(&self, to: &Module, depth: usize) -> String {
        if self.path[0] == to.path[0] {
            "super::".repeat(depth) + &to.path[1]
        } else {
            "super::".repeat(depth + 1) + &to.path.join("::")
        }
    }

    fn is_spec(&self, id: TypeId) -> bool {
        self.kinds.iter().any(|kind| kind.root.spec() == Some(id))
    }

    fn name_for(&mut self, id: TypeId) -> String {
        let (TypeId::Node(identity) | TypeId::Choice(identity)) = id;
        match (id, self.names.get(identity).map(str::to_owned)) {
            (TypeId::Node(_), Some(name)) => name,
            (_, name) => self
                .names
                .claim(&[format!("{}Choice", name.unwrap_or_default())]),
        }
    }
}

/// The imported structs and enums that the fields of `definition` hold.
fn uses(definition: &Definition) -> Vec<TypeId> {
    let defined = |ty: &Ty| match ty.innermost() {
        Ty::Defined(id) => Some(*id),
        _ => None,
    };
    let fields = definition.body.fields().iter();
    fields.filter_map(|field| defined(&field.ty)).collect()
}
