//! Changes to the CRD's own labels and annotations.

use std::collections::{BTreeMap, BTreeSet};

use super::change::brief;
use super::{Cause, Change, ChangeKind, Impact};
use crate::model::{Metadata, Path};

/// kubectl's copy of the manifest, which a CRD from a cluster has.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

const MAY_BE_DELETED: &str = "the CRD can now be deleted with its release, and all its objects too";
const NO_CA: &str = "the conversion webhook's CA bundle may no longer be kept current";

/// A label or annotation that makes another tool look after the CRD.
struct Safeguard {
    key: &'static str,
    /// The part of the value that matters. `None` means that the whole value matters.
    word: Option<&'static str>,
    loss: &'static str,
}

const SAFEGUARDS: [Safeguard; 7] = [
    Safeguard::new("helm.sh/resource-policy", Some("keep"), MAY_BE_DELETED),
    Safeguard::new(
        "argocd.argoproj.io/sync-options",
        Some("Prune=false"),
        MAY_BE_DELETED,
    ),
    Safeguard::new(
        "argocd.argoproj.io/sync-options",
        Some("Delete=false"),
        MAY_BE_DELETED,
    ),
    Safeguard::new(
        "kustomize.toolkit.fluxcd.io/prune",
        Some("disabled"),
        MAY_BE_DELETED,
    ),
    Safeguard::new("cert-manager.io/inject-ca-from", None, NO_CA),
    Safeguard::new("cert-manager.io/inject-ca-from-secret", None, NO_CA),
    Safeguard::new("cert-manager.io/inject-apiserver-ca", Some("true"), NO_CA),
];

impl Safeguard {
    const fn new(key: &'static str, word: Option<&'static str>, loss: &'static str) -> Self {
        Self { key, word, loss }
    }

    fn is_in(&self, value: Option<&String>) -> bool {
        value.is_some_and(|value| self.word.is_none_or(|word| value.contains(word)))
    }

    fn is_lost(&self, key: &str, old: Option<&String>, new: Option<&String>) -> bool {
        key == self.key && self.is_in(old) && (self.word.is_none() || !self.is_in(new))
    }
}

pub(super) fn compare(old: &Metadata, new: &Metadata) -> Vec<Change> {
    let mut changes = entries(("labels", "label"), &old.labels, &new.labels);
    let annotations = ("annotations", "annotation");
    changes.extend(entries(annotations, &old.annotations, &new.annotations));
    changes
}

/// Reports a change for each key that was added, was removed or has another value.
fn entries(
    (field, noun): (&str, &str),
    old: &BTreeMap<String, String>,
    new: &BTreeMap<String, String>,
) -> Vec<Change> {
    let differs = |key: &&String| *key != LAST_APPLIED && old.get(*key) != new.get(*key);
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).filter(differs).collect();
    let change = |key: &String| {
        let (before, after) = (old.get(key), new.get(key));
        let happened = match (before, after) {
            (None, _) => "was added",
            (_, None) => "was removed",
            _ => "has another value",
        };
        let message = format!(
            "the CRD's {noun} {} {happened}",
            brief(&key.as_str().into())
        );
        let entry = |value: Option<&String>| {
            BTreeMap::from_iter(value.map(|value| (key.clone(), value.clone())))
        };
        let change = |severity| {
            let path = Path::of(["metadata", field]);
            Change::new(ChangeKind::MetadataChanged, severity, path, message)
                .between(entry(before), entry(after))
        };
        match (SAFEGUARDS.iter()).find(|guard| guard.is_lost(key, before, after)) {
            Some(guard) => change(Impact::Review).with_consequence(guard.loss),
            None if field == "annotations" && holds_release(key, [before, after]) => Change {
                cause: Cause::VersionAnnotation,
                ..change(Impact::Compatible)
            },
            None => change(Impact::Compatible),
        }
    };
    keys.into_iter().map(change).collect()
}

/// Whether an annotation such as `controller-gen.kubebuilder.io/version` holds a release number.
/// Go writes `(devel)` or `(unknown)` for a tool that was built from a checkout.
fn holds_release(key: &str, values: [Option<&String>; 2]) -> bool {
    let is_release = |value: &String| value.contains('.') || value.starts_with('(');
    key.ends_with("version") && values.into_iter().flatten().all(is_release)
}
