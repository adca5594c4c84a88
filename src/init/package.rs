//! The generator as a Cargo package: its name, its folder, its dependencies, and its entry in the
//! workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};
use walkdir::{DirEntry, WalkDir};

use crate::scaffold::{dependency, relative};
use crate::workspace::cargo::{Dependency, Package, Workspace};
use crate::workspace::kinds::Kind;

/// A name that no package or binary has, and a new folder of that name beside the other crates. A
/// standalone generator stands at the root, where a pattern such as `crates/*` does not take it in.
pub(super) fn place(
    workspace: &Workspace,
    first: &Package,
    is_standalone: bool,
) -> (String, PathBuf) {
    let members = [first].into_iter().chain(&workspace.packages);
    let mut parents = members.filter_map(|package| package.folder().parent());
    let parent = parents.find(|parent| !is_standalone && parent.starts_with(&workspace.root));
    let parent = parent.unwrap_or(&workspace.root);
    let packages = workspace.packages.iter();
    let targets = packages.clone().flat_map(|package| &package.targets);
    let taken = (packages.map(|package| &package.name)).chain(targets.map(|target| &target.name));
    let taken = BTreeSet::from_iter(taken.map(|name| name.replace('_', "-")));
    let stem = format!("{}-crdgen", first.name.replace('_', "-"));
    let (mut name, mut number) = (stem.clone(), 1);
    while taken.contains(&name) || parent.join(&name).symlink_metadata().is_ok() {
        number += 1;
        name = format!("{stem}{number}");
    }
    let folder = parent.join(&name);
    (name, folder)
}

/// Every dependency but crdgen, for the manifest in `folder`.
pub(super) fn dependencies(
    kinds: &[Kind],
    kube: &Dependency,
    workspace: &Workspace,
    folder: &Path,
) -> BTreeMap<String, String> {
    let mut dependencies = BTreeMap::new();
    for Kind { package, .. } in kinds {
        let of_package = kinds
            .iter()
            .filter(|kind| kind.package.name == package.name);
        let features = BTreeSet::from_iter(of_package.flat_map(|kind| &kind.features));
        let features = Vec::from_iter(features.into_iter().map(String::as_str));
        let source = InlineTable::from_iter([("path", relative(folder, package.folder()))]);
        dependencies.insert(package.name.clone(), dependency(source, &features));
    }
    dependencies.insert(
        kube.name.clone(),
        dependency(same_source(kube, folder), &[]),
    );
    if let Some((k8s_openapi, version)) = missing_kubernetes_version(kinds, workspace) {
        let source = same_source(k8s_openapi, folder);
        dependencies.insert(k8s_openapi.name.clone(), dependency(source, &[version]));
    }
    dependencies
}

fn same_source(theirs: &Dependency, folder: &Path) -> InlineTable {
    let git = theirs
        .source
        .as_deref()
        .and_then(|id| id.strip_prefix("git+"));
    let mut source = InlineTable::new();
    if let Some(path) = &theirs.path {
        source.extend([("path", relative(folder, path))]);
    } else if let Some(git) = git {
        let (url, reference) = git.split_once('?').unwrap_or((git, ""));
        source.extend([("git", url)]);
        source.extend(reference.split_once('=').map(|(key, name)| {
            (
                key,
                percent_encoding::percent_decode_str(name)
                    .decode_utf8_lossy()
                    .into_owned(),
            )
        }));
    } else {
        source.extend([("version", theirs.req.trim_start_matches('^'))]);
    }
    source.extend([("default-features", false)]);
    source
}

/// k8s-openapi builds only with a version of Kubernetes chosen, and a library often leaves that to
/// the binary. Then the generator must make the same choice.
fn missing_kubernetes_version<'w>(
    kinds: &[Kind<'w>],
    workspace: &'w Workspace,
) -> Option<(&'w Dependency, &'w str)> {
    const NAME: &str = "k8s-openapi";
    let is_version = |name: &&str| ["latest", "earliest"].contains(name) || name.starts_with("v1_");
    let version_in = |one: &'w Dependency| one.features.iter().map(String::as_str).find(is_version);
    let of_kinds = || {
        kinds
            .iter()
            .filter_map(|kind| kind.package.dependency(NAME))
    };
    if of_kinds().any(|own| version_in(own).is_some()) {
        return None;
    }
    let by_default = |package: &'w Package| {
        let defaults = package.features.get("default")?;
        let implied = defaults
            .iter()
            .filter_map(|name| package.features.get(name));
        let names = defaults.iter().chain(implied.flatten());
        names
            .filter_map(|name| name.strip_prefix("k8s-openapi/"))
            .find(is_version)
    };
    let all = workspace
        .packages
        .iter()
        .flat_map(|package| &package.dependencies);
    let version = (kinds.iter().find_map(|kind| by_default(kind.package)))
        .or_else(|| all.filter(|one| one.name == NAME).find_map(version_in))
        .or_else(|| workspace.packages.iter().find_map(by_default));
    Some((of_kinds().next()?, version.unwrap_or("latest")))
}

/// The workspace's own `Cargo.toml`, with its comments and layout.
pub(super) struct RootManifest<'w> {
    workspace: &'w Workspace,
    pub path: PathBuf,
    document: DocumentMut,
    has_crlf: bool,
}

impl<'w> RootManifest<'w> {
    pub(super) fn read(workspace: &'w Workspace) -> anyhow::Result<Self> {
        let path = workspace.root.join("Cargo.toml");
        let failure = || format!("cannot read {}", path.display());
        let text = fs::read_to_string(&path).with_context(failure)?;
        Ok(Self {
            workspace,
            document: text.parse::<DocumentMut>().with_context(failure)?,
            has_crlf: text.contains("\r\n"),
            path,
        })
    }

    /// Whether `members` has a pattern such as `crates/*` that takes in `folder`.
    pub(super) fn covers(&self, folder: &Path) -> bool {
        let member = relative(&self.workspace.root, folder);
        let members = self
            .document
            .get("workspace")
            .and_then(|table| table.get("members"));
        let patterns = members.and_then(Item::as_array).into_iter().flatten();
        let options = glob::MatchOptions {
            require_literal_separator: true,
            ..glob::MatchOptions::new()
        };
        patterns.filter_map(Value::as_str).any(|pattern| {
            let pattern = glob::Pattern::new(pattern.trim_start_matches("./"));
            pattern.is_ok_and(|pattern| pattern.matches_with(&member, options))
        })
    }

    /// The manifest's text with the package in `folder` as a member.
    pub(super) fn with_member(mut self, folder: &Path) -> String {
        let root = &self.workspace.root;
        let is_virtual = !self.document.contains_key("package");
        if !self.document.contains_key("workspace") {
            self.document["workspace"] = Item::Table(Table::new());
            // cargo refuses to build a package below a workspace that does not mention it.
            for nested in nested_packages(root) {
                self.push("exclude", relative(root, &nested));
            }
        }
        // A plain `cargo run` works while the default members have only one binary.
        let has_defaults = self.document["workspace"].get("default-members").is_some();
        if is_virtual && !has_defaults && self.workspace.binaries().count() == 1 {
            for package in &self.workspace.packages {
                self.push("default-members", relative(root, package.folder()));
            }
        }
        if !self.covers(folder) {
            self.push("members", relative(root, folder));
        }
        self.text()
    }

    /// The manifest's text with the package in `folder` kept out of the workspace.
    pub(super) fn with_excluded(mut self, folder: &Path) -> String {
        self.push("exclude", relative(&self.workspace.root, folder));
        self.text()
    }

    /// The `[patch]` tables, for a workspace in `folder` that must build with the same crates.
    pub(super) fn patches_for(&self, folder: &Path) -> String {
        let mut patches = DocumentMut::new();
        if let Some(mut patch) = self.document.get("patch").cloned() {
            let registries = patch
                .as_table_like_mut()
                .into_iter()
                .flat_map(|all| all.iter_mut());
            let tables = registries.filter_map(|(_, crates)| crates.as_table_like_mut());
            for (_, source) in tables.flat_map(|crates| crates.iter_mut()) {
                if let Some(path) = source.get("path").and_then(Item::as_str) {
                    let path = relative(folder, &self.workspace.root.join(path));
                    source["path"] = toml_edit::value(path);
                }
            }
            patches["patch"] = patch;
        }
        patches.to_string()
    }

    /// Adds to a list of `[workspace]`, on a line of its own if the list has several lines.
    fn push(&mut self, key: &str, path: String) {
        let list = self.document["workspace"][key].or_insert(toml_edit::value(Array::new()));
        let Some(list) = list.as_array_mut() else {
            return;
        };
        let before_last = list
            .iter()
            .last()
            .and_then(|last| last.decor().prefix()?.as_str());
        match before_last.and_then(|space| Some(space[space.rfind('\n')?..].to_owned())) {
            Some(indent) => list.push_formatted(Value::from(path).decorated(indent, "")),
            None => list.push(path),
        }
    }

    fn text(&self) -> String {
        let text = self.document.to_string();
        if self.has_crlf {
            text.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            text
        }
    }
}

fn nested_packages(root: &Path) -> Vec<PathBuf> {
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && name != "target"
    };
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    let mut entries = entries.filter_entry(is_source);
    let mut packages = Vec::new();
    while let Some(entry) = entries.next() {
        if let Ok(entry) = entry
            && entry.depth() > 0
            && entry.file_type().is_dir()
            && entry.path().join("Cargo.toml").is_file()
        {
            packages.push(entry.into_path());
            entries.skip_current_dir();
        }
    }
    packages
}
