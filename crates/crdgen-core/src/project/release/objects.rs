//! The objects of `--objects`, each with what the upgrade does to it.

use crdgen_engine::crds::{Identity, resource_name};
use crdgen_engine::diff::Fate;
use crdgen_engine::model::{Location, ObjectRule, RuleId};
use crdgen_engine::{Change, Crds, Finding};

use crate::project::tree::Object;

pub(crate) struct StoredObjects {
    pub judged: Vec<UpgradedObject>,
    /// The number of objects whose kinds the old CRDs lack.
    pub skipped: usize,
}

pub(crate) struct UpgradedObject {
    /// The CRD's full name.
    pub crd: String,
    pub kind: String,
    pub version: String,
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub fate: Fate,
    /// Whether a merge patch or a replace that leaves the faulty values alone is accepted.
    pub is_updatable: bool,
    /// The findings quote none of the object's values.
    pub findings: Vec<Finding>,
    /// The indexes of the changes that hit the object.
    pub hit_by: Vec<usize>,
}

impl UpgradedObject {
    /// Gives `None` for an object of a kind that the old CRDs lack. Gives an error for an object
    /// whose kind is misspelt, or that the old CRDs cannot have served.
    pub(crate) fn judge(
        object: &Object,
        [old, new]: [&Crds; 2],
        changes: &[Change],
        ignores_variables: bool,
    ) -> Option<Result<Self, Box<Finding>>> {
        let value = &object.value;
        let is_new_kind = || matches!(new.identify(value), Identity::Defined(_));
        if !object.is_defined() && (object.identity != Identity::Misspelt || is_new_kind()) {
            return None;
        }
        let prepare = |findings: &mut [Finding]| {
            object.place(findings);
            for finding in findings {
                finding.resource = resource_name(value);
                finding.location = finding.location.take().map(Location::unquoted);
            }
        };
        let mut stored = match old.upgrade_object(new, value, &object.pending(ignores_variables)) {
            Ok(stored) => stored?,
            Err(mut finding) => {
                prepare(std::slice::from_mut(&mut finding));
                return Some(Err(finding));
            }
        };
        let hit_by = stored.blame(changes);
        prepare(&mut stored.findings);
        stored.findings.iter_mut().for_each(forget_values);
        let metadata = |key| value["metadata"][key].as_str().map(str::to_owned);
        Some(Ok(Self {
            kind: value["kind"].as_str().unwrap_or_default().to_owned(),
            namespace: metadata("namespace"),
            name: metadata("name"),
            crd: stored.crd,
            version: stored.version,
            fate: stored.fate,
            is_updatable: stored.is_updatable,
            findings: stored.findings,
            hit_by,
        }))
    }

    pub(crate) fn fails_server_side_apply(&self) -> bool {
        (self.findings.iter()).any(|finding| finding.is(ObjectRule::ServerSideApply))
    }

    /// The object's kind, namespace and name, as in `Cache team-a/sessions`.
    pub(crate) fn title(&self) -> String {
        let name = [self.namespace.as_deref(), self.name.as_deref()];
        let name = Vec::from_iter(name.into_iter().flatten()).join("/");
        format!("{} {name}", self.kind)
    }
}

/// Replaces the message with the rule's description, because a message may reveal a value and
/// reports end up in pull requests.
fn forget_values(finding: &mut Finding) {
    let description = match finding.rule {
        // These messages name only the object's type.
        RuleId::Object(ObjectRule::UnknownKind | ObjectRule::UnknownVersion) => return,
        // These messages are fixed sentences, with at most a version or a rule's id in them.
        RuleId::Object(ObjectRule::NextWrite | ObjectRule::ServerSideApply) => return,
        RuleId::Object(rule) => rule.manual().problem,
        RuleId::Lint(rule) => rule.manual().problem,
    };
    let description = description.trim_start_matches("With `diff --objects`: ");
    let mut letters = description.chars();
    let first = letters.next().into_iter().flat_map(char::to_lowercase);
    finding.message = first.chain(letters).collect();
    finding.help = None;
}
