//! What an upgrade of the CRDs does to the objects that are stored.

use serde_json::{Value, json};

use super::change::brief;
use super::difference::{differences, is_in_line};
use super::{Change, ChangeKind, Impact};
use crate::Target;
use crate::model::{Crd, Finding, ObjectRule, Path, Step, Version, keywords};
use crate::validate::{Pending, Validator, is_from_rule};

keywords! {
    /// What becomes of a stored object. The worst is the greatest.
    Fate {
        Unaffected = "unaffected",
        /// It gains a default, or a value is replaced.
        Changed = "changed",
        LosesData = "loses-data",
        Invalid = "invalid",
        /// Its kind or its version is no longer served.
        Unserved = "unserved",
    }
}

/// One CRD before and after.
#[derive(Clone, Copy)]
pub struct Upgrade<'c> {
    pub old: &'c Crd,
    pub new: Option<&'c Crd>,
    pub target: Target,
}

pub struct StoredObject {
    pub fate: Fate,
    /// Only what the upgrade causes, and not what is wrong with the object already.
    pub findings: Vec<Finding>,
    /// Whether an update that leaves the faulty values alone is accepted.
    pub is_updatable: bool,
    /// The CRD's full name.
    pub crd: String,
    version: String,
    /// As the old CRD serves it.
    value: Value,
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
        let value = old.read(object);
        let served = self.new.filter(|new| new.names.kind == self.old.names.kind);
        let served = served.and_then(|new| Some((new, new.version(&version.name)?)));
        let (mut findings, mut is_updatable) = (Vec::new(), false);
        match served.filter(|(_, version)| version.served) {
            None => findings.push(self.unserved(version)),
            Some((crd, version)) => {
                let new = Validator::new(crd, version, self.target).with_pending(pending);
                let stored_in = self
                    .old
                    .storage_version()
                    .and_then(|old| crd.version(&old.name));
                let read = new.read_from(&value, stored_in.unwrap_or(version));
                findings = new.faults(&read);
                if !findings.is_empty() {
                    let known = old.faults(&value);
                    findings.retain(|new| !known.iter().any(|old| is_same_fault(old, new)));
                }
                is_updatable = new.update(&touched(&read), &read).is_accepted();
                findings.extend(altered(&value, &new.update(&read, &read).stored));
            }
        }
        // The object that a patch amends may set the field that would gain a default.
        findings.retain(|one| !(one.is(ObjectRule::ValueChanged) && pending.is_merged(&one.path)));
        for finding in &mut findings {
            finding.version = Some(version.name.clone());
        }
        StoredObject {
            fate: findings.iter().map(fate).max().unwrap_or(Fate::Unaffected),
            findings,
            is_updatable,
            crd: self.old.name().to_owned(),
            version: version.name.clone(),
            value,
        }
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
        let (rule, message) = match (before.map(brief), after.map(brief)) {
            (Some(before), None) => (ObjectRule::ValueDropped, format!("{before} is dropped")),
            (before, after) => {
                let [before, after] = [before, after].map(|side| side.unwrap_or("nothing".into()));
                (
                    ObjectRule::ValueChanged,
                    format!("{before} becomes {after}"),
                )
            }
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
    } else {
        Fate::Changed
    }
}

impl StoredObject {
    /// The indexes of the changes that hit this object.
    pub fn hit_by(&self, changes: &[Change]) -> Vec<usize> {
        let own: Vec<_> = (changes.iter().enumerate())
            .filter(|(_, change)| change.resource == self.crd && !change.is_description())
            .collect();
        let select = |test: &dyn Fn(&Change) -> bool| {
            let selected = own.iter().filter(|(_, change)| test(change));
            selected.map(|(index, _)| *index).collect::<Vec<_>>()
        };
        let mut hits = select(&|change| self.is_exposed_to(change));
        for finding in &self.findings {
            let is_suspect = |change: &Change| match fate(finding) {
                Fate::Changed => self.is_in_version(change),
                _ => self.is_in_version(change) && change.severity > Impact::Compatible,
            };
            // A check around a field can fail for a change inside it, or beside it.
            let guesses: [&dyn Fn(&Change) -> bool; 3] = [
                &|change| is_suspect(change) && explains(change, finding),
                &|change| is_suspect(change) && is_in_line(&finding.path, &change.path),
                &|change| change.severity > Impact::Compatible && fate(finding) > Fate::Changed,
            ];
            let mut causes = guesses.into_iter().map(select);
            hits.extend(causes.find(|causes| !causes.is_empty()).unwrap_or_default());
        }
        hits.sort_unstable();
        hits.dedup();
        hits
    }

    fn is_in_version(&self, change: &Change) -> bool {
        change
            .version
            .as_ref()
            .is_none_or(|version| *version == self.version)
    }

    /// Whether a change that no check of a stored object shows may yet harm this one's next write.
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
            ConversionChanged | Unclassified => return true,
            _ => false,
        };
        change.blocks_upgrade
            || is_unseen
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
