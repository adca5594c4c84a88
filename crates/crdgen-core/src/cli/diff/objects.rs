//! Reads the objects of `--objects`, as `validate` reads a tree.

use std::path::PathBuf;

use anyhow::bail;
use crdgen_engine::manifest;

use crate::cli::output::eprint;
use crate::cli::{input, progress, report};
use crate::project::config::Config;
use crate::project::release::{StoredObjects, Upgrade};
use crate::project::tree::{Exclusions, Tree};

/// The objects with their verdicts, or why some files cannot be read. A failed export must not
/// pass for a cluster without objects, so input that holds no object is an error.
pub(super) fn judge(
    paths: &[PathBuf],
    upgrade: &Upgrade,
    config: &Config,
) -> anyhow::Result<Result<StoredObjects, Vec<manifest::Error>>> {
    let exclusions = Exclusions::new([(config.folder(), &config.exclude[..])]);
    let tree = Tree::load_exports(paths, exclusions);
    let is_empty = tree.count() == 0;
    let visited = progress::show("Checking", Some(tree.count()), |step| {
        tree.visit(&upgrade.old_kinds, step, &|object| {
            upgrade.judge(&object, config.ignore_variables)
        })
    });
    upgrade.check_loading()?;
    eprint(&report::text(&visited.ignored));
    if !visited.errors.is_empty() {
        return Ok(Err(visited.errors));
    }
    if is_empty {
        return Err(input::nothing_to_check("YAML or JSON file", paths));
    }
    if let Some(file) = visited.failed_export(paths) {
        return Err(input::nothing_to_check("Kubernetes object", &[file]));
    }
    if visited.has_patches {
        eprint(
            "note: each Kustomize patch was judged alone. For the exact verdict, pipe `kustomize build DIR` into `--objects -`\n",
        );
    }
    let (mut judged, mut refusals) = (Vec::new(), Vec::new());
    for result in visited.judged {
        match result {
            Ok(object) => judged.push(object),
            Err(finding) => refusals.push(*finding),
        }
    }
    if !refusals.is_empty() {
        eprint(&report::text(&refusals));
        bail!("`--objects` takes objects as the old CRDs serve them");
    }
    let skipped = visited.skipped.values().sum();
    Ok(Ok(StoredObjects { judged, skipped }))
}
