//! The flags that say which API server to check against.

use std::path::PathBuf;

use crdgen_engine::Targets;

use crate::Registry;
use crate::project::config::{Config, ConfigError};

#[derive(clap::Args)]
#[group(skip)]
#[allow(
    missing_docs,
    reason = "clap would show a doc comment as the help of each command"
)]
pub struct Args {
    /// Check against this version, or each in a range such as `1.30..1.34` [default: the
    /// configuration's, the registry's, or `1.34..`]
    #[arg(long, value_name = "1.N")]
    kubernetes: Option<Targets>,
    /// The configuration [default: the nearest .crdgen.yaml in the repository]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// Restricts `--kubernetes` to `--crds`, because a flag must not change what a registry generates.
pub(super) fn only_with_crds(flag: clap::Arg) -> clap::Arg {
    let help = "With `--crds`, check against this version or range [default: the configuration's, or `1.34..`]";
    flag.requires("crds").help(help)
}

impl Args {
    /// The versions that `--kubernetes` names.
    pub fn kubernetes(&self) -> Option<Targets> {
        self.kubernetes
    }

    /// The configuration, and the versions that the flag, the configuration or the registry names.
    pub(super) fn load(&self, registry: &Registry) -> anyhow::Result<(Config, Targets)> {
        self.with_targets(self.config()?, registry)
    }

    /// As `load`, but the file that `--config` names need not exist yet.
    pub(super) fn load_to_write(&self, registry: &Registry) -> anyhow::Result<(Config, Targets)> {
        match self.config.as_ref().filter(|path| !path.exists()) {
            Some(path) => self.with_targets(Config::empty(path.clone()), registry),
            None => self.load(registry),
        }
    }

    pub(super) fn config(&self) -> Result<Config, ConfigError> {
        Config::load(self.config.as_deref())
    }

    fn with_targets(
        &self,
        config: Config,
        registry: &Registry,
    ) -> anyhow::Result<(Config, Targets)> {
        let chosen = self.kubernetes.or(config.kubernetes);
        let targets = chosen.map_or_else(|| registry.settings.kubernetes.clone(), Ok)?;
        Ok((config, targets))
    }
}
