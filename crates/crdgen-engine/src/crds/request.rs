//! A write of one object: which CRD serves it, and the whole verdict on it.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value;

use super::identify::text;
use super::{Crds, Definition, Patch};
use crate::diff::{StoredObject, Upgrade};
use crate::model::{Finding, ObjectRule, Path, ProblemKind, Severity, Version};
use crate::validate::{Pending, Validator, Verdict, advice};
use crate::{manifest, threads};

/// A write to the API server, for [`Crds::answer`] to judge.
#[derive(Clone)]
pub struct Request<'o> {
    /// The object that the client sends.
    pub object: Value,
    /// Whether the write is a create or an update.
    pub operation: Operation<'o>,
    /// Whether a field that the schema lacks is an error or a warning.
    pub unknown_fields: Severity,
    /// The values that a tool fills in later, which are not checked.
    pub pending: &'o Pending,
}

/// The kind of write that a [`Request`] makes.
#[derive(Clone, Copy)]
pub enum Operation<'o> {
    /// A create of a new object.
    Create,
    /// An update, with the object that it replaces if that object was found.
    Update(Option<&'o Value>),
    /// An update of `/status`, with the object that it replaces if that object was found.
    UpdateStatus(Option<&'o Value>),
}

impl Crds {
    pub(super) fn validate_serialized(
        &self,
        object: &impl Serialize,
        operation: Operation,
    ) -> Verdict {
        let answer = |object| {
            threads::on_deep_stack(|| {
                self.answer(Request {
                    object,
                    operation,
                    unknown_fields: Severity::Error,
                    pending: Pending::NONE,
                })
            })
        };
        sent(object).map_or_else(|refusal| refusal, answer)
    }

    /// Gives the server's verdict on a request.
    pub fn answer(&self, request: Request) -> Verdict {
        let resource = resource_name(&request.object);
        let namespace = text(&request.object["metadata"], "namespace").map(str::to_owned);
        let mut verdict = match self.serving(&request.object) {
            Ok((definition, version)) => self.judge(definition, version, request),
            Err(finding) if request.pending.has(&finding.path) => {
                let message = format!("it was not checked, since {}", finding.message);
                Verdict::refusal(Finding::new(
                    ObjectRule::NotEvaluated,
                    finding.path,
                    message,
                ))
            }
            Err(finding) => Verdict::refusal(*finding),
        };
        for finding in &mut verdict.findings {
            finding.resource.clone_from(&resource);
            finding.namespace.clone_from(&namespace);
        }
        verdict
    }

    fn judge(&self, definition: &Definition, version: &Version, request: Request) -> Verdict {
        let (crd, object) = (&definition.crd, request.object);
        let validator = Validator::new(crd, version, self.targets).with_pending(request.pending);
        let old = match request.operation {
            Operation::Create => None,
            Operation::Update(old) | Operation::UpdateStatus(old) => old,
        };
        let old = match old.map(|old| validator.converted(old)).transpose() {
            Ok(old) => old,
            Err(finding) => return Verdict::refusal(*finding),
        };
        let operation = match request.operation {
            Operation::Create => Operation::Create,
            Operation::Update(_) => Operation::Update(old.as_deref()),
            Operation::UpdateStatus(_) => Operation::UpdateStatus(old.as_deref()),
        };
        let mut unappliable = match operation {
            Operation::Update(Some(old)) | Operation::UpdateStatus(Some(old)) => {
                validator.server_side_apply(&object, &validator.read(old))
            }
            _ => Vec::new(),
        };
        let (warnings, mut verdict) = match operation {
            Operation::Create => (
                [advice::dropped_status(version, &object, None), None],
                validator.judge(object, None),
            ),
            Operation::Update(old) => (
                [
                    advice::dropped_status(version, &object, old),
                    advice::pairing(crd, version, old),
                ],
                validator.judge(object, old),
            ),
            Operation::UpdateStatus(Some(old)) if version.subresources.status => (
                [None, advice::pairing(crd, version, Some(old))],
                validator.update_status(object, old),
            ),
            Operation::UpdateStatus(_) => (
                [None, None],
                Verdict::refusal(advice::no_status(crd, version)),
            ),
        };
        if request.pending.is_empty() {
            validator.store_converted(&mut verdict);
        }
        // A value that every kind of update refuses needs no second finding.
        let refused: HashSet<_> = verdict.errors().map(|error| &error.path).collect();
        unappliable.retain(|finding| !refused.contains(&finding.path));
        let unknown = verdict.pruned.iter().map(|path| Finding {
            severity: request.unknown_fields,
            ..validator.unknown_field(path.clone())
        });
        let findings = &mut verdict.findings;
        findings.extend(
            unknown
                .chain(
                    verdict
                        .dropped_nulls
                        .iter()
                        .filter_map(|path| advice::null_field(version, path)),
                )
                .chain(unappliable)
                .chain(advice::too_large(&verdict.stored))
                .chain(advice::deprecation(crd, version))
                .chain(warnings.into_iter().flatten()),
        );
        for finding in &mut *findings {
            finding.version = Some(version.name.clone());
            finding.rust =
                (version.schema.as_ref()).and_then(|root| root.rust_field(&finding.path));
        }
        findings.extend(partly_unread(definition));
        verdict
    }

    /// What replacing these CRDs with `new` does to a stored object, on the Kubernetes version
    /// where that is worst.
    pub fn upgrade_object(
        &self,
        new: &Self,
        object: &Value,
        pending: &Pending,
    ) -> Result<Option<StoredObject>, Box<Finding>> {
        let (old, version) = self.serving(object)?;
        let new = new.definitions.iter().find(|new| new.name() == old.name());
        let (old, new) = (&old.crd, new.map(|new| &new.crd));
        let judge = |target| Upgrade { old, new, target }.judge(object, version, pending);
        let judged = self.targets.runs(judge).map(|(_, stored)| stored);
        Ok(judged.max_by_key(|stored| (stored.fate, !stored.is_updatable)))
    }
}

/// What the server would read if a client sent `object`.
pub(super) fn sent(object: &impl Serialize) -> Result<Value, Verdict> {
    manifest::as_sent(object).map_err(|cause| {
        let message = format!("the object cannot be sent: {cause}");
        Verdict::refusal(Finding::new(ObjectRule::Type, Path::root(), message))
    })
}

/// What the server makes of `old` with `patch`, before it checks the result.
pub(super) fn patched(patch: &Patch, old: &impl Serialize) -> Result<Value, Verdict> {
    patch.apply(sent(old)?).map_err(|message| {
        Verdict::refusal(Finding::new(
            ObjectRule::InvalidPatch,
            Path::root(),
            message,
        ))
    })
}

/// Names an object for a report, as in `Cache/sessions`.
pub fn resource_name(object: &Value) -> Option<String> {
    let kind = text(object, "kind")?;
    Some(match object["metadata"]["name"].as_str() {
        Some(name) => format!("{kind}/{name}"),
        None => kind.to_owned(),
    })
}

/// A warning if part of the CRD could not be read, so that the object was not held to that part.
fn partly_unread(definition: &Definition) -> Option<Finding> {
    let mut problems = definition.problems.iter();
    let problem = problems.find(|problem| problem.kind != ProblemKind::Ignored)?;
    let message = format!(
        "the server refuses {}, and this part of it was not checked: {}",
        definition.name(),
        problem.at
    );
    let file = definition
        .document
        .as_ref()
        .map_or("", |document| document.file());
    let finding = Finding::new(ObjectRule::NotEvaluated, Path::of(["kind"]), message);
    Some(finding.with_help(format!(
        "run `{}`",
        format!("crdgen lint {file}").trim_end()
    )))
}
