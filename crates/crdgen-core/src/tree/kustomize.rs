//! What the kustomizations around some files say that those are.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crdgen_engine::manifest;
use serde_json::Value;

use super::exclusions::absolute;

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

#[derive(Default)]
pub(super) struct Roles {
    patches: HashSet<PathBuf>,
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
            for document in manifest::read(&found).documents {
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
        self.patches.extend(
            ["patches", "patchesStrategicMerge"]
                .into_iter()
                .flat_map(each)
                .filter_map(path),
        );
        let generated = ["configMapGenerator", "secretGenerator"]
            .into_iter()
            .flat_map(each);
        let generated =
            generated.flat_map(|generator| generator["files"].as_array().into_iter().flatten());
        let own = [
            "configurations",
            "generators",
            "patchesJson6902",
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

    pub(super) fn is_patch(&self, file: &str) -> bool {
        self.is_only_in(&self.patches, Path::new(file))
    }

    pub(super) fn is_data(&self, file: &Path) -> bool {
        self.is_only_in(&self.data, file)
    }

    fn is_only_in(&self, files: &HashSet<PathBuf>, file: &Path) -> bool {
        !files.is_empty()
            && files.contains(&absolute(file))
            && !self.resources.contains(&absolute(file))
    }
}
