//! A write of one object: which CRD serves it, and the whole verdict on it.

use serde::Serialize;
use serde_json::Value;

use super::{Crds, Definition};
use crate::diff::{StoredObject, Upgrade};
use crate::model::{
    Crd, Finding, ObjectRule, Path, ProblemKind, Severity, Version, across_targets, nearest,
};
use crate::validate::{Pending, Validator, Verdict, advice};
use crate::{Target, manifest, threads};

#[derive(Clone)]
pub struct Request<'o> {
    pub object: Value,
    pub operation: Operation<'o>,
    /// What a field that the schema lacks counts as.
    pub unknown_fields: Severity,
    pub pending: &'o Pending,
}

#[derive(Clone, Copy)]
pub enum Operation<'o> {
    Create,
    /// With the object that it replaces, if that was found.
    Update(Option<&'o Value>),
    /// As `Update`, to the object's `/status`.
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

    /// Whether `object` is none of these CRDs' business: a Deployment, say, or not a Kubernetes
    /// object at all.
    #[doc(hidden)]
    pub fn is_foreign(&self, object: &Value) -> bool {
        match (text(object, "apiVersion"), text(object, "kind")) {
            (Some(api_version), Some(kind)) => self.of_kind(split(api_version).0, kind).is_none(),
            (api_version, kind) => api_version.or(kind).is_none(),
        }
    }

    /// Whether a foreign object is one slip of the hand away from one of these kinds.
    #[doc(hidden)]
    pub fn is_near_miss(&self, object: &Value) -> bool {
        let (Some(api_version), Some(kind)) = (text(object, "apiVersion"), text(object, "kind"))
        else {
            return false;
        };
        let group = api_version.split('/').next().unwrap_or_default();
        // `TCPRoute` and `UDPRoute` are two letters apart, and both real.
        let is_near = |ours: &str, theirs: &str| {
            strsim::osa_distance(&ours.to_lowercase(), &theirs.to_lowercase())
                <= 1 + ours.len() / 16
        };
        let is_plural = |&index: &usize| {
            self.definitions[index]
                .crd
                .names
                .plural
                .eq_ignore_ascii_case(kind)
        };
        self.kinds
            .iter()
            .any(|(known, kinds)| match known == group {
                true => kinds
                    .iter()
                    .any(|(known, index)| is_near(known, kind) || is_plural(index)),
                false => kinds.contains_key(kind) && strsim::osa_distance(known, group) <= 1,
            })
    }

    #[doc(hidden)]
    pub fn answer(&self, request: Request) -> Verdict {
        let resource = resource_name(&request.object);
        let namespace = text(&request.object["metadata"], "namespace").map(str::to_owned);
        let mut verdict = match self.serving(&request.object) {
            Ok((definition, version)) => self.judge_on_each(definition, version, request),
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

    /// The stored object is that of the newest server.
    fn judge_on_each(
        &self,
        definition: &Definition,
        version: &Version,
        request: Request,
    ) -> Verdict {
        let newest = self.targets.newest();
        if self.targets.oldest() == newest {
            return Self::judge(definition, version, request, newest);
        }
        let judge = |target| Self::judge(definition, version, request.clone(), target);
        Verdict {
            findings: across_targets(self.targets, |target| judge(target).findings),
            ..judge(newest)
        }
    }

    fn judge(
        definition: &Definition,
        version: &Version,
        request: Request,
        target: Target,
    ) -> Verdict {
        let (crd, object) = (&definition.crd, request.object);
        let validator = Validator::new(crd, version, target).with_pending(request.pending);
        let (warnings, mut verdict) = match request.operation {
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

    /// What replacing these CRDs with `new` does to a stored object, on the oldest of their
    /// Kubernetes versions or the newest, whichever is worse. `None` if it is of none of them.
    #[doc(hidden)]
    pub fn upgrade_object(
        &self,
        new: &Self,
        object: &Value,
    ) -> Result<Option<StoredObject>, Box<Finding>> {
        if self.is_foreign(object) {
            return Ok(None);
        }
        let (old, version) = self.serving(object)?;
        let new = new.definitions.iter().find(|new| new.name() == old.name());
        let mut ends = vec![self.targets.oldest(), self.targets.newest()];
        ends.dedup();
        let (old, new) = (&old.crd, new.map(|new| &new.crd));
        let judged = ends
            .into_iter()
            .map(|target| Upgrade { old, new, target }.judge(object, version));
        Ok(judged.max_by_key(|stored| (stored.fate, !stored.is_updatable)))
    }

    fn of_kind(&self, group: &str, kind: &str) -> Option<&Definition> {
        self.definitions.get(*self.kinds.get(group)?.get(kind)?)
    }

    fn serving(&self, object: &Value) -> Result<(&Definition, &Version), Box<Finding>> {
        let (api_version, kind) = match (text(object, "apiVersion"), text(object, "kind")) {
            (Some(api_version), Some(kind)) => (api_version, kind),
            (None, Some(_)) => return Err(untyped("`apiVersion`")),
            (Some(_), None) => return Err(untyped("`kind`")),
            (None, None) => return Err(untyped("`apiVersion` and `kind`")),
        };
        let (group, version) = split(api_version);
        let definition =
            (self.of_kind(group, kind)).ok_or_else(|| self.unknown_kind(api_version, kind))?;
        let crd = &definition.crd;
        let problem = match crd.version(version) {
            Some(version) if version.served => return Ok((definition, version)),
            Some(_) => "does not serve",
            None => "has no version",
        };
        let message = format!("{} {problem} `{version}`", crd.name());
        let served: Vec<_> = crd.served_versions().map(|v| crd.api_version(v)).collect();
        let finding = Finding::new(
            ObjectRule::UnknownVersion,
            Path::of(["apiVersion"]),
            message,
        );
        Err(Box::new(match served.is_empty() {
            true => finding,
            false => finding.with_help(format!("use `{}`", served.join("` or `"))),
        }))
    }

    fn unknown_kind(&self, api_version: &str, kind: &str) -> Box<Finding> {
        let group = split(api_version).0;
        let kinds = self
            .kinds
            .get(group)
            .into_iter()
            .flat_map(|kinds| kinds.keys());
        let groups = (self.kinds.iter())
            .filter_map(|(group, kinds)| kinds.contains_key(kind).then_some(group.as_str()));
        // A CRD's group has a dot.
        let is_built_in = !group.contains('.') && groups.clone().next().is_none();
        let (field, help) = match (
            nearest(kind, kinds.map(String::as_str)),
            nearest(group, groups),
        ) {
            (Some(kind), _) => ("kind", format!("did you mean `{kind}`?")),
            (_, Some(group)) => ("apiVersion", format!("did you mean the group `{group}`?")),
            _ if api_version == Crd::API_VERSION && kind != Crd::KIND => {
                ("kind", format!("did you mean `{}`?", Crd::KIND))
            }
            _ if kind == "List" => ("kind", "a `List` has its objects in `items`".to_owned()),
            _ if kind == Crd::KIND => (
                "kind",
                "check CRDs with `crdgen lint`, and skip them here with --ignore-missing"
                    .to_owned(),
            ),
            _ if is_built_in => (
                "kind",
                "built-in kinds are not checked: skip them with --ignore-missing".to_owned(),
            ),
            _ => (
                "kind",
                "give its CRD with --crds, or skip such kinds with --ignore-missing".to_owned(),
            ),
        };
        let message = format!("no CRD defines `{kind}` in `{api_version}`");
        Box::new(Finding::new(ObjectRule::UnknownKind, Path::of([field]), message).with_help(help))
    }
}

/// What the server would read if a client sent `object`.
pub(super) fn sent(object: &impl Serialize) -> Result<Value, Verdict> {
    manifest::as_sent(object).map_err(|cause| {
        let message = format!("the object cannot be sent: {cause}");
        Verdict::refusal(Finding::new(ObjectRule::Type, Path::root(), message))
    })
}

/// `Cache/sessions`.
pub fn resource_name(object: &Value) -> Option<String> {
    let kind = text(object, "kind")?;
    Some(match object["metadata"]["name"].as_str() {
        Some(name) => format!("{kind}/{name}"),
        None => kind.to_owned(),
    })
}

fn text<'v>(object: &'v Value, field: &str) -> Option<&'v str> {
    object[field].as_str().filter(|text| !text.is_empty())
}

/// The group and the version.
fn split(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

fn untyped(missing: &str) -> Box<Finding> {
    let message = format!("a Kubernetes object needs {missing}");
    Box::new(Finding::new(ObjectRule::Required, Path::root(), message))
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
