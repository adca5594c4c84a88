//! `.crdgen.yaml`: what a team has decided about its checks.

mod acceptance;
mod accepted;
mod allowed;
mod record;
mod scalar;
mod type_names;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crdgen_engine::crds::Definition;
use crdgen_engine::model::{Crd, LintRule, Strategy};
use crdgen_engine::{Finding, Targets, manifest};
use serde::Deserialize;

pub(crate) use acceptance::Acceptance;
pub(crate) use accepted::Accepted;
use allowed::Allowed;
pub(crate) use scalar::parse_reason;

use crate::generate::naming::ChosenName;
use crate::project::tree::Exclusion;

const FILE_NAME: &str = ".crdgen.yaml";

#[derive(Debug, Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    rename_all = "camelCase",
    default,
    expecting = "settings such as `kubernetes: 1.31`"
)]
pub(crate) struct Config {
    #[serde(deserialize_with = "scalar::targets")]
    pub kubernetes: Option<Targets>,
    /// The folder of the generator's package, from the folder of this file.
    pub generator: Option<PathBuf>,
    pub generator_bin: Option<String>,
    pub alpha_may_break: bool,
    pub accepted: Vec<Accepted>,
    allow: Vec<Allowed>,
    /// The CRDs, by full name or by group, that get a conversion webhook from a patch.
    conversion_webhooks: Vec<String>,
    /// These paths are relative to the folder of the configuration file.
    crds: Vec<PathBuf>,
    pub exclude: Vec<Exclusion>,
    pub ignore_missing: bool,
    pub ignore_variables: bool,
    #[serde(deserialize_with = "type_names::read")]
    pub type_names: Vec<ChosenName>,
    /// The path of the configuration file, which may not exist.
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    text: String,
    #[serde(skip)]
    has_crlf: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ConfigError {
    #[error("{}: cannot read it: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}: the file is not text in UTF-8, or in UTF-16 with a byte-order mark", .0.display())]
    Encoding(PathBuf),
    #[error("{}: cannot write it: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error(
        "{}: cannot add to `accepted` as the file is laid out, so it is unchanged",
        .0.display()
    )]
    Layout(PathBuf),
    #[error("{}:{line}:{column}: {message}", path.display())]
    Invalid {
        path: PathBuf,
        line: usize,
        column: usize,
        message: String,
    },
}

impl Config {
    /// Reads the file at `path`. Without a path, it reads the nearest `.crdgen.yaml` in the
    /// repository, at or above the working directory.
    pub(crate) fn load(path: Option<&Path>) -> Result<Self, ConfigError> {
        let Some(path) = path.map(Path::to_owned).or_else(nearest) else {
            return Ok(Self::empty(FILE_NAME.into()));
        };
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(cause) => return Err(ConfigError::Unreadable { path, cause }),
        };
        let (text, is_malformed) = manifest::decode(&bytes);
        if is_malformed || text.contains('\0') {
            return Err(ConfigError::Encoding(path));
        }
        Ok(Self {
            has_crlf: bytes.contains(&b'\r'),
            ..Self::parse(path, text)?
        })
    }

    /// Stands for a file that is yet to be written.
    pub(crate) fn empty(path: PathBuf) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    fn parse(path: PathBuf, text: String) -> Result<Self, ConfigError> {
        match serde_yaml::from_str::<Option<Self>>(&text) {
            Ok(config) => Ok(Self {
                path,
                text,
                ..config.unwrap_or_default()
            }),
            Err(error) => Err(ConfigError::invalid(path, &error)),
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Where `validate` finds the CRDs.
    pub(crate) fn crds(&self) -> Vec<PathBuf> {
        let in_folder = |path| self.folder().join(path);
        self.crds.iter().map(in_folder).collect()
    }

    /// Marks the CRDs that get a conversion webhook from a patch, so that they are checked as
    /// they are installed.
    pub(crate) fn with_webhooks(&self, mut definitions: Vec<Definition>) -> Vec<Definition> {
        for Definition { crd, .. } in &mut definitions {
            crd.has_patched_webhook |= self.patches_webhook_into(crd);
        }
        definitions
    }

    pub(crate) fn patches_webhook_into(&self, crd: &Crd) -> bool {
        crd.strategy() == Strategy::None && self.has_webhook(crd.name())
    }

    fn has_webhook(&self, crd: &str) -> bool {
        let group = crd.split_once('.').map_or(crd, |(_, group)| group);
        (self.conversion_webhooks.iter()).any(|name| name == crd || name == group)
    }

    /// Whether `finding` is a warning that the file allows, or that a listed webhook resolves.
    pub(crate) fn allows(&self, finding: &Finding) -> bool {
        let crd = finding.resource();
        finding.is(LintRule::LossyVersions) && crd.is_some_and(|crd| self.has_webhook(crd))
            || finding.can_be_allowed() && self.waives(finding, crd)
    }

    /// Whether the file allows `finding`, even as an error, for the CRD of this name.
    pub(crate) fn waives(&self, finding: &Finding, crd: Option<&str>) -> bool {
        (self.allow.iter()).any(|allowed| allowed.covers(finding, crd))
    }
}

impl ConfigError {
    pub(crate) fn help(&self) -> Option<&str> {
        let help = "write `accepted:` at the start of a line, and each entry below it after `- `";
        matches!(self, Self::Layout(_)).then_some(help)
    }

    fn invalid(path: PathBuf, error: &serde_yaml::Error) -> Self {
        let (line, column) = error
            .location()
            .map_or((1, 1), |at| (at.line(), at.column()));
        let message =
            error
                .to_string()
                .replacen(&format!(" at line {line} column {column}"), "", 1);
        Self::Invalid {
            path,
            line,
            column,
            message,
        }
    }
}

/// Finds the nearest configuration file. The path is relative, because messages show it.
fn nearest() -> Option<PathBuf> {
    for levels in 0..env::current_dir().ok()?.ancestors().count() {
        let folder = PathBuf::from("../".repeat(levels));
        if folder.join(FILE_NAME).symlink_metadata().is_ok() {
            return Some(folder.join(FILE_NAME));
        }
        // A file above the repository is not the team's, and CI would not have it.
        if folder.join(".git").exists() {
            break;
        }
    }
    None
}
