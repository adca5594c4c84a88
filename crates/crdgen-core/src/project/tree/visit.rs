//! Finds the objects and patches in a tree's documents, and counts what is skipped.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crdgen_engine::Crds;
use crdgen_engine::crds::{Identity, is_crd};
use crdgen_engine::manifest::{self, Document, Manifests};
use crdgen_engine::model::{FileName, Location, Path, nearest};
use serde_json::Value;

use super::exclusions::Exclusions;
use super::json_patch::{self, Assignment};
use super::kustomize::{self, Patch, Roles};
use super::object::Object;
use super::stand_ins::is_encrypted;

/// The results of visiting every document in a tree.
pub(crate) struct Visited<T> {
    pub judged: Vec<T>,
    /// The number of skipped documents, by kind or by reason.
    pub skipped: BTreeMap<String, usize>,
    /// Whether the tree has Kustomize patches that were checked alone or not at all.
    pub has_patches: bool,
    /// Each file that has a document, with the greatest `Content` among its documents.
    pub files: BTreeMap<String, Content>,
    pub errors: Vec<manifest::Error>,
    pub ignored: Vec<manifest::Error>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Content {
    /// Anything but a Kubernetes object, such as Helm's values or the settings of another tool.
    Other,
    /// A `Status`, in which the server tells of an error.
    ServerError,
    Manifest,
}

enum Outcome<T> {
    Judged(T),
    /// Holds the skipped object's kind, or the reason for skipping it.
    Skipped(String),
    Unreadable(Box<manifest::Error>),
}

pub(super) struct DocumentVisit<T> {
    file: String,
    content: Content,
    has_patches: bool,
    outcomes: Vec<Outcome<T>>,
}

pub(super) struct Reader<'r, T> {
    pub roles: &'r Roles,
    pub exclusions: &'r Exclusions,
    pub crds: &'r Crds,
    pub judge: &'r (dyn Fn(Object) -> Option<T> + Sync),
}

impl<T> Reader<'_, T> {
    pub(super) fn document(&self, mut document: Document) -> DocumentVisit<T> {
        let mut visit = DocumentVisit {
            file: document.file().to_owned(),
            content: match (document.api_version(), document.kind()) {
                ("v1", "Status") => Content::ServerError,
                _ => Content::Manifest,
            },
            has_patches: false,
            outcomes: Vec::with_capacity(1),
        };
        let is_object = looks_like_object(&document.value);
        let patches = self.roles.patches_in(document.file());
        if is_crd(&document) && !matches!(self.crds.identify(&document.value), Identity::Defined(_))
        {
            // Objects are checked against a CRD, and `lint` checks the CRD itself.
        } else if !patches.is_empty() {
            let value = document.value.take();
            self.patch(value, patches, &document, None, &mut visit);
        } else if kustomize::is_kustomization(&document, is_object) {
            self.inline_patches(&document, &mut visit);
        } else if is_object {
            let object = Object::new(document.value.take(), &document, self.crds);
            visit.outcomes.push(self.object(object));
        } else {
            visit.content = Content::Other;
            // No tool has bare text as its settings, so this is a broken manifest or an error
            // message.
            if !document.value.is_object() && !document.value.is_array() {
                let mut object = Object::new(document.value.take(), &document, self.crds);
                object.identity = Identity::Foreign;
                visit.outcomes.push(self.object(object));
            }
        }
        visit
    }

    fn inline_patches(&self, kustomization: &Document, visit: &mut DocumentVisit<T>) {
        for (at, text, patch) in kustomize::inline_patches(&kustomization.value) {
            let place = kustomization.locate(&at).unquoted();
            let read = manifest::read_bytes(FileName::new(place.file()), text.into());
            visit.outcomes.extend(read.errors.into_iter().map(|error| {
                let location = Some(place.clone());
                Outcome::Unreadable(manifest::Error { location, ..error }.into())
            }));
            for inner in read.documents.into_iter().filter(|inner| !is_crd(inner)) {
                let patches = std::slice::from_ref(&patch);
                self.patch(inner.value, patches, kustomization, Some(&place), visit);
            }
        }
    }

    /// Visits a patch. `uses` has an entry for each kustomization that lists the patch, and `place`
    /// locates an inline patch.
    fn patch(
        &self,
        value: Value,
        uses: &[Patch],
        document: &Document,
        place: Option<&Location>,
        visit: &mut DocumentVisit<T>,
    ) {
        let Value::Array(operations) = &value else {
            let mut object = Object::new(value, document, self.crds);
            object.merge = uses.first().map(|patch| patch.merge);
            object.place = place.cloned();
            visit.has_patches |= object.identity != Identity::BuiltIn;
            // Kustomize ignores the kind of a patch that has a target.
            let is_aimed = uses.iter().all(|patch| !patch.target.is_null());
            if is_aimed && !object.is_defined() {
                object.identity = Identity::Foreign;
            }
            return visit.outcomes.push(self.object(object));
        };
        visit.has_patches = true;
        for Patch { target, .. } in uses {
            let Some(blank) = json_patch::blank_target(target, self.crds) else {
                let reason = "JSON patches whose target has no CRD here".to_owned();
                visit.outcomes.push(Outcome::Skipped(reason));
                continue;
            };
            for (index, operation) in operations.iter().enumerate() {
                let Some(assignment) = Assignment::of(operation, &blank) else {
                    continue;
                };
                let in_file = || document.locate(&Path::root().index(index)).unquoted();
                visit.outcomes.push(self.object(Object {
                    merge: Some(assignment.merge),
                    assigned: Some(assignment.path),
                    place: Some(place.cloned().unwrap_or_else(in_file)),
                    ..Object::new(assignment.object, document, self.crds)
                }));
            }
        }
    }

    fn object(&self, object: Object) -> Outcome<T> {
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|key| object.value[key].as_str().unwrap_or_default());
        if is_encrypted(kind) {
            return Outcome::Skipped("encrypted documents".to_owned());
        }
        let name = match kind {
            "" => "documents without a kind".to_owned(),
            kind => format!("{kind} ({api_version})"),
        };
        if object.identity == Identity::BuiltIn || self.exclusions.has_kind(api_version, kind) {
            return Outcome::Skipped(name);
        }
        (self.judge)(object).map_or(Outcome::Skipped(name), Outcome::Judged)
    }
}

/// Whether `value` has two of the keys of a Kubernetes object, even misspelt, or has one such key
/// and nothing else. One key among others is too few: `Chart.yaml` has `apiVersion`, and Helm's
/// values may have a `kind`.
fn looks_like_object(value: &Value) -> bool {
    const KEYS: [&str; 4] = ["apiVersion", "kind", "metadata", "spec"];
    let members = match value {
        Value::Object(members) => members,
        Value::Array(items) => return items.iter().any(looks_like_object),
        _ => return false,
    };
    if members.contains_key("apiVersion") && members.contains_key("kind") {
        return true;
    }
    let mut found = Vec::from_iter(members.keys().filter_map(|key| nearest(key, KEYS)));
    found.sort_unstable();
    found.dedup();
    found.len() >= members.len().clamp(1, 2)
}

impl<T> From<Manifests<DocumentVisit<T>>> for Visited<T> {
    fn from(manifests: Manifests<DocumentVisit<T>>) -> Self {
        let mut all = Self {
            judged: Vec::new(),
            skipped: BTreeMap::new(),
            has_patches: false,
            files: BTreeMap::new(),
            errors: manifests.errors,
            ignored: manifests.ignored,
        };
        for visit in manifests.documents {
            all.has_patches |= visit.has_patches;
            let content = all.files.entry(visit.file).or_insert(visit.content);
            *content = visit.content.max(*content);
            for outcome in visit.outcomes {
                match outcome {
                    Outcome::Judged(judged) => all.judged.push(judged),
                    Outcome::Skipped(kind) => *all.skipped.entry(kind).or_default() += 1,
                    Outcome::Unreadable(error) => all.errors.push(*error),
                }
            }
        }
        all
    }
}

impl<T> Visited<T> {
    pub(crate) fn has_manifest(&self) -> bool {
        let is_manifest = |content: &Content| *content != Content::Other;
        self.files.values().any(is_manifest)
    }

    /// A file that should hold exported objects, and holds an error or other text. Other text is
    /// tolerated in a folder that has manifests, unless `paths` names the file itself.
    pub(crate) fn failed_export(&self, paths: &[PathBuf]) -> Option<&String> {
        let is_named = |file: &str| paths.iter().any(|path| manifest::file_name(path) == file);
        let found = self.files.iter().find(|(file, content)| match content {
            Content::ServerError => true,
            Content::Other => is_named(file) || !self.has_manifest(),
            Content::Manifest => false,
        });
        found.map(|(file, _)| file)
    }
}
