//! Finds the CRD files that a repository has committed.

use std::fs;
use std::path::Path;
use std::process::Command;

use crdgen_core::toolkit::without_actions;
use crdgen_engine::crds::Loaded;
use crdgen_engine::manifest;
use crdgen_engine::model::{Crd, FileName};
use walkdir::WalkDir;

use crate::scaffold::relative;

/// A CRD below a folder with one of these names is not one that the operator installs.
const NOT_SHIPPED: [&str; 9] = [
    "e2e",
    "fixtures",
    "node_modules",
    "target",
    "test",
    "testdata",
    "tests",
    "third_party",
    "vendor",
];

pub(super) struct ShippedFile {
    /// From the root, with `/`.
    pub path: String,
    pub crds: Vec<Crd>,
    /// Whether the file is a Helm template.
    pub is_template: bool,
    /// Whether it also holds objects that are no CRDs, or text that cannot be read.
    pub has_other_content: bool,
}

impl ShippedFile {
    pub(super) fn crd(&self, group: &str, kind: &str) -> Option<&Crd> {
        (self.crds.iter()).find(|crd| crd.group == group && crd.names.kind == kind)
    }
}

/// The files are sorted by path.
pub(super) fn find(root: &Path) -> Vec<ShippedFile> {
    let mut paths = known_to_git(root).unwrap_or_else(|| walked(root));
    paths.retain(|path| {
        let is_skipped = |part: &str| part.starts_with('.') || NOT_SHIPPED.contains(&part);
        manifest::is_manifest(Path::new(path))
            && !path.split('/').any(is_skipped)
            && !root.join(path).is_symlink()
    });
    paths.sort();
    paths.dedup();
    paths
        .into_iter()
        .filter_map(|path| read(root, path))
        .collect()
}

/// Every file that git does not ignore.
fn known_to_git(root: &Path) -> Option<Vec<String>> {
    let mut git = Command::new("git");
    git.args([
        "ls-files",
        "-z",
        "--cached",
        "--others",
        "--exclude-standard",
    ]);
    let output = git.current_dir(root).output().ok()?;
    let names = String::from_utf8_lossy(&output.stdout);
    (output.status.success()).then(|| names.split('\0').map(str::to_owned).collect())
}

fn walked(root: &Path) -> Vec<String> {
    let entries = WalkDir::new(root).into_iter();
    let entries = entries.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "target");
    let path = |entry: walkdir::DirEntry| relative(root, entry.path());
    entries.flatten().map(path).collect()
}

fn read(root: &Path, path: String) -> Option<ShippedFile> {
    let mut text = manifest::decode(&fs::read(root.join(&path)).ok()?).0;
    if !text.contains(Crd::KIND) {
        return None;
    }
    let is_template = path.split('/').any(|part| part == "templates") && text.contains("{{");
    if is_template {
        text = without_actions(&text, "default");
    }
    let manifests = manifest::read_bytes(FileName::new(&path), text.into_bytes());
    let documents = manifests.documents.len();
    let loaded = Loaded::from(manifests);
    let has_other_content = !loaded.errors.is_empty() || loaded.definitions.len() < documents;
    let mut crds = Vec::from_iter(loaded.definitions.into_iter().map(|one| one.crd));
    // A Kustomize patch has the kind of a CRD, but not its names.
    crds.retain(|crd| !crd.names.kind.is_empty() && !crd.versions.is_empty());
    (!crds.is_empty()).then_some(ShippedFile {
        path,
        crds,
        is_template,
        has_other_content,
    })
}
