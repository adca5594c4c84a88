//! Errors that the cluster will never see, since a tool changes the object on its way there.

use std::collections::BTreeMap;

use crdgen_engine::Finding;
use crdgen_engine::model::{ObjectRule, Path, Step};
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
/// What depends on the values below the place of the finding.
const OF_CONTENT: [ObjectRule; 6] = [
    ObjectRule::AnyOf,
    ObjectRule::Duplicate,
    ObjectRule::Not,
    ObjectRule::OneOf,
    ObjectRule::Rule,
    ObjectRule::RuleError,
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

    pub(super) fn apply(&self, findings: &mut Vec<Finding>) {
        let before = findings.len();
        findings.retain_mut(|finding| match self.stand_in(finding) {
            _ if self.is_patch && is_about_whole_object(finding) => false,
            Some(StandIn::Encrypted) => false,
            Some(StandIn::Variable(_)) if self.ignores_variables => false,
            Some(StandIn::Variable(name)) => {
                finding.message += &format!("; `{name}` must be substituted first");
                finding.help = Some("pipe the file through `envsubst`, or excuse such values with --ignore-variables".to_owned());
                true
            }
            None => true,
        });
        if findings.len() < before && !findings.iter().any(Finding::is_error) {
            findings.retain(|finding| !finding.is(ObjectRule::RulesSkipped));
        }
    }

    /// The one that may have caused the error.
    fn stand_in(&self, finding: &Finding) -> Option<&StandIn> {
        // The paths below a path sort straight after it.
        let (path, stand_in) = self.stand_ins.range(&finding.path..).next()?;
        let is_about_content =
            OF_CONTENT.iter().any(|&rule| finding.is(rule)) && path.starts_with(&finding.path);
        let is_about_value = *path == finding.path && !finding.is(ObjectRule::UnknownField);
        (finding.is_error() && (is_about_value || is_about_content)).then_some(stand_in)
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
