//! The objects that updates replace.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crdgen_engine::manifest::{Document, from_json};
use serde_json::Value;

/// Group, kind and name, and whether it is only a patch.
type Identity = ([String; 3], bool);

/// An object as JSON text, which takes a small part of the room of a `Value`.
pub(crate) struct StoredObject {
    identity: Identity,
    namespace: Option<String>,
    file: PathBuf,
    json: String,
}

impl StoredObject {
    /// Gives `None` if the object has no full name, since no update could then refer to it.
    pub(crate) fn new(document: &Document, is_patch: bool) -> Option<Self> {
        let object = &document.value;
        Some(Self {
            identity: (full_name(object)?, is_patch),
            namespace: namespace(object),
            file: document.file().into(),
            json: object.to_string(),
        })
    }
}

/// The objects by their identity and then their namespace.
pub(crate) struct Stored(HashMap<Identity, HashMap<Option<String>, Copies>>);

/// The object that an update replaces.
pub(crate) struct Replaced<'s> {
    pub object: Value,
    pub file: &'s Path,
    /// A file with another object that fits as well.
    pub rival: Option<&'s Path>,
}

/// A repository has an object once for each of its clusters.
#[derive(Default)]
struct Copies {
    /// The file and the JSON text of each copy.
    all: Vec<(PathBuf, String)>,
    /// Maps each path suffix to the best copy whose path has that suffix. It is empty for a single
    /// copy.
    by_end: HashMap<PathBuf, Choice>,
}

#[derive(Clone, Copy, Default)]
struct Choice {
    index: usize,
    rival: Option<usize>,
}

impl Stored {
    pub(crate) fn new(objects: impl IntoIterator<Item = StoredObject>) -> Self {
        let mut all = HashMap::<_, HashMap<_, Copies>>::new();
        for object in objects {
            let namesakes = all.entry(object.identity).or_default();
            let copies = namesakes.entry(object.namespace).or_default();
            copies.all.push((object.file, object.json));
        }
        for copies in all.values_mut().flat_map(HashMap::values_mut) {
            copies.index_by_end();
        }
        Self(all)
    }

    /// Finds the object that `new` replaces. Files often leave the namespace to kubectl, so an object
    /// without a namespace pairs with the only other object of its name. Of several copies, the copy
    /// whose path ends most like `file` wins. Only a patch replaces a patch.
    pub(crate) fn replaced_by(
        &self,
        new: &Value,
        file: &Path,
        is_patch: bool,
    ) -> Option<Replaced<'_>> {
        let named = |is_patch| self.0.get(&(full_name(new)?, is_patch));
        let namesakes = is_patch
            .then(|| named(true))
            .flatten()
            .or_else(|| named(false))?;
        let namespace = namespace(new);
        let copies = match namesakes.iter().next() {
            Some((own, only)) if namesakes.len() == 1 && (own.is_none() || namespace.is_none()) => {
                only
            }
            _ => namesakes.get(&namespace)?,
        };
        let choice = ends(file).find_map(|end| copies.by_end.get(end).copied());
        let Choice { index, rival } = choice.unwrap_or_default();
        let (file, json) = &copies.all[index];
        Some(Replaced {
            // This cannot fail, since the text has been read before within the same limits.
            object: from_json(json.clone()).ok()?,
            file,
            rival: rival.map(|index| copies.all[index].0.as_path()),
        })
    }
}

impl Copies {
    fn index_by_end(&mut self) {
        if self.all.len() == 1 {
            return;
        }
        for (index, (file, json)) in self.all.iter().enumerate() {
            for end in ends(file) {
                let alone = Choice { index, rival: None };
                let best = self.by_end.entry(end.to_owned()).or_insert(alone);
                let (best_file, best_json) = &self.all[best.index];
                if is_deeper(file, best_file, end) {
                    continue;
                }
                if is_deeper(best_file, file, end) {
                    let is_left = |&rival: &usize| !is_deeper(&self.all[rival].0, file, end);
                    (best.index, best.rival) = (index, best.rival.filter(is_left));
                } else if json != best_json {
                    // As with `kubectl apply`, the later copy wins.
                    (best.index, best.rival) = (index, Some(best.index));
                }
            }
        }
    }
}

/// Whether `file` lies deeper than `other`. For example, `old/prod/a.yaml` is deeper than `old/a.yaml`,
/// so `new/a.yaml` pairs with `old/a.yaml`.
fn is_deeper(file: &Path, other: &Path, end: &Path) -> bool {
    let top = other.ancestors().nth(end.iter().count());
    file != other && top.is_some_and(|top| file.starts_with(top))
}

/// Lists the suffixes of a path. For `a/b` they are `a/b`, `b` and the empty path.
fn ends(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |path| {
        let mut parts = path.iter();
        parts.next().map(|_| parts.as_path())
    })
}

fn full_name(object: &Value) -> Option<[String; 3]> {
    let (group, _) = object["apiVersion"].as_str()?.split_once('/')?;
    let (kind, name) = (&object["kind"], &object["metadata"]["name"]);
    Some([group, kind.as_str()?, name.as_str()?].map(str::to_owned))
}

fn namespace(object: &Value) -> Option<String> {
    let name = object["metadata"]["namespace"].as_str();
    name.filter(|name| !name.is_empty()).map(str::to_owned)
}
