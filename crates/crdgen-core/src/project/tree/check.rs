//! `validate`'s verdict on one object or patch of a tree.

use std::path::Path;

use crdgen_engine::crds::{Identity, Operation, Request, resource_name};
use crdgen_engine::model::{self, ObjectRule, sorted};
use crdgen_engine::validate::Pending;
use crdgen_engine::{Crds, Finding, Severity};

use super::exclusions::absolute;
use super::object::Object;
use super::stored::{Replaced, Stored};

/// The settings by which each object is checked.
pub(crate) struct Check<'c> {
    pub crds: &'c Crds,
    /// The objects that updates replace, if these are updates.
    pub old: Option<Stored>,
    pub is_status: bool,
    pub unknown_fields: Severity,
    pub ignores_missing: bool,
    pub ignores_variables: bool,
    /// Whether the team has waived a finding about an object of the CRD with this name.
    pub is_waived: &'c (dyn Fn(&Finding, Option<&str>) -> bool + Sync),
    /// Whether the result needs lines and stored objects.
    pub is_detailed: bool,
}

pub(crate) struct Checked {
    pub file: String,
    pub line: usize,
    pub resource: Option<String>,
    pub namespace: Option<String>,
    pub is_patch: bool,
    pub valid: bool,
    pub findings: Vec<Finding>,
    /// How many findings were waived.
    pub waived: usize,
    /// The object as the server would store it. This is set only for a valid object that is no
    /// patch, and that has no excused value or error. It is JSON text, which takes a small part of
    /// the room of a `Value`.
    pub stored: Option<String>,
}

impl Check<'_> {
    /// Checks an object, or gives `None` if the object is to be skipped.
    pub(crate) fn object(&self, mut object: Object) -> Option<Checked> {
        let is_patch = object.merge.is_some();
        let crd = match object.identity {
            Identity::Foreign if self.ignores_missing || is_patch => return None,
            Identity::Defined(crd) => Some(crd),
            _ => None,
        };
        let value = object.value.take();
        let resource = resource_name(&value);
        let namespace = value["metadata"]["namespace"].as_str().map(str::to_owned);
        let file = || absolute(Path::new(object.document.file()));
        let replaced =
            (self.old.as_ref()).and_then(|old| old.replaced_by(&value, &file(), is_patch));
        let old = replaced.as_ref().map(|replaced| &replaced.object);
        let operation = match self.old {
            None => Operation::Create,
            Some(_) if self.is_status => Operation::UpdateStatus(old),
            Some(_) => Operation::Update(old),
        };
        let answer = |object, pending: &Pending| {
            self.crds.answer(Request {
                object,
                operation,
                unknown_fields: self.unknown_fields,
                pending,
            })
        };
        let may_blame_variables = !self.ignores_variables && object.stand_ins.has_variables();
        let retry = may_blame_variables.then(|| value.clone());
        let pending = object.pending(self.ignores_variables);
        let mut verdict = answer(value, &pending);
        let is_stored = verdict.is_accepted() && pending.is_empty();
        object.excuse_patch(&mut verdict.findings);
        if !verdict.is_accepted()
            && let Some(value) = retry
        {
            let remaining = answer(value, &object.pending(true)).findings;
            (object.stand_ins).blame_variables(&mut verdict.findings, &remaining);
        }
        let doubt = replaced.as_ref().and_then(doubtful_pairing);
        verdict.findings.extend(doubt.map(|finding| Finding {
            resource: resource.clone(),
            namespace: namespace.clone(),
            ..finding
        }));
        let is_waived = |finding: &mut Finding| (self.is_waived)(finding, crd);
        let waived = verdict.findings.extract_if(.., is_waived).count();
        object.place(&mut verdict.findings);
        verdict.findings.shrink_to_fit();
        Some(Checked {
            file: object.document.file().to_owned(),
            line: if self.is_detailed { object.line() } else { 0 },
            resource,
            namespace,
            is_patch,
            valid: verdict.is_accepted(),
            findings: verdict.findings,
            waived,
            stored: (is_stored && self.is_detailed).then(|| sorted(verdict.stored).to_string()),
        })
    }
}

fn doubtful_pairing(replaced: &Replaced) -> Option<Finding> {
    let (file, rival) = (replaced.file.display(), replaced.rival?.display());
    let message = format!(
        "this was checked as an update of the object in {file}, and not of its namesake in {rival}"
    );
    let name = model::Path::of(["metadata", "name"]);
    let finding = Finding::new(ObjectRule::NotEvaluated, name, message);
    let help = "give `--old` only one of them, or the same folders as the new objects have";
    Some(finding.with_help(help))
}
