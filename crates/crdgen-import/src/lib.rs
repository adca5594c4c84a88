//! Turns Kubernetes CRDs into annotated Rust types that generate those CRDs again.
//!
//! This is the library behind `crdgen import`. It reads no file and prints nothing.

// A module imports only from those above it.

mod request;

mod v1beta1;

mod syntax;

mod kubernetes;

mod types;

mod modules;

mod write;

use std::collections::BTreeMap;

use crdgen_core::toolkit::ChosenName;
use crdgen_engine::model::Crd;
use modules::{Groups, Tree, chosen_names};
use write::RootModule;

pub use modules::chosen_names::NameError;
pub use request::{Form, Request};
pub use v1beta1::convert_v1beta1;

/// The result of an import.
pub struct Imported {
    /// Rust source, by its path below the module's folder. It is indented, and ready for rustfmt.
    pub files: BTreeMap<String, String>,
    /// The name of each type. Given as [`Request::earlier_names`], it keeps the names in a later import.
    pub names: String,
    /// The parts of the CRDs that the generated code does not express.
    pub warnings: Vec<String>,
}

/// An import that takes its CRDs a few at a time.
pub struct Import<'r> {
    request: &'r Request<'r>,
    groups: Groups<'r>,
    /// The names from the configuration, and then those from the last import.
    names: Vec<ChosenName>,
    root: RootModule,
    warnings: modules::Warnings,
    imported: Imported,
}

impl<'r> Import<'r> {
    /// Starts an import.
    pub fn new(request: &'r Request<'r>) -> Self {
        let mut names = request.chosen_names.to_vec();
        names.extend(chosen_names::read(request.earlier_names));
        Self {
            request,
            groups: Groups::of(request.crds),
            names,
            root: RootModule::default(),
            warnings: modules::Warnings::default(),
            imported: Imported {
                files: BTreeMap::new(),
                names: chosen_names::HEADER.to_owned(),
                warnings: Vec::new(),
            },
        }
    }

    /// Gives a function from a CRD to its family. The CRDs of a family share types, so they must be
    /// added together. Families must be added in the order of these keys.
    pub fn family_key(&self) -> impl Fn(&Crd) -> String + Sync + use<'r> {
        let groups = self.groups.clone();
        // A space sorts before every letter of a group, as the end of a label does.
        move |crd| Vec::from_iter(groups.family(&crd.group).rsplit('.')).join(" ")
    }

    /// Writes the types of some of the request's CRDs, which have their schemas here. It fails only
    /// if a chosen name cannot be used.
    pub fn add(&mut self, crds: &[Crd]) -> Result<(), Box<NameError>> {
        let tree = Tree::new(crds, self.request, &self.groups, &self.names);
        chosen_names::check(&tree, self.request.chosen_names)?;
        let form = self.request.form;
        self.imported.files.extend(write::group_files(&tree, form));
        self.imported.names += &chosen_names::write(&tree);
        self.root.add(&tree, crds, self.request);
        self.warnings.add(&tree, crds, self.request);
        Ok(())
    }

    /// Writes the root module.
    pub fn finish(mut self) -> Imported {
        self.imported.files.extend(self.root.files(self.request));
        self.imported.warnings = self.warnings.finish(self.request);
        self.imported
    }
}
