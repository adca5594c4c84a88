//! What `diff` found, as JSON. Equal changes are not merged.

use crdgen_engine::diff::Fate;
use crdgen_engine::model::Location;
use crdgen_engine::{Change, Finding};
use serde::Serialize;

use super::{ChangeReport, FileDrift};
use crate::cli::report;
use crate::project::release::{GatedChange, UpgradedObject};

#[derive(Serialize)]
struct Document<'r> {
    changes: Vec<PlacedChange<'r>>,
    files: &'r [FileDrift],
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<Vec<Object<'r>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unmatched: Vec<Unmatched<'r>>,
}

#[derive(Serialize)]
struct PlacedChange<'r> {
    #[serde(flatten)]
    change: &'r Change,
    #[serde(flatten, serialize_with = "report::place")]
    location: &'r Option<Location>,
    accepted: Option<&'r str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<Vec<Name<'r>>>,
}

#[derive(Serialize)]
struct Name<'r> {
    resource: &'r str,
    namespace: Option<&'r str>,
    name: Option<&'r str>,
}

#[derive(Serialize)]
struct Object<'r> {
    #[serde(flatten)]
    name: Name<'r>,
    kind: &'r str,
    verdict: Fate,
    updatable: bool,
    #[serde(serialize_with = "report::findings")]
    findings: &'r [Finding],
}

#[derive(Serialize)]
struct Unmatched<'r> {
    entry: String,
    #[serde(flatten, serialize_with = "report::place")]
    location: &'r Option<Location>,
}

impl ChangeReport {
    pub(crate) fn json(&self) -> serde_json::Result<String> {
        let changes = (self.release.changes.iter()).filter(|gated| self.shows(&gated.change));
        let objects = self.release.objects.as_ref();
        let unmatched = self.release.unmatched.iter();
        report::json(&Document {
            changes: changes.map(|gated| self.placed(gated)).collect(),
            files: &self.files,
            objects: objects.map(|all| all.judged.iter().map(Object::of).collect()),
            unmatched: unmatched
                .map(|(entry, location)| Unmatched {
                    entry: entry.to_string(),
                    location,
                })
                .collect(),
        })
    }

    fn placed<'r>(&'r self, gated: &'r GatedChange) -> PlacedChange<'r> {
        let hits = gated
            .hits
            .iter()
            .map(|&index| Name::of(&self.objects()[index]));
        PlacedChange {
            change: &gated.change,
            location: &gated.location,
            accepted: gated.accepted.as_deref(),
            objects: self.release.objects.is_some().then(|| hits.collect()),
        }
    }
}

impl<'r> Name<'r> {
    fn of(object: &'r UpgradedObject) -> Self {
        Self {
            resource: &object.crd,
            namespace: object.namespace.as_deref(),
            name: object.name.as_deref(),
        }
    }
}

impl<'r> Object<'r> {
    fn of(object: &'r UpgradedObject) -> Self {
        Self {
            name: Name::of(object),
            kind: &object.kind,
            verdict: object.fate,
            updatable: object.is_updatable,
            findings: &object.findings,
        }
    }
}
