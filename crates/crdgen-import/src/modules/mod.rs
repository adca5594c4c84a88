//! Puts each type into a module and a file, under its name.

mod chosen_names;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};

use crdgen_core::__private::{ChosenName, ImportRequest, Kind, Names, by_version, pascal_case};

use crate::syntax::identifier;
use crate::types::{Definition, Root, RootForm, Ty, TypeId, Types};
use chosen_names::NameError;

/// The file of the types that several kinds use.
pub(crate) const COMMON: &str = "common";

pub(crate) struct Tree<'c> {
    /// One for each group with its subdomains, which is as far as types are shared.
    families: Vec<Types<'c>>,
    pub modules: Vec<Module<'c>>,
}

/// One version of a group.
pub(crate) struct Module<'c> {
    /// The names of the group's module and of this one.
    pub path: [String; 2],
    pub api_version: String,
    family: usize,
    pub kinds: Vec<KindItem<'c>>,
    /// The types that its kinds use, each after the first that holds it.
    pub items: Vec<Item>,
    positions: BTreeMap<TypeId, usize>,
    names: Names,
}

pub(crate) struct KindItem<'c> {
    pub root: Root<'c>,
    pub name: String,
    pub file: String,
    /// The struct that bears kube's derive, where that is not the definition of the spec.
    pub stand_in: Option<StandIn>,
}

pub(crate) enum StandIn {
    /// A newtype around the spec of an earlier kind, whose module is at this position.
    Newtype { name: String, module: usize },
    /// For a root that is written out: a hidden kind with the same names, and its empty spec.
    Outline { root: String, spec: String },
}

pub(crate) struct Item {
    pub id: TypeId,
    pub name: String,
    pub home: Home,
}

#[derive(PartialEq)]
pub(crate) enum Home {
    File(String),
    /// The module at this position defines it.
    Module(usize),
}

impl<'c> Tree<'c> {
    pub(crate) fn new(request: &ImportRequest<'c>) -> Result<Self, NameError> {
        let apis = by_version(request.crds);
        let mut chosen = request.chosen_names.to_vec();
        chosen.extend(chosen_names::read(request.earlier_names));
        let groups = Vec::from_iter(BTreeSet::from_iter(
            request.crds.iter().map(|crd| crd.group.as_str()),
        ));
        let group_modules: BTreeMap<_, _> = groups
            .iter()
            .copied()
            .zip(identifier::snake_names(&groups, &[]))
            .collect();
        let family_of = |kinds: &[Kind]| {
            let group = &kinds[0].crd.group;
            let above = groups
                .iter()
                .filter(|above| group == *above || group.ends_with(&format!(".{above}")));
            above.min_by_key(|above| above.len())
        };
        let mut tree = Self {
            families: Vec::new(),
            modules: Vec::new(),
        };
        for family in apis.chunk_by(|a, b| family_of(a) == family_of(b)) {
            tree.families
                .push(Types::new(&family.concat(), request.form));
            for group in family.chunk_by(|a, b| a[0].crd.group == b[0].crd.group) {
                let versions =
                    Vec::from_iter(group.iter().map(|kinds| kinds[0].version.name.as_str()));
                for (kinds, version) in group.iter().zip(identifier::snake_names(&versions, &[])) {
                    tree.add(
                        [group_modules[kinds[0].crd.group.as_str()].clone(), version],
                        kinds,
                        &chosen,
                    );
                }
            }
        }
        chosen_names::check(&tree, request.chosen_names)?;
        Ok(tree)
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
            names: Names::of(kinds, &self.families[family].shapes, chosen),
            path,
        };
        for (root, file) in roots.into_iter().zip(files) {
            let kind = root.kind.name();
            let name = match Names::is_legal(kind) && !Names::is_reserved(kind) {
                true => kind.to_owned(),
                false => module
                    .names
                    .claim(&[pascal_case(kind), format!("{}Resource", pascal_case(kind))]),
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

    /// Adds the types that a root uses.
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
                let is_here = module
                    .positions
                    .get(&spec)
                    .is_some_and(|&at| matches!(module.items[at].home, Home::File(_)));
                match self
                    .definer(module.family, spec)
                    .or(is_here.then_some(self.modules.len()))
                {
                    None => ([spec].into_iter().chain(status).collect(), None),
                    Some(definer) => {
                        // The first newtype of a spec takes the name that the spec would have had.
                        let is_first = !is_here && !module.kinds.iter().any(|other| matches!(other.root.form, RootForm::Derived { spec: same, .. } if same == spec));
                        let name = match is_first {
                            true => module.name_for(spec),
                            false => module.names.claim(&[format!("{name}Spec")]),
                        };
                        (
                            uses(types.get(spec)).into_iter().chain(status).collect(),
                            Some(StandIn::Newtype {
                                name,
                                module: definer,
                            }),
                        )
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
            match module.positions.get(&id) {
                Some(&at) => {
                    let is_spec = |kind: &KindItem| matches!(kind.root.form, RootForm::Derived { spec, .. } if spec == id);
                    if matches!(module.items[at].home, Home::File(_))
                        && !module.kinds.iter().any(is_spec)
                    {
                        module.items[at].home = Home::File(COMMON.to_owned());
                    }
                }
                None => {
                    let home = self
                        .definer(module.family, id)
                        .map_or_else(|| Home::File(file.to_owned()), Home::Module);
                    let name = module.name_for(id);
                    module.positions.insert(id, module.items.len());
                    module.items.push(Item { id, name, home });
                }
            }
        }
        stand_in
    }

    /// The position of the finished module that defines the type.
    fn definer(&self, family: usize, id: TypeId) -> Option<usize> {
        self.modules
            .iter()
            .position(|module| module.family == family && module.positions.contains_key(&id))
    }

    /// What [`ImportRequest::earlier_names`] is to be in the next import.
    pub(crate) fn names(&self) -> String {
        let named = self.modules.iter().flat_map(|module| {
            module.items.iter().filter_map(|item| match item.id {
                TypeId::Shape(shape) => Some((module.names.place(shape)?, item.name.as_str())),
                TypeId::Choice(_) => None,
            })
        });
        chosen_names::write(named)
    }
}

impl Module<'_> {
    /// Of a type that the module's kinds use.
    pub(crate) fn item(&self, id: TypeId) -> &Item {
        &self.items[self.positions[&id]]
    }

    fn name_for(&mut self, id: TypeId) -> String {
        let (TypeId::Shape(shape) | TypeId::Choice(shape)) = id;
        match (id, self.names.get(shape).map(str::to_owned)) {
            (TypeId::Shape(_), Some(name)) => name,
            (_, name) => self
                .names
                .claim(&[format!("{}Choice", name.unwrap_or_default())]),
        }
    }
}

/// The defined types of its fields.
fn uses(definition: &Definition) -> Vec<TypeId> {
    let defined = |ty: &Ty| match ty.innermost() {
        Ty::Defined(id) => Some(*id),
        _ => None,
    };
    definition
        .body
        .fields()
        .iter()
        .filter_map(|field| defined(&field.ty))
        .collect()
}
