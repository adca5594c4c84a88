//! What an upgrade of the CRDs does to the objects that are stored.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::difference::{differences, is_in_line};
use super::{Change, ChangeKind, Impact};
use crate::Target;
use crate::model::{Crd, Finding, ObjectRule, Path, Step, Strategy, Version, keywords};
use crate::validate::{Pending, Validator, is_from_rule, managed_versions};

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
    value: Value,
    /// Whether the upgrade adds a conversion that was run on this object.
    is_converted: bool,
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

fn fate(finding: &Finding) -> Fate {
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

impl StoredObject {
    /// Gives the indexes of the changes that hit this object. A change that no finding shows gets
    /// a finding here, so that an object that is hit is never called unaffected.
    pub fn blame(&mut self, changes: &[Change]) -> Vec<usize> {
        let own: Vec<_> = (changes.iter().enumerate())
            .filter(|(_, change)| change.resource == self.crd && !change.is_description())
            .collect();
        let mut hits = BTreeSet::new();
        for finding in &self.findings {
            hits.extend(self.causes(finding, &own));
        }
        for (index, change) in own {
            if let Some(risk) = self.risk_from(change)
                && hits.insert(index)
            {
                self.fate = self.fate.max(Fate::AtRisk);
                self.findings.push(Finding {
                    version: Some(self.version.clone()),
                    ..risk
                });
            }
        }
        hits.into_iter().collect()
    }

    /// The indexes of the changes that are most likely to cause the finding.
    fn causes(&self, finding: &Finding, changes: &[(usize, &Change)]) -> Vec<usize> {
        let first_match = |guesses: &[&dyn Fn(&Change) -> bool]| {
            let mut causes = guesses.iter().map(|test| {
                let selected = changes.iter().filter(|(_, change)| test(change));
                Vec::from_iter(selected.map(|(index, _)| *index))
            });
            causes.find(|causes| !causes.is_empty()).unwrap_or_default()
        };
        let is_near = |change: &Change| is_in_line(&finding.path, &change.path);
        if finding.is(ObjectRule::ServerSideApply) {
            // Every other reason for a failed apply comes with a finding of its own.
            return first_match(&[&|change| self.is_managed_in_removed(change)]);
        }
        if finding.is(ObjectRule::NextWrite) {
            let is_suspect = |change: &Change| {
                change.version == finding.version && change.severity > Impact::Compatible
            };
            return first_match(&[
                &|change| is_suspect(change) && is_near(change),
                &is_suspect,
                &|change| change.severity > Impact::Compatible,
            ]);
        }
        let is_suspect = |change: &Change| match fate(finding) {
            Fate::Changed => self.is_in_version(change),
            _ => self.is_in_version(change) && change.severity > Impact::Compatible,
        };
        // A check on a parent can fail because of a change inside the field or in a sibling of the
        // field.
        first_match(&[
            &|change| is_suspect(change) && explains(change, finding),
            &|change| is_suspect(change) && is_near(change),
            &|change| change.severity > Impact::Compatible && fate(finding) > Fate::Changed,
        ])
    }

    fn is_managed_in_removed(&self, change: &Change) -> bool {
        change.rule == ChangeKind::VersionRemoved
            && managed_versions(&self.value).any(|(_, name)| change.version() == Some(name))
    }

    /// How a change that no check of the stored object shows may yet harm the object.
    fn risk_from(&self, change: &Change) -> Option<Finding> {
        let metadata = &self.value["metadata"];
        // A server gives every object a uid, and kubectl leaves `managedFields` out unless asked.
        let hides_managers = metadata["uid"].is_string() && metadata["managedFields"].is_null();
        let (path, message) = if change.blocks_upgrade {
            let message = "the server refuses the new CRD, so the object cannot be upgraded";
            (Path::root(), message.to_owned())
        } else if change.rule == ChangeKind::VersionRemoved && hides_managers {
            let message = "the export does not show whether a manager uses the removed version: add `--show-managed-fields` to `kubectl get`";
            (Path::of(["metadata", "managedFields"]), message.to_owned())
        } else if self.is_exposed_to(change) {
            let path = match change.version {
                Some(_) => change.path.clone(),
                None => Path::root(),
            };
            (path, format!("`{}` may harm the next write", change.rule))
        } else {
            return None;
        };
        Some(Finding::new(ObjectRule::NextWrite, path, message))
    }

    fn is_in_version(&self, change: &Change) -> bool {
        change
            .version
            .as_ref()
            .is_none_or(|version| *version == self.version)
    }

    /// Whether the change concerns how a part of this object is written, and not what it holds.
    fn is_exposed_to(&self, change: &Change) -> bool {
        use ChangeKind::{
            ConversionChanged, ListTypeChanged, MapTypeChanged, RuleAdded, RuleChanged,
            ScaleChanged, StatusChanged, Unclassified,
        };
        let is_unseen = match change.rule {
            RuleAdded | RuleChanged => change
                .new
                .as_str()
                .is_some_and(|rule| rule.contains("oldSelf")),
            ScaleChanged => change.path.steps().is_empty(),
            ListTypeChanged | MapTypeChanged | StatusChanged => true,
            ConversionChanged => return !self.is_converted,
            Unclassified => return true,
            _ => false,
        };
        is_unseen
            && change.severity > Impact::Compatible
            && self.is_in_version(change)
            && has_value_at(&self.value, change.path.steps())
    }
}

/// Whether the finding is of the kind that this change causes, and at its place.
fn explains(change: &Change, finding: &Finding) -> bool {
    use ChangeKind as Kind;
    let depth = finding.path.steps().len();
    let is_within = is_in_line(&finding.path, &change.path) && depth >= change.path.steps().len();
    let is_here = is_within && depth == change.path.steps().len();
    let is = |rule| is_here && finding.is(rule);
    match (fate(finding), change.rule) {
        (Fate::Unserved, kind) => {
            matches!(
                kind,
                Kind::CrdRemoved | Kind::VersionRemoved | Kind::VersionServedChanged
            ) || change.blocks_upgrade
        }
        (Fate::Invalid, Kind::RuleAdded | Kind::RuleChanged) => {
            let rule = change.new.as_str().unwrap_or_default();
            let words = |text: &str| text.split_whitespace().collect::<String>();
            is_within && is_from_rule(finding) && words(&finding.to_string()).contains(&words(rule))
        }
        (Fate::Invalid, Kind::BoundChanged) => {
            is_here
                && finding
                    .rule()
                    .replace('-', "")
                    .eq_ignore_ascii_case(&change.subject)
        }
        (Fate::Invalid, Kind::EnumChanged) => is(ObjectRule::Enum) || is(ObjectRule::AnyOf),
        (Fate::Invalid, Kind::PatternChanged) => is(ObjectRule::Pattern),
        (Fate::Invalid, Kind::FormatChanged) => {
            is(ObjectRule::Format) || is(ObjectRule::NumberFormat)
        }
        (Fate::Invalid, Kind::RequiredAdded) => is(ObjectRule::Required),
        (Fate::Invalid, Kind::TypeChanged) => is(ObjectRule::Type),
        (Fate::Invalid, Kind::ScaleChanged) => is(ObjectRule::Scale),
        (Fate::Invalid, Kind::ListTypeChanged) => is_within && finding.is(ObjectRule::Duplicate),
        (Fate::Invalid, Kind::JunctorChanged) => is_within && !is_from_rule(finding),
        (_, Kind::FieldAdded | Kind::DefaultChanged | Kind::NullableChanged) => is_here,
        (Fate::LosesData, Kind::FieldRemoved | Kind::StorageLosesData) => is_here,
        (Fate::LosesData, Kind::UnknownFieldsChanged) => {
            is_within && depth <= change.path.steps().len() + 1
        }
        _ => false,
    }
}

fn has_value_at(value: &Value, steps: &[Step]) -> bool {
    let Some((step, rest)) = steps.split_first() else {
        return true;
    };
    let holds = |part| has_value_at(part, rest);
    match (step, value) {
        (Step::Field(name), _) => value.get(name).is_some_and(holds),
        (Step::Items, Value::Array(items)) => items.iter().any(holds),
        (Step::Values, Value::Object(members)) => members.values().any(holds),
        _ => false,
    }
}
