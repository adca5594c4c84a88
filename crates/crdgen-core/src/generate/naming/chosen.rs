//! Names that the configuration or an earlier import gives to the type at a path.

use std::fmt;

use crdgen_engine::model::{Path, Schema};

use super::kind::Kind;
use super::members::held_type;

/// The path of a field in a kind, such as `Certificate.spec.privateKey`.
#[derive(Clone, Debug, PartialEq)]
pub struct KindPath {
    /// The kind's API version. `None` matches every version.
    pub api_version: Option<String>,
    /// The kind's name.
    pub kind: String,
    /// The path from the root of the object.
    pub path: Path,
}

/// The name for the type at a path.
#[derive(Clone, Debug)]
pub struct ChosenName {
    /// A field that has the type.
    pub kind_path: KindPath,
    /// The name that the type is to have, or one of k8s-openapi's types, such as `corev1::EnvVar`.
    pub name: String,
    /// Who chose the name.
    pub source: NameSource,
}

/// Where a [`ChosenName`] is written. The configuration overrules an earlier import.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameSource {
    /// `typeNames` in `.crdgen.yaml`.
    Configuration,
    /// `.crdgen-names` in the output folder.
    EarlierImport,
}

impl ChosenName {
    /// Whether the name stands for one of k8s-openapi's types.
    pub fn is_kubernetes(&self) -> bool {
        self.name.contains("::")
    }
}

impl KindPath {
    /// Parses `Cache.spec.storage` or `example.com/v1 Cache.spec.storage`.
    pub fn parse(text: &str) -> Option<Self> {
        let (api_version, rest) = match text.split_once(' ') {
            Some((first, rest)) if first.contains('/') && !first.contains('[') => {
                (Some(first.to_owned()), rest)
            }
            _ => (None, text),
        };
        let (kind, path) = rest.split_at(rest.find(['.', '['])?);
        let path = Path::parse(path).filter(|path| !kind.is_empty() && *path != Path::root())?;
        Some(Self {
            api_version,
            kind: kind.to_owned(),
            path,
        })
    }

    /// The struct or enum at this path in `kind`. For a list or a map, that is the type of its
    /// elements.
    pub fn type_in<'c>(&self, kind: Kind<'c>) -> Option<&'c Schema> {
        if !self.is_in(kind) {
            return None;
        }
        held_type(kind.schema.at(&self.path)?).map(|(_, schema)| schema)
    }

    /// Whether the path is about this kind and version.
    pub fn is_in(&self, kind: Kind) -> bool {
        let is_version = |own: &String| *own == kind.api_version();
        self.kind == kind.name() && self.api_version.as_ref().is_none_or(is_version)
    }
}

impl fmt::Display for KindPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(api_version) = &self.api_version {
            write!(f, "{api_version} ")?;
        }
        write!(f, "{}{}", self.kind, self.path)
    }
}
