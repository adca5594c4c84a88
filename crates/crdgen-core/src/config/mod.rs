//! `.crdgen.yaml`: what a team has decided about its checks.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crdgen_engine::{Targets, manifest};
use serde::{Deserialize, Deserializer, de};

const FILE_NAME: &str = ".crdgen.yaml";

#[derive(Debug, Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    rename_all = "camelCase",
    default,
    expecting = "settings such as `kubernetes: 1.31`"
)]
pub(crate) struct Config {
    #[serde(deserialize_with = "targets")]
    pub kubernetes: Option<Targets>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ConfigError {
    #[error("{}: cannot read it: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}: the file is not text in UTF-8, or in UTF-16 with a byte-order mark", .0.display())]
    Encoding(PathBuf),
    #[error("{}:{line}:{column}: {message}", path.display())]
    Invalid {
        path: PathBuf,
        line: usize,
        column: usize,
        message: String,
    },
}

impl Config {
    /// The file at `path`, or else the nearest one at or above the working directory.
    pub(crate) fn load(path: Option<&Path>) -> Result<Self, ConfigError> {
        let Some(path) = path.map(Path::to_owned).or_else(nearest) else {
            return Ok(Self::default());
        };
        let (text, is_malformed) = match fs::read(&path) {
            Ok(bytes) => manifest::decode(&bytes),
            Err(cause) => return Err(ConfigError::Unreadable { path, cause }),
        };
        if is_malformed || text.contains('\0') {
            return Err(ConfigError::Encoding(path));
        }
        let config = serde_yaml::from_str::<Option<Self>>(&text);
        config
            .map(Option::unwrap_or_default)
            .map_err(|error| ConfigError::invalid(path, &error))
    }
}

impl ConfigError {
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

/// As a path from the working directory, since messages show it.
fn nearest() -> Option<PathBuf> {
    let levels = env::current_dir().ok()?.ancestors().count();
    let above = |levels| PathBuf::from("../".repeat(levels)).join(FILE_NAME);
    (0..levels)
        .map(above)
        .find(|path| path.symlink_metadata().is_ok())
}

/// Reads the text as it is written, since YAML would take `1.30` for the number 1.3.
fn targets<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Targets>, D::Error> {
    struct Versions;

    impl de::Visitor<'_> for Versions {
        type Value = Targets;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a version such as `1.31`, or a range such as `1.30..1.34`")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Targets, E> {
            text.parse().map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Versions).map(Some)
}
