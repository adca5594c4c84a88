//! Errors that the cluster will never see, since a tool changes the object on its way there.

use std::collections::{BTreeMap, HashSet};
use std::iter;

use crdgen_engine::Finding;
use crdgen_engine::model::{ObjectRule, Path, Step};
use crdgen_engine::validate::Pending;
use serde_json::Value;

/// What fails for a patch only because it is not the whole object.
const OF_WHOLE_OBJECTS: [ObjectRule; 9] = [
    ObjectRule::AnyOf,
    ObjectRule::MinItems,
    ObjectRule::MinProperties,
    ObjectRule::NullField,
    ObjectRule::OneOf,
    ObjectRule::Required,
    ObjectRule::Rule,
    ObjectRule::RuleError,
    ObjectRule::StatusNotChecked,
];

#[derive(Default)]
pub(super) struct Excuses {
    is_patch: bool,
    ignores_variables: bool,
    /// The places of the values that are yet to be filled in.
    stand_ins: BTreeMap<Path, StandIn>,
}

enum StandIn {
    Encrypted,
    /// `${NAME}`, for Flux or envsubst.
    Variable(String),
}

pub(super) fn is_encrypted(text: &str) -> bool {
    text.starts_with("ENC[") && text.ends_with(']')
}

impl Excuses {
    /// Takes SOPS's own block out of the object, whose source is `text`.
    pub(super) fn take(
        object: &mut Value,
        text: &str,
        is_patch: bool,
        ignores_variables: bool,
    ) -> Self {
        let mut excuses = Self {
            is_patch,
            ignores_variables,
            ..Self::default()
        };
        let has_sops = ["version", "mac"]
            .iter()
            .any(|key| !object["sops"][key].is_null());
        if let Some(members) = object.as_object_mut().filter(|_| has_sops) {
            members.remove("sops");
        }
        // Few objects have either, and searching the text is quicker than walking the value.
        if has_sops || text.len() > 1 << 16 || text.contains("${") {
            excuses.find(object, has_sops, &mut Path::root());
        }
        excuses
    }

    fn find(&mut self, value: &Value, has_sops: bool, at: &mut Path) {
        let text = value.as_str().unwrap_or_default();
        let stand_in = match variable(text) {
            _ if has_sops && is_encrypted(text) => Some(StandIn::Encrypted),
            found => found.map(|name| StandIn::Variable(name.to_owned())),
        };
        self.stand_ins
            .extend(stand_in.map(|stand_in| (at.clone(), stand_in)));
        let members = value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, member)| (Step::Field(name.clone()), member));
        let items = value
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .map(|(index, item)| (Step::Index(index), item));
        for (step, child) in members.chain(items) {
            at.push(step);
            self.find(child, has_sops, at);
            at.pop();
        }
    }

    /// The values that are not to be judged.
    pub(super) fn pending(&self) -> Pending {
        let is_excused = |(_, stand_in): &(&Path, &StandIn)| {
            self.ignores_variables || matches!(stand_in, StandIn::Encrypted)
        };
        let excused = self.stand_ins.iter().filter(is_excused);
        excused.map(|(path, _)| path.clone()).collect()
    }

    /// Every stand-in, if some are variables that are not excused.
    pub(super) fn with_variables(&self) -> Option<Pending> {
        let has_variables = self.first_variable(&Path::root()).is_some();
        (has_variables && !self.ignores_variables).then(|| self.stand_ins.keys().cloned().collect())
    }

    /// Names a variable in each error that is not among those that `remain` without the variables.
    pub(super) fn blame_variables(&self, findings: &mut [Finding], remain: &[Finding]) {
        let key = |finding: &Finding| (finding.path.clone(), finding.message.clone());
        let remain: HashSet<_> = remain.iter().map(key).collect();
        let is_blamed =
            |finding: &&mut Finding| finding.is_error() && !remain.contains(&key(finding));
        for finding in findings.iter_mut().filter(is_blamed) {
            // A rule's `fieldPath` may lead away from the values that it reads.
            let mut around = iter::successors(Some(finding.path.clone()), |path| {
                let mut parent = path.clone();
                parent.pop().map(|_| parent)
            });
            if let Some(name) = around.find_map(|path| self.first_variable(&path)) {
                finding.message += &format!("; `{name}` must be substituted first");
                finding.help = Some("pipe the file through `envsubst`, or excuse such values with --ignore-variables".to_owned());
            }
        }
    }

    /// Drops what fails only because a patch is not a whole object.
    pub(super) fn excuse_patch(&self, findings: &mut Vec<Finding>) {
        if !self.is_patch {
            return;
        }
        findings.retain(|finding| !is_about_whole_object(finding));
        if !findings.iter().any(Finding::is_error) {
            findings.retain(|finding| !finding.is(ObjectRule::RulesSkipped));
        }
    }

    /// At or below `place`.
    fn first_variable(&self, place: &Path) -> Option<&str> {
        // The paths below a path sort straight after it.
        let after = self.stand_ins.range(place..);
        let mut below = after.take_while(|(path, _)| path.starts_with(place));
        below.find_map(|(_, stand_in)| match stand_in {
            StandIn::Variable(name) => Some(name.as_str()),
            StandIn::Encrypted => None,
        })
    }
}

fn is_about_whole_object(finding: &Finding) -> bool {
    let is_directive =
        matches!(finding.path.steps().last(), Some(Step::Field(name)) if name.starts_with('$'));
    // A patch with a target may have any name, or none.
    let is_name =
        finding.path == Path::of(["metadata", "name"]) || finding.path == Path::of(["metadata"]);
    is_directive || is_name || OF_WHOLE_OBJECTS.iter().any(|&rule| finding.is(rule))
}

/// The first `${..}` in the text.
fn variable(text: &str) -> Option<&str> {
    let from = &text[text.find("${")?..];
    Some(&from[..=from.find('}')?])
}
