//! What an upgrade of the CRDs does to the objects that are stored.

use serde_json::{Value, json};

use super::difference::differences;
use crate::Target;
use crate::model::{Crd, Finding, ObjectRule, Path, Strategy, Version, keywords};
use crate::validate::{Pending, Validator, is_from_rule};

keywords! {
    /// What becomes of a stored object. A worse fate compares as greater.
    Fate {
        Unaffected = "unaffected",
        /// The object gains a default, or one of its values is replaced.
        Changed = "changed",
        /// The object stays valid, but a later write may fail or lose data.
        AtRisk = "at-risk",
        LosesData = "loses-data",
        Invalid = "invalid",
        /// The object's kind or version is no longer served.
        Unserved = "unserved",
    }
}

/// A CRD before and after an upgrade.
#[derive(Clone, Copy)]
pub struct Upgrade<'c> {
    /// The installed CRD.
    pub old: &'c Crd,
    /// The CRD that replaces it, or `None` if the CRD is removed.
    pub new: Option<&'c Crd>,
    /// The version of the server.
    pub target: Target,
}

/// What an upgrade does to an object that is already stored.
pub struct StoredObject {
    /// The worst thing that happens to the object.
    pub fate: Fate,
    /// The problems that the upgrade causes. Problems that the object already had are left out.
    pub findings: Vec<Finding>,
    /// Whether a merge patch or a replace that leaves the faulty values alone is accepted.
    pub is_updatable: bool,
    /// The CRD's full name.
    pub crd: String,
    /// The object's version.
    pub version: String,
    /// The object as the old CRD serves it.
    pub(super) value: Value,
    /// Whether the upgrade adds a conversion that was run on this object.
    pub(super) is_converted: bool,
}

impl Upgrade<'_> {
    /// `object` is in `version` of the old CRD, as a client got it.
    pub(crate) fn judge(
        self,
        object: &Value,
        version: &Version,
        pending: &Pending,
    ) -> StoredObject {
        let old = Validator::new(self.old, version, self.target).with_pending(pending);
        // A manifest lacks the defaults that its object got when it was written.
        let value = old.read(&old.with_defaults(object));
        let served = self.new.filter(|new| new.names.kind == self.old.names.kind);
        let served = served.and_then(|new| Some((new, new.version(&version.name)?)));
        let (mut findings, mut is_updatable) = (Vec::new(), false);
        let mut is_converted = false;
        match served.filter(|(_, version)| version.served) {
            None => findings.push(self.unserved(version)),
            Some((crd, version)) => {
                let new = Validator::new(crd, version, self.target).with_pending(pending);
                let read = self.read(crd, version, &value);
                findings = new.faults(&read);
                findings.extend(altered(
                    &value,
                    &new.write(read.clone(), Some(&read)).stored,
                ));
                findings.extend(new.server_side_apply(&value, &read));
                findings.extend(self.in_added_versions(crd, old, &value, pending));
                if crd.converter.is_known() && pending.is_empty() {
                    findings.extend(self.in_converted_versions(crd, old, &value));
                    is_converted = self.old.strategy() == Strategy::None;
                }
                if !findings.is_empty() {
                    let known =
                        [old.faults(&value), old.server_side_apply(&value, &value)].concat();
                    findings.retain(|new| !known.iter().any(|old| is_same_fault(old, new)));
                }
                is_updatable = new.write(touched(&read), Some(&read)).is_accepted();
            }
        }
        // The object that a patch amends may set the field that would gain a default.
        findings.retain(|one| !(one.is(ObjectRule::ValueChanged) && pending.is_merged(&one.path)));
        for finding in &mut findings {
            finding.version.get_or_insert_with(|| version.name.clone());
        }
        StoredObject {
            fate: findings.iter().map(fate).max().unwrap_or(Fate::Unaffected),
            findings,
            is_updatable,
            crd: self.old.name().to_owned(),
            version: version.name.clone(),
            value,
            is_converted,
        }
    }

    /// The object as a version of the new CRD serves it, before any write has changed the object.
    fn read(self, new: &Crd, version: &Version, value: &Value) -> Value {
        let stored_in = (self.old.storage_version()).and_then(|old| new.version(&old.name));
        Validator::new(new, version, self.target).read_from(value, stored_in.unwrap_or(version))
    }

    /// What the versions that are newly served refuse or drop, if no webhook converts the object.
    fn in_added_versions(
        self,
        new: &Crd,
        old: Validator,
        value: &Value,
        pending: &Pending,
    ) -> Vec<Finding> {
        let was_served = |name| self.old.version(name).is_some_and(|old| old.served);
        let mut findings = Vec::new();
        for version in new.served_versions() {
            let name = &version.name;
            if was_served(name) || new.strategy() != Strategy::None {
                continue;
            }
            let read = self.read(new, version, value);
            let mut faults = Validator::new(new, version, self.target)
                .with_pending(pending)
                .faults(&read);
            let known = old.faults(value);
            faults.retain(|new| !known.iter().any(|old| is_same_fault(old, new)));
            let refused = faults.into_iter().map(|fault| {
                let message = format!("the object breaks `{}` when read as {name}", fault.rule);
                (fault.path, message)
            });
            let dropped = (altered(value, &read).into_iter())
                .filter(|finding| finding.is(ObjectRule::ValueDropped))
                .map(|finding| {
                    (
                        finding.path,
                        format!("an update through {name} drops the value"),
                    )
                });
            findings.extend(refused.chain(dropped).map(|(path, message)| Finding {
                version: Some(name.clone()),
                ..Finding::new(ObjectRule::NextWrite, path, message)
            }));
        }
        findings
    }

    /// What goes wrong when the registered conversion takes the object to each version in use.
    fn in_converted_versions(self, new: &Crd, old: Validator, value: &Value) -> Vec<Finding> {
        let known = old.faults(value);
        let in_use = new.versions.iter().filter(|one| one.served || one.storage);
        let mut findings = Vec::new();
        for version in in_use.filter(|one| value["apiVersion"] != new.api_version(one)) {
            let validator = Validator::new(new, version, self.target);
            let found = match validator.converted(value) {
                Ok(converted) => {
                    let mut faults = validator.faults(&converted);
                    faults.retain(|new| !known.iter().any(|old| is_same_fault(old, new)));
                    let risk = |fault: Finding| {
                        let (rule, name) = (fault.rule, &version.name);
                        let message =
                            format!("the object breaks `{rule}` when converted to {name}");
                        Finding::new(ObjectRule::NextWrite, fault.path, message)
                    };
                    faults.into_iter().map(risk).collect()
                }
                Err(failure) => vec![*failure],
            };
            findings.extend(found.into_iter().map(|finding| Finding {
                version: Some(version.name.clone()),
                ..finding
            }));
        }
        findings
    }

    fn unserved(self, version: &Version) -> Finding {
        match self.new.filter(|new| new.names.kind == self.old.names.kind) {
            Some(_) => {
                let message = format!("`{}` is no longer served", version.name);
                Finding::new(
                    ObjectRule::UnknownVersion,
                    Path::of(["apiVersion"]),
                    message,
                )
            }
            None => {
                let message = format!("no CRD defines `{}` any more", self.old.names.kind);
                Finding::new(ObjectRule::UnknownKind, Path::of(["kind"]), message)
            }
        }
    }
}

fn is_same_fault(a: &Finding, b: &Finding) -> bool {
    (a.rule, &a.path) == (b.rule, &b.path) && (!is_from_rule(a) || a.message == b.message)
}

/// The object with an edit that no schema is about.
fn touched(object: &Value) -> Value {
    let mut object = object.clone();
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.insert("annotations".to_owned(), json!({"touched": "by an update"}));
    }
    object
}

fn altered(before: &Value, after: &Value) -> Vec<Finding> {
    let mut found = differences(before, after);
    // The server rewrites the object's own metadata, whatever its schema.
    found.retain(|(path, ..)| !path.starts_with(&Path::of(["metadata"])));
    let finding = |(path, before, after): (Path, Option<&Value>, Option<&Value>)| {
        let (rule, message) = match (before, after) {
            (_, None) => (ObjectRule::ValueDropped, "the value is dropped"),
            (None, _) => (ObjectRule::ValueChanged, "the field gets a default"),
            _ => (ObjectRule::ValueChanged, "the value is replaced"),
        };
        Finding::new(rule, path, message)
    };
    found.into_iter().map(finding).collect()
}

pub(super) fn fate(finding: &Finding) -> Fate {
    if finding.is(ObjectRule::UnknownKind) || finding.is(ObjectRule::UnknownVersion) {
        Fate::Unserved
    } else if finding.is_error() {
        Fate::Invalid
    } else if finding.is(ObjectRule::ValueDropped) {
        Fate::LosesData
    } else if finding.is(ObjectRule::NextWrite) || finding.is(ObjectRule::ServerSideApply) {
        Fate::AtRisk
    } else {
        Fate::Changed
    }
}
