//! Finds the changes that hit a stored object.

use std::collections::{BTreeSet, HashMap};

use super::change_tree::ChangeTree;
use super::difference::is_in_line;
use super::objects::fate;
use super::{Change, ChangeKind, Fate, Impact, StoredObject};
use crate::model::{Finding, ObjectRule, Path};
use crate::validate::{is_from_rule, managed_versions};

/// The changes of an upgrade, arranged so that an object is compared only with the changes near its values.
pub struct ChangeIndex<'c> {
    changes: &'c [Change],
    by_crd: HashMap<&'c str, CrdChanges>,
}

/// Indexes into the changes. Changes of descriptions are left out.
#[derive(Default)]
struct CrdChanges {
    by_path: ChangeTree,
    /// The changes that may hit an object whatever values it has.
    general: Vec<usize>,
    not_compatible: Vec<usize>,
}

impl<'c> ChangeIndex<'c> {
    /// Arranges the changes.
    pub fn new(changes: &'c [Change]) -> Self {
        use ChangeKind::{
            ConversionChanged, CrdRemoved, Unclassified, VersionRemoved, VersionServedChanged,
        };
        let mut by_crd = HashMap::<_, CrdChanges>::new();
        for (index, change) in changes.iter().enumerate() {
            if change.is_description() {
                continue;
            }
            let own = by_crd.entry(change.resource()).or_default();
            own.by_path.add(&change.path, index);
            let is_general = matches!(
                change.rule,
                ConversionChanged
                    | CrdRemoved
                    | Unclassified
                    | VersionRemoved
                    | VersionServedChanged
            );
            if is_general || change.blocks_upgrade {
                own.general.push(index);
            }
            if change.severity > Impact::Compatible {
                own.not_compatible.push(index);
            }
        }
        Self { changes, by_crd }
    }
}

impl StoredObject {
    /// Gives the indexes of the changes that hit this object. A change that no finding shows gets
    /// a finding here, so that an object that is hit is never called unaffected.
    pub fn blame(&mut self, all: &ChangeIndex) -> Vec<usize> {
        let Some(own) = all.by_crd.get(self.crd.as_str()) else {
            return Vec::new();
        };
        let mut hits = BTreeSet::new();
        for finding in &self.findings {
            hits.extend(self.causes(finding, own, all.changes));
        }
        let mut suspects = own.by_path.at_values_of(&self.value);
        suspects.extend(&own.general);
        for index in suspects {
            let change = &all.changes[index];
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
    fn causes(&self, finding: &Finding, own: &CrdChanges, changes: &[Change]) -> Vec<usize> {
        type Guess<'g> = (&'g [usize], &'g dyn Fn(&Change) -> bool);
        let first_match = |guesses: &[Guess]| {
            let mut causes = guesses.iter().map(|(suspects, test)| {
                Vec::from_iter(
                    suspects
                        .iter()
                        .copied()
                        .filter(|&index| test(&changes[index])),
                )
            });
            causes.find(|causes| !causes.is_empty()).unwrap_or_default()
        };
        if finding.is(ObjectRule::ServerSideApply) {
            // Every other reason for a failed apply comes with a finding of its own.
            return first_match(&[(&own.general, &|change| self.is_managed_in_removed(change))]);
        }
        let near = own.by_path.in_line_with(&finding.path);
        if finding.is(ObjectRule::NextWrite) {
            let is_suspect = |change: &Change| {
                change.version == finding.version && change.severity > Impact::Compatible
            };
            return first_match(&[
                (&near, &is_suspect),
                (&own.not_compatible, &is_suspect),
                (&own.not_compatible, &|_| true),
            ]);
        }
        let is_suspect = |change: &Change| match fate(finding) {
            Fate::Changed => self.is_in_version(change),
            _ => self.is_in_version(change) && change.severity > Impact::Compatible,
        };
        let explaining = if fate(finding) == Fate::Unserved {
            &own.general
        } else {
            &near
        };
        let harmful: &[_] = if fate(finding) > Fate::Changed {
            &own.not_compatible
        } else {
            &[]
        };
        // A check on a parent can fail because of a change inside the field or in a sibling of the
        // field.
        first_match(&[
            (explaining, &|change| {
                is_suspect(change) && explains(change, finding)
            }),
            (&near, &is_suspect),
            (harmful, &|_| true),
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

    /// Whether the change concerns how a part of this object is written, and not what it holds. The
    /// object must have a value at the change's path, unless the change is a general one.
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
        is_unseen && change.severity > Impact::Compatible && self.is_in_version(change)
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
