//! `crdgen explain`

use std::path::PathBuf;

use anyhow::Context;
use crdgen_engine::go::version_priority;
use crdgen_engine::model::{Crd, Path, nearest};

use super::error::with_help;
use super::handover::CrdSource;
use super::output::{Outcome, print};
use super::{bundled, input, kind_name, server};
use crate::Registry;
use crate::cli::{manual, report};

/// Show a rule with an example, or a field with its bounds, default and rules
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen explain cel-cost
  crdgen explain memcached.spec.replicas --bundled
  crdgen explain certificate.spec.privateKey --crds cert-manager.crds.yaml")]
#[command(mut_arg("bundled", |flag| flag.conflicts_with("crds")))]
pub(super) struct Args {
    /// The id of a rule or of a kind of change; or a kind, with a path after it if you like
    #[arg(value_name = "RULE | KIND[.PATH]")]
    topic: String,
    /// Take the CRDs from this file or folder, not from the registered kinds; may be repeated
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,
    /// The version of the kind [default: the one that clients prefer]
    #[arg(long, value_name = "VERSION")]
    api_version: Option<String>,
    #[command(flatten)]
    bundled: bundled::Args,
    #[command(flatten)]
    server: server::Args,
}

impl Args {
    pub(super) fn crd_source(&self) -> CrdSource {
        if !self.crds.is_empty() || self.bundled.bundled || manual::rule(&self.topic).is_some() {
            CrdSource::Flags
        } else {
            CrdSource::ConfigOrRegistry
        }
    }

    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        if self.crds.is_empty()
            && let Some(text) = manual::rule(&self.topic)
        {
            print(&text)?;
            return Ok(Outcome::Clean);
        }
        let paths = if self.crds.is_empty() && !self.bundled.bundled {
            self.server.config()?.crds()
        } else {
            self.crds.clone()
        };
        if paths.is_empty() && !self.bundled.may_take(registry, None)? {
            let example = "crdgen explain cache.spec --crds config/crd";
            let no_crds = bundled::no_crds_named(example);
            return Err(self.misspelt_rule().unwrap_or(no_crds));
        }
        let shelf = if paths.is_empty() {
            Some(registry.build_unchecked().default.definitions.into())
        } else {
            input::read_crds(&paths)?
        };
        let Some(shelf) = shelf else {
            return Ok(Outcome::Failed);
        };
        let (head, path) = self.subject(&Vec::from_iter(shelf.heads()))?;
        let loaded = shelf.load(|crd| std::ptr::eq(crd, head))?;
        let crd = loaded.definitions().first().map_or(head, |one| &one.crd);
        let wanted = self
            .api_version
            .as_deref()
            .and_then(|text| text.rsplit('/').next());
        let version = match wanted {
            Some(name) => crd.version(name),
            None => crd
                .versions
                .iter()
                .min_by_key(|version| (!version.served, version_priority(&version.name))),
        };
        let version = version.ok_or_else(|| {
            let names = Vec::from_iter(crd.versions.iter().map(|version| version.name.as_str()));
            let message = format!("{} has no such version", crd.name());
            with_help(message, format!("it has {}", names.join(", ")))
        })?;
        print(&report::printable(&manual::field(crd, version, &path)?))?;
        Ok(Outcome::Clean)
    }

    fn misspelt_rule(&self) -> Option<anyhow::Error> {
        let topic = &self.topic;
        let id = nearest(topic, manual::ids())?;
        let message = format!("there is no rule or kind `{topic}`");
        Some(with_help(message, format!("did you mean `{id}`?")))
    }

    /// Splits the topic into a CRD and a path. A CRD's full name contains dots, so full names are
    /// tried before the topic is split at the first dot.
    fn subject<'c>(&self, crds: &[&'c Crd]) -> anyhow::Result<(&'c Crd, Path)> {
        let topic = self.topic.as_str();
        let is_start = |name: &&str| {
            topic
                .strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let word = crds
            .iter()
            .map(|crd| crd.name())
            .find(is_start)
            .unwrap_or(topic.split(['.', '[']).next().unwrap_or_default());
        if word.is_empty() {
            let help = "put the kind before the path, as in `cache.spec.size`";
            return Err(with_help(format!("`{topic}` names no kind"), help));
        }
        let crd =
            kind_name::find(word, crds).map_err(|error| self.misspelt_rule().unwrap_or(error))?;
        let path = Path::parse(&topic[word.len()..]).with_context(|| {
            format!("`{topic}` is not a kind and a path, as `cache.spec.size` is")
        })?;
        Ok((crd, path))
    }
}
