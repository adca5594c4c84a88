//! An object or a patch from a tree, with the file and line that its findings point to.

use crdgen_engine::crds::Identity;
use crdgen_engine::manifest::Document;
use crdgen_engine::model::{Location, ObjectRule, Path, Step};
use crdgen_engine::validate::{Merge, Pending};
use crdgen_engine::{Crds, Finding};
use serde_json::Value;

use super::stand_ins::StandIns;

pub(crate) struct Object<'d> {
    /// The object, without the `sops` block of an encrypted file.
    pub value: Value,
    pub identity: Identity<'d>,
    /// The object's own document, or the kustomization or JSON patch that contains the object.
    pub(super) document: &'d Document,
    pub(super) stand_ins: StandIns,
    /// How a patch is merged. This is `None` for a whole object.
    pub(super) merge: Option<Merge>,
    /// The path that is set, if this object comes from one operation of a JSON patch.
    pub(super) assigned: Option<Path>,
    /// Where all findings point, if the document is not the object itself.
    pub(super) place: Option<Location>,
}

impl<'d> Object<'d> {
    pub(super) fn new(mut value: Value, document: &'d Document, crds: &'d Crds) -> Self {
        Self {
            stand_ins: StandIns::take(&mut value, document.text()),
            identity: crds.identify(&value),
            value,
            document,
            merge: None,
            assigned: None,
            place: None,
        }
    }

    pub(crate) fn is_defined(&self) -> bool {
        matches!(self.identity, Identity::Defined(_))
    }

    /// The parts of the object that are not checked, because a tool fills them in later.
    pub(crate) fn pending(&self, ignores_variables: bool) -> Pending {
        Pending::new(self.stand_ins.places(ignores_variables), self.merge)
    }

    /// Drops the findings about parts of a patch that never reach the server.
    pub(super) fn excuse_patch(&self, findings: &mut Vec<Finding>) {
        if self.merge.is_none() || !self.is_defined() {
            return;
        }
        let patch = Pending::new([], self.merge);
        findings.retain(|finding| {
            let path = &finding.path;
            let is_directive =
                matches!(path.steps().last(), Some(Step::Field(name)) if name.starts_with('$'));
            // A null deletes the field.
            let is_instruction = is_directive || finding.is(ObjectRule::NullField);
            // A patch with a target may have any name, or none.
            let is_name =
                *path == Path::of(["metadata", "name"]) || *path == Path::of(["metadata"]);
            let is_assigned = self.assigned.as_ref().is_none_or(|assigned| {
                path.starts_with(assigned)
                    || finding.is(ObjectRule::UnknownField) && assigned.starts_with(path)
            });
            let is_excused = is_name
                || is_instruction && patch.is_merged(path)
                || finding.is(ObjectRule::StatusNotChecked);
            is_assigned && !is_excused
        });
        if !findings.iter().any(Finding::is_error) {
            findings.retain(|finding| !finding.is(ObjectRule::RulesSkipped));
        }
    }

    /// Gives each finding its place. Only a custom resource's text may be shown there: a document
    /// of any other type may be a misspelt Secret, or a key.
    pub(crate) fn place(&self, findings: &mut [Finding]) {
        self.document.place(findings);
        for finding in findings {
            if self.place.is_some() {
                finding.location.clone_from(&self.place);
            } else if !self.is_defined() {
                finding.location = finding.location.take().map(Location::unquoted);
            }
        }
    }

    pub(super) fn line(&self) -> usize {
        (self.place.as_ref()).map_or_else(|| self.document.line(), |place| place.line)
    }
}
