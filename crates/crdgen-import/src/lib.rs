//! `crdgen import`: any CRD to annotated Rust types that generate it again.
//!
//! Only the installed binary links this crate. The command is its interface: see `docs/import.md`.

// A module imports only from those above it.

mod syntax;

mod kubernetes;

mod types;

mod modules;

mod write;

use std::process::ExitCode;

use crdgen_core::__private::{ImportRequest, Imported, run_with_importer};
use crdgen_core::Registry;

/// [`crdgen_core::run`], with the `import` command.
pub fn run(registry: Registry) -> ExitCode {
    run_with_importer(registry, Some(import))
}

fn import(request: &ImportRequest) -> anyhow::Result<Imported> {
    let tree = modules::Tree::new(request)?;
    Ok(Imported {
        files: write::files(&tree, request),
        names: tree.names(),
        warnings: tree.warnings(request),
    })
}
