//! How the installed binary hands a command to an operator's generator.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error;
use crate::Registry;
use crate::project::config::Config;

/// Where a command takes its CRDs from, as far as its flags tell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CrdSource {
    /// The flags name the CRDs or ask for the bundled APIs, or the command needs none.
    Flags,
    /// The configuration's `crds` if it has any, and otherwise the registry.
    ConfigOrRegistry,
    Registry,
}

impl CrdSource {
    pub(super) fn registry_unless(is_named: bool) -> Self {
        if is_named {
            Self::Flags
        } else {
            Self::Registry
        }
    }
}

/// The generator that `.crdgen.yaml` names.
#[derive(Debug)]
pub struct Generator {
    /// The folder of `.crdgen.yaml`, from the working directory.
    pub root: PathBuf,
    /// The folder of the generator's package, from `root`.
    pub folder: PathBuf,
    /// The binary to run, if the package has several.
    pub binary: Option<String>,
}

impl Generator {
    /// The generator in this configuration file, or in the nearest one.
    pub fn configured(path: Option<&Path>) -> anyhow::Result<Option<Self>> {
        Ok(Self::of(&Config::load(path)?))
    }

    pub(super) fn of(config: &Config) -> Option<Self> {
        Some(Self {
            root: config.folder().to_owned(),
            folder: config.generator.clone()?,
            binary: config.generator_bin.clone(),
        })
    }
}

/// What the installed binary tells a generator, as JSON in [`Handover::VARIABLE`]. The two programs
/// may be of different releases, so a field may be added, but none may change.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Handover {
    /// The registry's paths start from this folder.
    pub root: PathBuf,
    /// The kinds in the operator's source.
    pub declared: Vec<DeclaredKind>,
}

/// A `#[derive(CustomResource)]` in the operator's source.
#[derive(Deserialize, Serialize)]
pub struct DeclaredKind {
    /// Its API group.
    pub group: String,
    /// Its version.
    pub version: String,
    /// Its kind.
    pub kind: String,
    /// Its source file.
    pub file: PathBuf,
}

impl Handover {
    /// The name of the environment variable.
    pub const VARIABLE: &str = "CRDGEN_HANDOVER";

    /// If the installed binary started this program, moves the registry's paths below the root and
    /// warns of the kinds that the registry lacks.
    pub(super) fn receive(registry: &mut Registry) {
        let text = env::var(Self::VARIABLE).unwrap_or_default();
        let Ok(handover) = serde_json::from_str::<Self>(&text) else {
            return;
        };
        let below_root = |path: &Path| PathBuf::from_iter(handover.root.join(path).components());
        let settings = &mut registry.settings;
        settings.out_dir = below_root(&settings.out_dir);
        settings.rendering.templates = settings.rendering.templates.as_deref().map(below_root);
        if !handover.declared.is_empty() {
            handover.warn_of_unregistered(registry);
        }
    }

    fn warn_of_unregistered(&self, registry: &Registry) {
        let Some(registered) = registry.kinds() else {
            return;
        };
        let groups = BTreeSet::from_iter(registered.iter().map(|[group, ..]| group));
        for one in &self.declared {
            let (group, version, kind) = (&one.group, &one.version, &one.kind);
            let names = [group, version, kind].map(String::clone);
            if groups.contains(group) && !registered.contains(&names) {
                let file = one.file.display();
                error::warn(
                    &format!(
                        "{file} declares {kind} in {group}/{version}, which is not registered"
                    ),
                    "add it to `registry![..]` in the generator, so that it gets a CRD",
                );
            }
        }
    }
}
