//! What the commands work on: documents and CRDs, from paths or from the registry.

use std::io;
use std::path::Path;

use crdgen_engine::crds::{Definition, Loaded};
use crdgen_engine::manifest::{self, Manifests, Unparsed};
use crdgen_engine::model::Crd;

use super::{Outcome, eprint, print, progress};
use crate::cli::report::{self, Output};
use crate::project::manifests;

/// Reads files, folders and `-`.
pub(super) fn read(paths: &[impl AsRef<Path>]) -> Manifests {
    let mut manifests = progress::show("Reading", None, |_| manifests::read(paths));
    report_ignored(&mut manifests);
    manifests
}

/// As [`read`], without parsing anything yet.
pub(super) fn load(paths: &[impl AsRef<Path>]) -> Unparsed {
    Unparsed::load(manifests::expand(paths, |_| false))
}

/// Warns of the text that kubectl would pass over.
pub(super) fn report_ignored<T>(manifests: &mut Manifests<T>) {
    eprint(&report::text(&std::mem::take(&mut manifests.ignored)));
}

/// The CRDs in `paths`, or `None` after telling of what could not be read. No CRD is an error.
pub(super) fn read_crds(paths: &[impl AsRef<Path>]) -> anyhow::Result<Option<Vec<Definition>>> {
    let Loaded {
        definitions,
        errors,
    } = read(paths).into();
    if definitions.is_empty() && errors.is_empty() {
        return Err(nothing_to_check(Crd::KIND, paths));
    }
    report_errors(&errors, Output::Text)?;
    Ok(errors.is_empty().then_some(definitions))
}

/// Tells of what could not be read, on stderr and as annotations. `Failed` if there is any.
pub(super) fn report_errors(errors: &[manifest::Error], output: Output) -> io::Result<Outcome> {
    if errors.is_empty() {
        return Ok(Outcome::Clean);
    }
    eprint(&report::text(errors));
    if output == Output::Github {
        print(&report::github(errors))?;
    }
    Ok(Outcome::Failed)
}

/// The error for input without any of `what`: a wrong path must not pass for a clean one.
pub(super) fn nothing_to_check(what: &str, paths: &[impl AsRef<Path>]) -> anyhow::Error {
    let names = paths.iter().map(|path| manifest::file_name(path.as_ref()));
    let names = names.collect::<Vec<_>>().join(", ");
    anyhow::anyhow!("nothing to check: found no {what} in {names}")
}
