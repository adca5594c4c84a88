//! What the commands work on: documents and CRDs, from paths or from the registry.

use std::io;
use std::path::Path;

use crdgen_engine::crds::{Edit, Shelf};
use crdgen_engine::manifest::{self, Manifests};
use crdgen_engine::model::Crd;

use super::output::{Outcome, eprint, eprint_line, print_annotations};
use super::progress;
use crate::cli::report::{self, Output};
use crate::project::manifests;

/// Reads files, folders and `-`.
pub(super) fn read_documents(paths: &[impl AsRef<Path>]) -> Manifests {
    let mut manifests = manifests::read(paths);
    report_ignored(&mut manifests);
    manifests
}

/// Reads the CRDs in files, folders and `-`.
pub(super) fn read(paths: &[impl AsRef<Path>]) -> Shelf {
    warned(progress::show("Reading", None, |_| {
        Shelf::read(manifests::load(paths))
    }))
}

/// Prints the warnings about the files that the CRDs came from.
pub(super) fn warned(crds: Shelf) -> Shelf {
    eprint(&report::text(&crds.ignored));
    for warning in &crds.warnings {
        eprint_line(&format!("warning: {warning}"));
    }
    crds
}

/// Warns of any text in the files that kubectl would ignore.
pub(super) fn report_ignored<T>(manifests: &mut Manifests<T>) {
    eprint(&report::text(&std::mem::take(&mut manifests.ignored)));
}

/// Reads the CRDs in `paths`. If a file is unreadable, this prints why and gives `None`. It is an
/// error if the paths hold no CRD.
pub(super) fn read_crds(paths: &[impl AsRef<Path>]) -> anyhow::Result<Option<Shelf>> {
    readable(read(paths), paths)
}

/// As [`read_crds`], but `edit` may change each manifest before it is decoded.
pub(super) fn read_edited_crds(
    paths: &[impl AsRef<Path>],
    edit: Edit,
) -> anyhow::Result<Option<Shelf>> {
    let read = || Shelf::read_edited(manifests::load(paths), edit);
    readable(warned(progress::show("Reading", None, |_| read())), paths)
}

fn readable(crds: Shelf, paths: &[impl AsRef<Path>]) -> anyhow::Result<Option<Shelf>> {
    if crds.is_empty() {
        return Err(nothing_to_check(Crd::KIND, paths));
    }
    report_errors(&crds.errors, Output::Text)?;
    Ok(crds.errors.is_empty().then_some(crds))
}

/// Prints the read errors to stderr, and as annotations if `output` asks. Gives `Failed` if there
/// is an error.
pub(super) fn report_errors(errors: &[manifest::Error], output: Output) -> io::Result<Outcome> {
    if errors.is_empty() {
        return Ok(Outcome::Clean);
    }
    eprint(&report::text(errors));
    if output == Output::Github {
        print_annotations(&report::github(errors))?;
    }
    Ok(Outcome::Failed)
}

/// The error for input that holds no `what`. A mistyped path must not look like a clean result.
pub(super) fn nothing_to_check(what: &str, paths: &[impl AsRef<Path>]) -> anyhow::Error {
    let names = paths.iter().map(|path| manifest::file_name(path.as_ref()));
    let names = names.collect::<Vec<_>>().join(", ");
    anyhow::anyhow!("nothing to check: found no {what} in {names}")
}
