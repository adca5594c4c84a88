//! What the commands work on: documents and CRDs, from paths or from the registry.

use std::io;
use std::path::Path as FilePath;

use rayon::prelude::*;

use super::{Outcome, eprint, print, progress};
use crate::manifest::{self, Cause, Document, Manifests};
use crate::model::{Crd, Path, Problem};
use crate::report::{self, Output};

/// A CRD, and where it came from.
pub(super) struct Loaded {
    pub crd: Crd,
    /// What the model could not take from the document.
    pub problems: Vec<Problem>,
    /// For positions only: its value has been taken. `None` for a registered kind.
    pub document: Option<Document>,
}

/// The CRDs that could be loaded, and why the rest could not, each in the order of the input.
#[derive(Default)]
pub(super) struct Crds {
    pub loaded: Vec<Loaded>,
    pub errors: Vec<manifest::Error>,
}

/// Reads files, folders and `-`.
pub(super) fn read(paths: &[impl AsRef<FilePath>]) -> Manifests {
    progress::show("Reading", None, |_| manifest::read(paths))
}

/// Decodes the CRDs among the documents, and skips other kinds.
impl From<Manifests> for Crds {
    fn from(
        Manifests {
            documents,
            mut errors,
        }: Manifests,
    ) -> Self {
        let (loaded, refused): (_, Vec<_>) = documents
            .into_par_iter()
            .filter(is_crd)
            .map(load)
            .partition_map(|loaded| match loaded {
                Ok(loaded) => rayon::iter::Either::Left(loaded),
                Err(error) => rayon::iter::Either::Right(error),
            });
        errors.extend(refused);
        Self { loaded, errors }
    }
}

/// The registry's CRDs.
impl From<Vec<Crd>> for Crds {
    fn from(crds: Vec<Crd>) -> Self {
        let registered = |crd| Loaded {
            crd,
            problems: Vec::new(),
            document: None,
        };
        Self {
            loaded: crds.into_iter().map(registered).collect(),
            errors: Vec::new(),
        }
    }
}

/// Other API groups have kinds of this name too. A misspelt group is not one of those.
pub(super) fn is_crd(document: &Document) -> bool {
    let group = document
        .api_version()
        .split_once('/')
        .map(|(group, _)| group);
    document.kind() == Crd::KIND
        && group.is_none_or(|group| {
            crate::model::nearest(group, ["apiextensions.k8s.io", "apiextensions"]).is_some()
        })
}

/// Decodes a document for which [`is_crd`] holds.
pub(super) fn load(mut document: Document) -> Result<Loaded, manifest::Error> {
    let cause = match document.api_version() {
        Crd::API_VERSION => {
            let decoded = Crd::decode(&document.value.take());
            return Ok(Loaded {
                crd: decoded.value,
                problems: decoded.problems,
                document: Some(document),
            });
        }
        old @ "apiextensions.k8s.io/v1beta1" => Cause::RemovedApi(old.to_owned()),
        _ => Cause::UnknownApi,
    };
    Err(cause.at(document.locate(&Path::of(["apiVersion"]))))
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
pub(super) fn nothing_to_check(what: &str, paths: &[impl AsRef<FilePath>]) -> anyhow::Error {
    let names: Vec<_> = paths
        .iter()
        .map(|path| manifest::file_name(path.as_ref()))
        .collect();
    anyhow::anyhow!(
        "nothing to check: found no {what} in {}",
        report::printable(&names.join(", "))
    )
}

/// Sorts CRDs by name and drops exact repeats. Two different CRDs of one name are an error.
pub(super) fn distinct(mut loaded: Vec<Loaded>) -> anyhow::Result<Vec<Loaded>> {
    loaded.sort_by(|a, b| a.crd.name().cmp(b.crd.name()));
    loaded.dedup_by(|a, b| a.crd == b.crd);
    let place = |loaded: &Loaded| {
        let document = loaded.document.as_ref();
        document.map_or_else(String::new, |document| {
            format!("{}:{}", document.file(), document.line())
        })
    };
    match loaded
        .array_windows()
        .find(|[a, b]| a.crd.name() == b.crd.name())
    {
        Some([a, b]) => {
            let (name, a, b) = (a.crd.name(), place(a), place(b));
            let message =
                format!("{name} is defined differently in {a} and {b}: pass only one of them");
            Err(anyhow::anyhow!("{}", report::printable(&message)))
        }
        None => Ok(loaded),
    }
}
