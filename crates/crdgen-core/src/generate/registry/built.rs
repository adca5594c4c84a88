//! All that a registry makes: the CRDs of each channel, the roles and the webhooks.

use std::collections::{HashMap, HashSet};

use crdgen_engine::crds::Definition;
use crdgen_engine::model::{Crd, Finding, LintRule, Path};
use crdgen_engine::{Severity, lint, threads};
use serde_json::Value;

use super::conversion::{self, RustTypes};
use super::{Places, Registry, Settings, admission, allow, channel, in_rust, role, symptoms};
use crate::Conversion;

/// One channel's CRDs, sorted by name, and what building them found.
#[derive(Default)]
pub(crate) struct Kinds {
    pub definitions: Vec<Definition>,
    pub findings: Vec<Finding>,
    pub(super) types: RustTypes,
    pub(super) conversion: Conversion,
    pub places: Places,
}

/// Everything that a registry makes, before it is linted.
pub(crate) struct Built {
    /// The default channel. Its findings include those about the settings, the roles and the
    /// webhooks.
    pub default: Kinds,
    others: Vec<(String, Kinds)>,
    rest: Bundle,
}

/// What the files are rendered from.
#[derive(Default)]
pub(crate) struct Bundle {
    /// The CRDs of the default channel.
    pub crds: Vec<Crd>,
    pub other_channels: Vec<(String, Vec<Crd>)>,
    /// The CRDs with every gate open, for the API reference. `None` if the default channel has
    /// every gate.
    pub with_every_gate: Option<Vec<Crd>>,
    pub roles: Vec<Value>,
    pub webhooks: Vec<Value>,
}

impl From<Vec<Crd>> for Bundle {
    fn from(crds: Vec<Crd>) -> Self {
        Self {
            crds,
            ..Self::default()
        }
    }
}

impl Registry {
    pub(crate) fn build_unchecked(&self) -> Built {
        let channels = &self.settings.channels;
        let build = |name: &str| self.build_kinds(channels.gates(name));
        let mut default = build(&channels.default);
        let others = Vec::from_iter(channels.others().map(|name| (name.to_owned(), build(name))));
        let with_every_gate = self.with_every_gate(&others);
        let crds: Vec<_> = match &with_every_gate {
            Some(crds) => crds.iter().collect(),
            None => default.crds().collect(),
        };
        let rest = (
            role::manifests(&self.roles, &crds),
            admission::manifests(&self.webhooks),
        );
        let empty_range = self.settings.kubernetes.as_ref().err().map(|error| {
            let message = format!("in `Registry::kubernetes`, {error}");
            Finding::new(LintRule::EmptyKubernetesRange, Path::root(), message)
        });
        let findings = (empty_range.into_iter())
            .chain(channels.faults())
            .chain(allow::unknown_in_settings(&self.settings.allowed))
            .chain(conversion::check_declarations(&self.conversion, &crds))
            .chain(role::check(&self.roles, &crds))
            .chain(admission::check(
                &self.webhooks,
                &crds,
                self.settings.targets(),
            ));
        default.findings.splice(..0, Vec::from_iter(findings));
        let rest = Bundle {
            with_every_gate,
            roles: rest.0,
            webhooks: rest.1,
            ..Bundle::default()
        };
        Built {
            default,
            others,
            rest,
        }
    }

    /// `None` if the default channel has every gate.
    fn with_every_gate(&self, others: &[(String, Kinds)]) -> Option<Vec<Crd>> {
        let channels = &self.settings.channels;
        let mut gates = channels.gates(&channels.default);
        if gates.open == gates.known {
            return None;
        }
        gates.open = gates.known.clone();
        Some(
            match others
                .iter()
                .find(|(name, _)| channels.gates(name).open == gates.known)
            {
                Some((_, kinds)) => kinds.crds().cloned().collect(),
                None => self.build_kinds(gates).into_crds(),
            },
        )
    }
}

impl Built {
    pub(crate) fn channels(&self) -> impl Iterator<Item = &Kinds> {
        [&self.default]
            .into_iter()
            .chain(self.others.iter().map(|(_, kinds)| kinds))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.channels()
            .all(|kinds| kinds.definitions.is_empty() && kinds.findings.is_empty())
            && self.rest.roles.is_empty()
            && self.rest.webhooks.is_empty()
    }

    /// Forgets the CRDs for whose full name `is_left_out` holds, and the findings about them.
    pub(crate) fn leave_out(&mut self, is_left_out: impl Fn(&str) -> bool) {
        let others = self.others.iter_mut().map(|(_, kinds)| kinds);
        for kinds in others.chain([&mut self.default]) {
            kinds.definitions.retain(|one| !is_left_out(one.name()));
            kinds
                .findings
                .retain(|finding| !finding.resource().is_some_and(&is_left_out));
        }
        if let Some(crds) = &mut self.rest.with_every_gate {
            crds.retain(|crd| !is_left_out(crd.name()));
        }
    }

    /// The places of this channel's kinds, or of the default channel's.
    pub(crate) fn places(&self, name: Option<&str>) -> Places {
        let other = (self.others.iter()).find(|(other, _)| Some(other.as_str()) == name);
        other
            .map_or(&self.default, |(_, kinds)| kinds)
            .places
            .clone()
    }

    /// Gives a finding about the default channel its Rust type, its field and its place.
    pub(crate) fn place(&self, finding: &mut Finding) {
        if let Some(crd) = (self.default.crds()).find(|crd| finding.resource() == Some(crd.name()))
        {
            in_rust::translate(crd, finding);
            finding.location = self.default.places.of_finding(crd, finding);
        }
    }

    pub(crate) fn into_channel(self, name: Option<&str>) -> Kinds {
        let other = self
            .others
            .into_iter()
            .find(|(other, _)| Some(other.as_str()) == name);
        other.map_or(self.default, |(_, kinds)| kinds)
    }

    pub(crate) fn into_bundle(self) -> Bundle {
        let others = self.others.into_iter();
        Bundle {
            crds: self.default.into_crds(),
            other_channels: others
                .map(|(name, kinds)| (name, kinds.into_crds()))
                .collect(),
            ..self.rest
        }
    }

    /// Every finding, with its Rust type and field. It leaves out the warnings that the settings or
    /// a marker allow, and a finding that another channel merely repeats.
    pub(crate) fn lint(&self, settings: &Settings) -> Vec<Finding> {
        let mut findings = self.default.lint(Vec::new(), settings);
        let key = |one: &Finding| {
            (
                one.rule,
                one.resource.clone(),
                one.version.clone(),
                one.path.clone(),
                one.is_error(),
            )
        };
        let told: HashSet<_> = findings.iter().map(key).collect();
        let is_sound = !findings.iter().any(Finding::is_error);
        for (name, kinds) in &self.others {
            let breaks = if is_sound {
                channel::incompatibilities(
                    &self.default.definitions,
                    &kinds.definitions,
                    settings.targets(),
                )
            } else {
                Vec::new()
            };
            let new = kinds
                .lint(breaks, settings)
                .into_iter()
                .filter(|finding| !told.contains(&key(finding)));
            findings.extend(new.map(|finding| Finding {
                message: format!("in the channel `{name}`, {}", finding.message),
                ..finding
            }));
        }
        findings
    }
}

impl Bundle {
    /// The CRDs of this channel, or of the default.
    pub(crate) fn into_channel(self, name: Option<&str>) -> Vec<Crd> {
        let other = self
            .other_channels
            .into_iter()
            .find(|(other, _)| Some(other.as_str()) == name);
        other.map_or(self.crds, |(_, crds)| crds)
    }
}

impl Kinds {
    pub(crate) fn crds(&self) -> impl Iterator<Item = &Crd> {
        self.definitions.iter().map(|definition| &definition.crd)
    }

    fn into_crds(self) -> Vec<Crd> {
        self.definitions.into_iter().map(|one| one.crd).collect()
    }

    /// This channel's findings and `more`, each with its Rust field, and without the allowed
    /// warnings.
    fn lint(&self, more: Vec<Finding>, settings: &Settings) -> Vec<Finding> {
        let linted = threads::flat_map(&self.definitions, |definition| {
            let (crd, targets) = (&definition.crd, settings.targets());
            let mut findings = definition.lint(targets);
            let is_own = |finding: &&Finding| finding.resource() == Some(crd.name());
            let is_fatal =
                |finding: &Finding| finding.is_error() || finding.is(LintRule::BoundOutsideFormat);
            if !self
                .findings
                .iter()
                .filter(is_own)
                .chain(&findings)
                .any(is_fatal)
            {
                findings.extend(lint::check_accepts_an_object(crd, targets));
                conversion::check(
                    crd,
                    &self.conversion,
                    &self.types,
                    targets.newest(),
                    &mut findings,
                );
            }
            allow::unknown_in_markers(crd).chain(findings)
        });
        let findings = self.findings.iter().cloned().chain(linted).chain(more);
        let findings = symptoms::without(findings.collect()).into_iter();
        let crds: HashMap<_, _> = self.crds().map(|crd| (crd.name(), crd)).collect();
        findings
            // The server would install such a CRD, but crdgen writes none that refuses every value.
            .map(|finding| {
                if finding.is(LintRule::BoundOutsideFormat) {
                    Finding {
                        severity: Severity::Error,
                        ..finding
                    }
                } else {
                    finding
                }
            })
            .filter(|finding| !settings.allows(finding))
            .filter_map(|mut finding| {
                let Some(crd) = finding.resource().and_then(|name| crds.get(name)) else {
                    return Some(finding);
                };
                in_rust::translate(crd, &mut finding);
                let is_moot =
                    allow::is_marked(crd, &finding) || in_rust::cannot_happen(crd, &finding);
                (!is_moot).then(|| Finding {
                    location: self.places.of_finding(crd, &finding),
                    ..finding
                })
            })
            .collect()
    }
}
