//! Reads the kustomizations near some files, to learn which files are resources, patches or data.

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
const SETTINGS_LISTS: [&str; 4] = [
    "configurations",
    "generators",
    "replacements",
    "transformers",
];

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
    /// The files that go into a ConfigMap or a Secret, or that configure Kustomize itself.
    data: HashSet<PathBuf>,
    resources: HashSet<PathBuf>,
}

impl Roles {
    /// Also reads the folders above the files, since a commit hook names only the files that have
    /// changed.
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
            let mut found = NAMES.map(|name| folder.join(name)).to_vec();
            found.retain(|path| path.is_file());
            for document in manifests::read(&found).documents {
                roles.add(folder, &document.value);
            }
        }
        roles
    }

    fn add(&mut self, folder: &Path, kustomization: &Value) {
        let each = |key: &str| kustomization[key].as_array().into_iter().flatten();
        // An entry is a path, or an object with a `path`. A generator's file may be written as
        // `key=path`.
        let path = |entry: &Value| {
            let text = entry.as_str().or(entry["path"].as_str())?;
            let path = text.split_once('=').map_or(text, |(_, path)| path);
            Some(absolute(&folder.join(path)))
        };
        self.resources.extend(each("resources").filter_map(path));
        for entry in PATCH_LISTS.into_iter().flat_map(each) {
            let Some(file) = path(entry) else { continue };
            let uses = self.patches.entry(file).or_default();
            let patch = Patch::new(kustomization, entry);
            if !uses.contains(&patch) {
                uses.push(patch);
            }
        }
        for generator in each("configMapGenerator").chain(each("secretGenerator")) {
            let files = generator["files"].as_array().into_iter().flatten();
            self.data.extend(files.filter_map(path));
        }
        for list in SETTINGS_LISTS {
            self.data.extend(each(list).filter_map(path));
        }
        let values = each("helmCharts").map(|chart| &chart["valuesFile"]);
        self.data.extend(values.filter_map(path));
        self.data.extend(path(&kustomization["openapi"]));
    }

    /// Each use of `file` as a patch. A file that is also listed as a resource is not taken for a
    /// patch.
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

/// A kustomization may leave out `apiVersion` and `kind`. A document with a `spec` is Flux's
/// `Kustomization`, which is an ordinary object.
pub(super) fn is_kustomization(document: &Document, looks_like_object: bool) -> bool {
    let file = Path::new(document.file());
    let has_own_name = || NAMES.iter().any(|name| file.ends_with(name));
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
        let entries = kustomization[list].as_array().into_iter().flatten();
        for (index, entry) in entries.enumerate() {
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
