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

use modules::{Tree, chosen_names};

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

/// Writes a module of Rust types for the CRDs. It fails only if a chosen name cannot be used.
pub fn import(request: &Request) -> Result<Imported, Box<NameError>> {
    let mut names = request.chosen_names.to_vec();
    names.extend(chosen_names::read(request.earlier_names));
    let tree = Tree::new(request, &names);
    chosen_names::check(&tree, request.chosen_names)?;
    Ok(Imported {
        files: write::files(&tree, request),
        names: chosen_names::write(&tree),
        warnings: modules::warnings(&tree, request),
    })
}
