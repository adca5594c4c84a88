//! What the kustomizations around some files say that those are.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crdgen_engine::manifest::Document;
use crdgen_engine::model;
use crdgen_engine::validate::Merge;
use serde_json::Value;

use super::exclusions::absolute;
use crate::project::manifests;

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/// How a kustomization uses a patch.
#[derive(PartialEq)]
pub(super) struct Patch {
    /// The selector of the objects to patch. Null if the patch names its object itself.
    pub target: Value,
    pub merge: Merge,
}

impl Patch {
    fn new(kustomization: &Value, entry: &Value) -> Self {
        // Only a schema under `openapi` tells Kustomize how to merge a custom resource's lists.
        let merge = match kustomization["openapi"] {
            Value::Null => Merge::ReplacesLists,
            _ => Merge::MergesLists,
        };
        let target = entry["target"].clone();
        Self { target, merge }
    }
}

#[derive(Default)]
pub(super) struct Roles {
    patches: HashMap<PathBuf, Vec<Patch>>,
    /// What goes into a ConfigMap or a Secret, or configures Kustomize itself.
    data: HashSet<PathBuf>,
    resources: HashSet<PathBuf>,
}

impl Roles {
    /// Looks above the files too, since a commit hook names only those that have changed.
    pub(super) fn around<'f>(files: impl Iterator<Item = &'f PathBuf>) -> Self {
        let mut folders = BTreeSet::new();
        for file in files {
            for folder in absolute(file).ancestors().skip(1) {
                if !folders.insert(folder.to_owned()) || folder.join(".git").exists() {
                    break;
                }
            }
        }
        let mut roles = Self::default();
        for folder in &folders {
            let found = Vec::from_iter(
                NAMES
                    .map(|name| folder.join(name))
                    .into_iter()
                    .filter(|path| path.is_file()),
            );
            for document in manifests::read(&found).documents {
                roles.add(folder, &document.value);
            }
        }
        roles
    }

    fn add(&mut self, folder: &Path, kustomization: &Value) {
        let each = |key: &str| kustomization[key].as_array().into_iter().flatten();
        // An entry is a path, or has one; a generator's file may follow its key and `=`.
        let path = |entry: &Value| {
            let text = entry.as_str().or(entry["path"].as_str())?;
            Some(absolute(
                &folder.join(text.split_once('=').map_or(text, |(_, path)| path)),
            ))
        };
        self.resources.extend(each("resources").filter_map(path));
        for entry in PATCH_LISTS.into_iter().flat_map(each) {
            let Some(file) = path(entry) else { continue };
            let (uses, patch) = (
                self.patches.entry(file).or_default(),
                Patch::new(kustomization, entry),
            );
            if !uses.contains(&patch) {
                uses.push(patch);
            }
        }
        let generated = ["configMapGenerator", "secretGenerator"]
            .into_iter()
            .flat_map(each);
        let generated =
            generated.flat_map(|generator| generator["files"].as_array().into_iter().flatten());
        let own = [
            "configurations",
            "generators",
            "replacements",
            "transformers",
        ]
        .into_iter()
        .flat_map(each);
        let values = each("helmCharts").map(|chart| &chart["valuesFile"]);
        self.data.extend(
            generated
                .chain(own)
                .chain(values)
                .chain([&kustomization["openapi"]])
                .filter_map(path),
        );
    }

    /// Each use of `file` as a patch. There is none if it is also a resource.
    pub(super) fn patches_in(&self, file: &str) -> &[Patch] {
        if self.patches.is_empty() {
            return &[];
        }
        let file = absolute(Path::new(file));
        match self.patches.get(&file) {
            Some(uses) if !self.resources.contains(&file) => uses,
            _ => &[],
        }
    }

    pub(super) fn is_patch(&self, file: &str) -> bool {
        !self.patches_in(file).is_empty()
    }

    pub(super) fn is_data(&self, file: &Path) -> bool {
        !self.data.is_empty()
            && self.data.contains(&absolute(file))
            && !self.resources.contains(&absolute(file))
    }
}

/// Kustomize lets its own file leave out `apiVersion` and `kind`. With a `spec`, a document is
/// meant as Flux's kind of the same name.
pub(super) fn is_kustomization(document: &Document, looks_like_object: bool) -> bool {
    let has_own_name = || {
        NAMES
            .iter()
            .any(|name| Path::new(document.file()).ends_with(name))
    };
    let has_own_kind = matches!(document.kind(), "Kustomization" | "Component");
    let is_typed_so = match document.api_version() {
        "" => (has_own_kind || !looks_like_object) && has_own_name(),
        api_version => api_version.starts_with("kustomize.config.k8s.io/"),
    };
    is_typed_so && document.value["spec"].is_null()
}

/// The patches that are written in a kustomization itself: the place, the text and the use of each.
pub(super) fn inline_patches(kustomization: &Value) -> Vec<(model::Path, &str, Patch)> {
    let mut patches = Vec::new();
    for list in PATCH_LISTS {
        for (index, entry) in kustomization[list]
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
        {
            // A bare string is either a patch or the path of one, and only a patch has a kind.
            let bare = entry
                .as_str()
                .filter(|text| text.contains("kind") && text.contains(':'));
            if let Some(text) = entry["patch"].as_str().or(bare) {
                let at = model::Path::of([list]).index(index);
                patches.push((at, text, Patch::new(kustomization, entry)));
            }
        }
    }
    patches
}
