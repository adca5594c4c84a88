//! One side of a comparison, as the command line names it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crdgen_engine::crds::Loaded;
use crdgen_engine::manifest;
use crdgen_engine::manifest::git::Revision;
use crdgen_engine::model::Crd;

use crate::cli::{eprint, input};
use crate::folder::revision::{self, Found};
use crate::registry::Settings;
use crate::report::printable;

#[derive(Clone)]
pub(super) enum Side {
    Path(PathBuf),
    /// A revision, and a path in it.
    Git(String, Option<PathBuf>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Old,
    New,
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

    /// Whether it stands for the operator's own CRDs at a revision, wherever they were.
    pub(super) fn is_whole_revision(&self) -> bool {
        matches!(self, Self::Git(_, None))
    }

    /// `sought` are the names of the CRDs on the other side.
    pub(super) fn load(
        &self,
        role: Role,
        settings: &Settings,
        sought: &BTreeSet<String>,
    ) -> anyhow::Result<Loaded> {
        let (manifests, name) = match self {
            Self::Path(path) => (manifest::read(&[path]), path.clone()),
            Self::Git(revision, Some(path)) => (
                Revision::open(revision)?.read(path)?,
                format!("git:{revision}:{}", path.display()).into(),
            ),
            Self::Git(name, None) => {
                let Found { crds, elsewhere } =
                    revision::crds(&Revision::open(name)?, settings, sought)?;
                if !elsewhere.is_empty() {
                    eprint(&printable(&format!(
                        "note: `{name}` has CRDs elsewhere than `generate` writes them; taking {}\n  help: `git:{name}:PATH` takes others\n",
                        Vec::from_iter(elsewhere).join(", ")
                    )));
                }
                if crds.definitions.is_empty() && crds.errors.is_empty() {
                    anyhow::ensure!(
                        role == Role::Old,
                        "nothing to check: found none of the CRDs at `{name}`\n  help: name their place, as `git:{name}:PATH`"
                    );
                    eprint(&printable(&format!(
                        "note: `{name}` has no CRDs of these groups anywhere, so every CRD is new\n"
                    )));
                }
                return Ok(crds);
            }
        };
        let crds = Loaded::from(manifests);
        if crds.definitions.is_empty() && crds.errors.is_empty() {
            return Err(input::nothing_to_check(Crd::KIND, &[name]));
        }
        Ok(crds)
    }
}
