//! The objects of `--objects`, each with what the upgrade does to it.

use crdgen_engine::crds::resource_name;
use crdgen_engine::diff::Fate;
use crdgen_engine::manifest::Document;
use crdgen_engine::{Change, Crds, Finding, threads};

pub(crate) struct StoredObjects {
    pub judged: Vec<UpgradedObject>,
    /// How many are of kinds that the old CRDs lack.
    pub skipped: usize,
}

pub(crate) struct UpgradedObject {
    /// The CRD's full name.
    pub crd: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub fate: Fate,
    /// Whether an update that leaves the faulty values alone is accepted.
    pub is_updatable: bool,
    pub findings: Vec<Finding>,
    /// Indexes of the changes that hit it.
    pub hit_by: Vec<usize>,
}

impl StoredObjects {
    /// Fails with the findings about objects that the old CRDs cannot have served.
    pub(crate) fn judge(
        documents: Vec<Document>,
        [old, new]: [&Crds; 2],
        changes: &[Change],
    ) -> Result<Self, Vec<Finding>> {
        let judge = |document| UpgradedObject::judge(&document, [old, new], changes);
        let (mut judged, mut skipped, mut errors) = (Vec::new(), 0, Vec::new());
        for result in threads::map(documents, judge) {
            match result {
                Ok(Some(object)) => judged.push(object),
                Ok(None) => skipped += 1,
                Err(finding) => errors.push(*finding),
            }
        }
        match errors.is_empty() {
            true => Ok(Self { judged, skipped }),
            false => Err(errors),
        }
    }
}

impl UpgradedObject {
    fn judge(
        document: &Document,
        [old, new]: [&Crds; 2],
        changes: &[Change],
    ) -> Result<Option<Self>, Box<Finding>> {
        let object = &document.value;
        let place = |findings: &mut [Finding]| {
            for finding in &mut *findings {
                finding.resource = resource_name(object);
            }
            document.place(findings);
        };
        let mut stored = match old.upgrade_object(new, object) {
            Ok(Some(stored)) => stored,
            Ok(None) => return Ok(None),
            Err(mut finding) => {
                place(std::slice::from_mut(&mut finding));
                return Err(finding);
            }
        };
        let hit_by = stored.hit_by(changes);
        place(&mut stored.findings);
        let metadata = |key| object["metadata"][key].as_str().map(str::to_owned);
        Ok(Some(Self {
            kind: document.kind().to_owned(),
            namespace: metadata("namespace"),
            name: metadata("name"),
            crd: stored.crd,
            fate: stored.fate,
            is_updatable: stored.is_updatable,
            findings: stored.findings,
            hit_by,
        }))
    }

    /// `Cache team-a/sessions`
    pub(crate) fn title(&self) -> String {
        let name = [self.namespace.as_deref(), self.name.as_deref()];
        let name = Vec::from_iter(name.into_iter().flatten()).join("/");
        format!("{} {name}", self.kind)
    }
}
