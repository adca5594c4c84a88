//! One side of a comparison, as the command line names it.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crdgen_engine::crds::Loaded;
use crdgen_engine::manifest;
use crdgen_engine::model::Crd;

use crate::cli::input;

#[derive(Clone)]
pub(super) enum Side {
    Path(PathBuf),
    /// A revision, and a path in it.
    Git(String, Option<PathBuf>),
}

impl FromStr for Side {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Some(rest) = text.strip_prefix("git:") else {
            return Ok(Self::Path(text.into()));
        };
        match rest.split_once(':').unwrap_or((rest, "")) {
            ("", _) => Err("name a revision, as in `git:main` or `git:v1.2.0:config/crd`"),
            (revision, path) => Ok(Self::Git(
                revision.to_owned(),
                (!path.is_empty()).then(|| path.into()),
            )),
        }
    }
}

impl Side {
    pub(super) fn is_stdin(&self) -> bool {
        matches!(self, Self::Path(path) if path == Path::new("-"))
    }

    /// A revision without a path stands for the CRDs in the output `folder`.
    pub(super) fn load(&self, folder: &Path) -> anyhow::Result<Loaded> {
        let (manifests, name) = match self {
            Self::Path(path) => (manifest::read(&[path]), path.clone()),
            Self::Git(revision, path) => {
                let path = path.clone().unwrap_or_else(|| folder.join("crds"));
                (
                    manifest::git::read(revision, &path)?,
                    format!("git:{revision}:{}", path.display()).into(),
                )
            }
        };
        let crds = Loaded::from(manifests);
        if crds.definitions.is_empty() && crds.errors.is_empty() {
            return Err(input::nothing_to_check(Crd::KIND, &[name]));
        }
        Ok(crds)
    }
}
