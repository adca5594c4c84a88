//! The two sides of a comparison, as the command line names them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crdgen_engine::crds::{Definition, Loaded};
use crdgen_engine::manifest::{git::Revision, is_stdin};
use crdgen_engine::model::Crd;
use crdgen_engine::threads;

use crate::Registry;
use crate::cli::{eprint, gate, input};
use crate::config::Config;
use crate::folder::revision::{self, Found, OtherSide, group_of};
use crate::registry::Settings;
use crate::report::printable;

#[derive(Clone)]
pub(super) enum Side {
    Path(PathBuf),
    /// A revision, and a path in it.
    Git(String, Option<PathBuf>),
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Old,
    New,
}

impl TryFrom<OsString> for Side {
    type Error = &'static str;

    fn try_from(word: OsString) -> Result<Self, Self::Error> {
        if !word.as_encoded_bytes().starts_with(b"git:") {
            return Ok(Self::Path(word.into()));
        }
        let rest = &word
            .to_str()
            .ok_or("a `git:` side must be UTF-8; name a folder above the file")?["git:".len()..];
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
        matches!(self, Self::Path(path) if is_stdin(path))
    }

    /// Whether it stands for the operator's own CRDs at a revision, wherever they were.
    fn is_whole_revision(&self) -> bool {
        matches!(self, Self::Git(_, None))
    }

    fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => (!self.is_stdin()).then_some(path),
            Self::Git(_, path) => path.as_deref(),
        }
    }

    fn load(
        &self,
        role: Role,
        settings: &Settings,
        channel: Option<&str>,
        other: &OtherSide,
    ) -> anyhow::Result<Loaded> {
        let (manifests, name) = match self {
            Self::Path(path) => (input::read(&[path]), path.clone()),
            Self::Git(revision, Some(path)) => (
                open(revision, Some(path))?.read(path)?,
                format!("git:{revision}:{}", path.display()).into(),
            ),
            Self::Git(name, None) => {
                let Found { crds, elsewhere } =
                    revision::crds(&open(name, other.path)?, settings, channel, other)?;
                let groups = other.names.iter().filter_map(|name| group_of(name));
                let groups = Vec::from_iter(BTreeSet::from_iter(groups)).join(", ");
                if !elsewhere.is_empty() {
                    eprint(&printable(&format!(
                        "note: `{name}` was searched for what the other side has, so a removal may be missed; taking {}\n  help: `git:{name}:PATH` takes others\n",
                        Vec::from_iter(elsewhere).join(", ")
                    )));
                }
                if crds.definitions.is_empty() && crds.errors.is_empty() {
                    anyhow::ensure!(
                        role == Role::Old,
                        "nothing to check: found no CRDs of {groups} at `{name}`\n  help: name their place, as `git:{name}:PATH`"
                    );
                    eprint(&printable(&format!(
                        "note: `{name}` has no CRDs of {groups} anywhere, so every CRD is new\n"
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

/// Warns if a part of `path` cannot be read there.
fn open(name: &str, path: Option<&Path>) -> anyhow::Result<Revision> {
    let revision = Revision::open(name)?;
    let unread = path.map(|path| revision.unread_submodules(path));
    for submodule in unread.transpose()?.unwrap_or_default() {
        eprint(&printable(&format!(
            "warning: the submodule {submodule} cannot be read as it was at `{name}`, so its CRDs are left out\n  help: run `git submodule update --init`, and fetch its history\n"
        )));
    }
    Ok(revision)
}

/// A whole revision is searched for the CRDs that the other side has, so it is read second.
/// Without `new`, the new side is the registry, or `None` once its errors have been told.
pub(super) fn load_both(
    old: &Side,
    new: Option<&Side>,
    registry: &Registry,
    channel: Option<&str>,
    config: &Config,
) -> (anyhow::Result<Loaded>, anyhow::Result<Option<Loaded>>) {
    let settings = &registry.settings;
    let load_old = |other: &OtherSide| old.load(Role::Old, settings, channel, other);
    let load_new = |other: &OtherSide| match new {
        Some(new) => new.load(Role::New, settings, channel, other).map(Some),
        None => registered(registry, channel, config),
    };
    let names = |side: Option<&Loaded>| {
        let definitions = side.into_iter().flat_map(|side| &side.definitions);
        BTreeSet::from_iter(definitions.map(|one| one.name().to_owned()))
    };
    let mut other = OtherSide::default();
    match (
        old.is_whole_revision(),
        new.is_some_and(Side::is_whole_revision),
    ) {
        (false, false) => threads::join(|| load_old(&other), || load_new(&other)),
        (false, true) => {
            other.path = old.path();
            let old = load_old(&other);
            other.names = names(old.as_ref().ok());
            (old, load_new(&other))
        }
        (true, are_both) => {
            if are_both {
                let built = registry.build_unchecked().into_channel(channel);
                for crd in built.crds() {
                    other.names.insert(crd.name().to_owned());
                }
            }
            other.path = new.and_then(Side::path);
            let new = load_new(&other);
            (other.names).extend(names(new.as_ref().ok().and_then(Option::as_ref)));
            (load_old(&other), new)
        }
    }
}

fn registered(
    registry: &Registry,
    channel: Option<&str>,
    config: &Config,
) -> anyhow::Result<Option<Loaded>> {
    let bundle = gate::checked(gate::build(registry)?, &registry.settings, config);
    Ok(bundle.map(|bundle| Loaded {
        definitions: bundle
            .into_channel(channel)
            .into_iter()
            .map(Definition::from)
            .collect(),
        errors: Vec::new(),
    }))
}
