//! Values that a tool replaces on the object's way to the cluster: secrets and variables.

use std::collections::{BTreeMap, HashSet};
use std::iter;

use crdgen_engine::Finding;
use crdgen_engine::model::{Path, Step};
use serde_json::Value;

/// The values of one object that are yet to be filled in, by their places.
#[derive(Default)]
pub(super) struct StandIns(BTreeMap<Path, StandIn>);

enum StandIn {
    Encrypted,
    /// `${NAME}`, for Flux or envsubst.
    Variable(String),
}

pub(super) fn is_encrypted(text: &str) -> bool {
    text.starts_with("ENC[") && text.ends_with(']')
}

impl StandIns {
    /// Removes the object's `sops` field, and finds the encrypted values and variables. `text` is
    /// the object's source.
    pub(super) fn take(object: &mut Value, text: &str) -> Self {
        let mut stand_ins = Self::default();
        let has_sops = ["version", "mac"]
            .iter()
            .any(|key| !object["sops"][key].is_null());
        if has_sops && let Some(members) = object.as_object_mut() {
            members.remove("sops");
        }
        // Few objects have secrets or variables, and searching the text is quicker than walking the
        // value.
        if has_sops || text.len() > 1 << 16 || text.contains("${") {
            stand_ins.find(object, has_sops, &mut Path::root());
        }
        stand_ins
    }

    fn find(&mut self, value: &Value, has_sops: bool, at: &mut Path) {
        let text = value.as_str().unwrap_or_default();
        let stand_in = match variable(text) {
            _ if has_sops && is_encrypted(text) => Some(StandIn::Encrypted),
            found => found.map(|name| StandIn::Variable(name.to_owned())),
        };
        self.0
            .extend(stand_in.map(|stand_in| (at.clone(), stand_in)));
        let members = value.as_object().into_iter().flatten();
        let members = members.map(|(name, member)| (Step::Field(name.clone()), member));
        let items = value.as_array().into_iter().flatten().enumerate();
        let items = items.map(|(index, item)| (Step::Index(index), item));
        for (step, child) in members.chain(items) {
            at.push(step);
            self.find(child, has_sops, at);
            at.pop();
        }
    }

    /// The places of the encrypted values, and if asked those of the variables too.
    pub(super) fn places(&self, with_variables: bool) -> impl Iterator<Item = Path> {
        let is_wanted = move |(_, stand_in): &(&Path, &StandIn)| {
            with_variables || matches!(stand_in, StandIn::Encrypted)
        };
        let wanted = self.0.iter().filter(is_wanted);
        wanted.map(|(path, _)| path.clone())
    }

    pub(super) fn has_variables(&self) -> bool {
        self.first_variable(&Path::root()).is_some()
    }

    /// Names the variable that caused an error. `remain` holds the findings that stay when
    /// variables are excused, so every other error is caused by a variable.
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

    fn first_variable(&self, place: &Path) -> Option<&str> {
        // The paths below a path sort straight after it.
        let after = self.0.range(place..);
        let mut below = after.take_while(|(path, _)| path.starts_with(place));
        below.find_map(|(_, stand_in)| match stand_in {
            StandIn::Variable(name) => Some(name.as_str()),
            StandIn::Encrypted => None,
        })
    }
}

/// The first `${..}` in the text.
fn variable(text: &str) -> Option<&str> {
    let from = &text[text.find("${")?..];
    Some(&from[..=from.find('}')?])
}
