//! Channels: the same kinds with different sets of gates open.

use std::collections::BTreeSet;

use crdgen_engine::crds::Definition;
use crdgen_engine::go::names;
use crdgen_engine::model::{Finding, LintRule, Path, nearest};
use crdgen_engine::{Impact, Targets, diff};

use super::Registry;
use crate::generate::lower::Gates;

/// The default channel unless the author names another. It needs no declaration.
const STANDARD: &str = "standard";

#[derive(Clone, Debug)]
pub(crate) struct Channels {
    pub default: String,
    declared: Vec<(String, BTreeSet<String>)>,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no channel `{name}`: {help}")]
pub(crate) struct UnknownChannel {
    name: String,
    help: String,
}

impl Default for Channels {
    fn default() -> Self {
        Self {
            default: STANDARD.to_owned(),
            declared: Vec::new(),
        }
    }
}

impl Channels {
    /// The names of all but the default.
    pub(super) fn others(&self) -> impl Iterator<Item = &str> {
        let names = self.declared.iter().map(|(name, _)| name.as_str());
        names.filter(|name| *name != self.default)
    }

    pub(super) fn gates(&self, channel: &str) -> Gates {
        let declared = self.declared.iter().find(|(name, _)| name == channel);
        Gates {
            open: declared.map(|(_, gates)| gates.clone()).unwrap_or_default(),
            known: self
                .declared
                .iter()
                .flat_map(|(_, gates)| gates)
                .cloned()
                .collect(),
        }
    }

    /// The channel that `--channel` names, unless it is the default.
    pub(crate) fn select<'n>(
        &self,
        name: Option<&'n str>,
    ) -> Result<Option<&'n str>, UnknownChannel> {
        match name.filter(|name| *name != self.default) {
            Some(name) if self.others().all(|other| other != name) => {
                let all = Vec::from_iter([self.default.as_str()].into_iter().chain(self.others()));
                let help = match nearest(name, all.iter().copied()) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("the registry has `{}`", all.join("`, `")),
                };
                Err(UnknownChannel {
                    name: name.to_owned(),
                    help,
                })
            }
            name => Ok(name),
        }
    }

    pub(super) fn faults(&self) -> Vec<Finding> {
        let (mut seen, mut faults) = (BTreeSet::new(), Vec::new());
        for (name, _) in &self.declared {
            let repeat = (!seen.insert(name)).then_some("is declared twice");
            let fault = repeat.or(names::dns_label(name).err());
            faults.extend(fault.map(|fault| format!("the channel `{name}` {fault}")));
        }
        if self.default != STANDARD && !seen.contains(&self.default) {
            faults.push(format!(
                "the default channel `{}` is not declared with `Registry::channel`",
                self.default
            ));
        }
        let finding = |message| Finding::new(LintRule::InvalidChannel, Path::root(), message);
        faults.into_iter().map(finding).collect()
    }
}

/// A warning for each change from the default channel to another that is not proved compatible.
pub(super) fn incompatibilities(
    default: &[Definition],
    other: &[Definition],
    targets: Targets,
) -> Vec<Finding> {
    let [old, new] = [default, other]
        .map(|all| Vec::from_iter(all.iter().map(|one| (&one.crd, &one.problems[..]))));
    let mut changes = diff::compare(&old, &new, targets);
    // A CRD that the server refuses is not compared, since `lint` already reports it.
    changes.retain(|change| {
        change.severity > Impact::Compatible && change.rule != diff::ChangeKind::CrdRefused
    });
    let finding = |change: diff::Change| {
        let harm = match (&change.witness, change.severity) {
            (Some(witness), _) => format!(
                "the default channel accepts an object, and this one {}",
                witness.detail
            ),
            (None, Impact::Breaking) => "that breaks users of the default channel".to_owned(),
            (None, _) => "that may break users of the default channel".to_owned(),
        };
        let message = format!("{}; {harm}", change.message);
        Finding {
            resource: Some(change.resource),
            version: change.version,
            ..Finding::new(LintRule::IncompatibleChannel, change.path, message)
                .with_help("let the gate only add or loosen, or allow this warning")
        }
    };
    changes.into_iter().map(finding).collect()
}

impl Registry {
    /// Declares a channel: the CRDs with these [gates](crate::marker::Gate) open.
    ///
    /// ```
    /// # use crdgen_core as crdgen;
    /// crdgen::Registry::new().channel("experimental", &["Sharding", "Encryption"]);
    /// ```
    pub fn channel(mut self, name: impl Into<String>, gates: &[&str]) -> Self {
        let gates = gates.iter().map(|&gate| gate.to_owned()).collect();
        self.settings.channels.declared.push((name.into(), gates));
        self
    }

    /// Sets the channel that commands use without `--channel`. The default is `standard`, which has
    /// no gates unless you declare it with some.
    pub fn default_channel(mut self, name: impl Into<String>) -> Self {
        self.settings.channels.default = name.into();
        self
    }
}
