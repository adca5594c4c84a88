//! Finds and reads manifests as the engine does, but skips the Helm charts that `generate` wrote.

use std::fs;
use std::path::{Path, PathBuf};

use crdgen_engine::manifest::{self, Error, Manifests, Unparsed};

use super::index::{INDEX, Index};

/// Reads files, folders and `-`.
pub(crate) fn read(paths: &[impl AsRef<Path>]) -> Manifests {
    load(paths).parse()
}

/// Loads files, folders and `-`, to be parsed later.
pub(crate) fn load(paths: &[impl AsRef<Path>]) -> Unparsed {
    Unparsed::load(expand(paths, |_| false))
}

/// Lists the files that `paths` stand for.
pub(crate) fn expand(
    paths: &[impl AsRef<Path>],
    is_excluded: impl Fn(&Path) -> bool,
) -> Vec<Result<PathBuf, Error>> {
    manifest::expand(paths, is_excluded, chart_files)
}

/// The files of generated Helm charts in `folder`. They only repeat the CRDs, as templates.
fn chart_files(folder: &Path) -> Vec<PathBuf> {
    let bytes = fs::read(folder.join(INDEX)).unwrap_or_default();
    let index = Index::parse(&manifest::decode(&bytes).0);
    index.chart_files().map(|name| folder.join(name)).collect()
}
