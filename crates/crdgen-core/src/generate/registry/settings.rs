//! What an author chooses once, so that `generate` and `diff` cannot disagree.

use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::path::PathBuf;

use crdgen_engine::model::{Crd, Finding};
use crdgen_engine::{Target, TargetError, Targets};

use super::channel::Channels;
use super::{Registry, Rendering};
use crate::generate::lower::Lowering;
use crate::marker::{Addition, Descriptions};

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub kubernetes: Result<Targets, TargetError>,
    pub out_dir: PathBuf,
    /// The kinds are the installed binary's examples, and not the user's own.
    pub is_bundled: bool,
    /// Ids of the warnings that are allowed everywhere.
    pub allowed: Vec<String>,
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
    pub channels: Channels,
    pub lowering: Lowering,
    pub rendering: Rendering,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            kubernetes: Ok(Targets::default()),
            out_dir: "generated".into(),
            is_bundled: false,
            allowed: Vec::new(),
            labels: BTreeMap::new(),
            annotations: BTreeMap::new(),
            channels: Channels::default(),
            lowering: Lowering::default(),
            rendering: Rendering::default(),
        }
    }
}

impl Settings {
    /// The versions that the CRDs are made for. An empty range has its own finding.
    pub(crate) fn targets(&self) -> Targets {
        self.kubernetes.clone().unwrap_or_default()
    }

    /// The output settings of a channel. `None` means the default channel.
    pub(crate) fn rendering_of(&self, channel: Option<&str>) -> Rendering {
        match channel {
            Some(name) => self.rendering.of_other_channel(name),
            None => self.rendering.of_channel(&self.channels.default),
        }
    }

    /// Whether `finding` is a warning that is allowed everywhere.
    pub(crate) fn allows(&self, finding: &Finding) -> bool {
        finding.can_be_allowed() && self.allowed.iter().any(|id| id == finding.rule())
    }

    /// Adds the labels and annotations that every CRD gets. Its own win.
    pub(super) fn add_metadata(&self, crd: &mut Crd) {
        for (own, common) in [
            (&mut crd.metadata.labels, &self.labels),
            (&mut crd.metadata.annotations, &self.annotations),
        ] {
            for (key, value) in common {
                own.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
    }
}

impl Registry {
    /// The folder that `generate` writes and `diff` checks, from the working directory. The
    /// default is `generated`.
    pub fn out_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.out_dir = folder.into();
        self
    }

    /// The versions of Kubernetes that the operator supports. The CRDs must install on each, and
    /// the rules that crdgen adds keep to what each accepts. The default is `V1_34..`.
    ///
    /// ```
    /// # use crdgen_core as crdgen;
    /// use crdgen::{Registry, Target};
    ///
    /// let from_1_30 = Registry::new().kubernetes(Target::V1_30..);
    /// let two_versions = Registry::new().kubernetes(Target::V1_35..=Target::V1_36);
    /// ```
    pub fn kubernetes(mut self, versions: impl RangeBounds<Target>) -> Self {
        self.settings.kubernetes = Targets::new(versions);
        self.settings.rendering.targets = self.settings.targets();
        self
    }

    /// Allows the warning with this rule id everywhere. [`marker::Allow`](crate::marker::Allow)
    /// allows it for one field.
    pub fn allow(mut self, rule: impl Into<String>) -> Self {
        self.settings.allowed.push(rule.into());
        self
    }

    /// Adds a label to every CRD, but not to the custom objects.
    pub fn label(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.labels.insert(key.into(), value.into());
        self
    }

    /// Adds an annotation to every CRD, but not to the custom objects.
    pub fn annotation(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.annotations.insert(key.into(), value.into());
        self
    }

    /// How much of the doc comments the CRDs hold.
    pub fn descriptions(mut self, descriptions: Descriptions) -> Self {
        self.settings.lowering.descriptions = Some(descriptions);
        self
    }

    /// Gives each kind the schema that the operator's own kube writes, descriptions included, so
    /// that adopting crdgen changes nothing for its users. Markers still take effect.
    pub fn like_kube(mut self) -> Self {
        self.settings.lowering.is_like_kube = true;
        self
    }

    /// Uses crdgen's schemas, but adds only these checks to what kube's schemas have. `only(&[])` is
    /// the step after [`like_kube`](Self::like_kube): the defaults, nullable options and descriptions
    /// stay as kube wrote them. An addition of a later release stays off until it is named here.
    ///
    /// ```
    /// # use crdgen_core as crdgen;
    /// use crdgen::marker::Addition;
    ///
    /// crdgen::Registry::new().only(&[Addition::IntegerBounds, Addition::Sets]);
    /// ```
    pub fn only(mut self, additions: &[Addition]) -> Self {
        let lowering = &mut self.settings.lowering;
        if !std::mem::replace(&mut lowering.starts_from_kube, true) {
            lowering.left_out.extend(Addition::beyond_kube());
        }
        lowering.left_out.retain(|one| !additions.contains(one));
        self.nullable_options(true)
    }

    /// Leaves these additions out of every schema. [`marker::Without`](crate::marker::Without) does
    /// so below one field.
    pub fn without(mut self, additions: &[Addition]) -> Self {
        self.settings.lowering.left_out.extend(additions);
        self
    }

    /// Makes every `Option` nullable, as kube does, for an operator that has already shipped that.
    /// Otherwise one is nullable only if serde writes its `None` as null.
    pub fn nullable_options(mut self, on: bool) -> Self {
        self.settings.lowering.nullable_options = on;
        self
    }

    /// Lets the server fill in the list keys that Kubernetes' own types leave optional, such as a
    /// container port's `protocol: TCP`, so that those lists merge by key as in a Go operator.
    /// Otherwise they are atomic, and an object comes back exactly as it was sent.
    pub fn list_key_defaults(mut self, on: bool) -> Self {
        self.settings.lowering.list_key_defaults = on;
        self
    }
}
