//! The two sides of a comparison, as the command line names them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use crdgen_engine::crds::{Definition, Shelf};
use crdgen_engine::manifest::is_stdin;
use crdgen_engine::model::Crd;
use crdgen_engine::threads;

use crate::Registry;
use crate::cli::error::with_help;
use crate::cli::output::eprint_line;
use crate::cli::{gate, input};
use crate::generate::registry::{Places, Settings};
use crate::project::config::Config;
use crate::project::folder::released;
use crate::project::git::Revision;

/// The most files and folders that an error lists.
const SHOWN: usize = 10;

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

    fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => (!self.is_stdin()).then_some(path),
            Self::Git(_, path) => path.as_deref(),
        }
    }

    /// A revision that names no path is read at the path of the `other` side. If neither side names
    /// a path, the revision is read where the registry writes its CRDs.
    fn load(
        &self,
        role: Role,
        other: Option<&Self>,
        settings: &Settings,
        channel: Option<&str>,
    ) -> anyhow::Result<Shelf> {
        let name = match self {
            Self::Git(name, _) => name,
            Self::Path(path) => {
                let crds = input::read(&[path]);
                if crds.is_empty() {
                    return Err(input::nothing_to_check(Crd::KIND, &[path]));
                }
                return Ok(crds);
            }
        };
        let revision = Revision::open(name)?;
        let (crds, place) = match self.path().or(other.and_then(Self::path)) {
            Some(path) => (
                Shelf::read(revision.read(path)?),
                format!("in {}", path.display()),
            ),
            None => (
                released::crds(&revision, settings, channel)?,
                "where `generate` writes them".to_owned(),
            ),
        };
        if !crds.is_empty() {
            return Ok(input::warned(crds));
        }
        let elsewhere = revision.files_with_crds()?;
        if !elsewhere.is_empty() {
            let elsewhere = places(&elsewhere);
            let message = format!("`{name}` has no CRDs {place}, but has some in {elsewhere}");
            let help = format!("name the place to compare, as `git:{name}:PATH`");
            return Err(with_help(message, help));
        }
        ensure!(role == Role::Old, "nothing to check: `{name}` has no CRDs");
        eprint_line(&format!(
            "note: `{name}` has no CRDs yet, so every CRD is new"
        ));
        Ok(crds)
    }
}

/// Lists the files for a message. Several files in the same folder are shown as that folder.
fn places(files: &[PathBuf]) -> String {
    let mut by_folder = BTreeMap::<_, Vec<&Path>>::new();
    for file in files {
        let folder = file.parent().unwrap_or(Path::new(""));
        by_folder.entry(folder).or_default().push(file);
    }
    let mut places = Vec::new();
    for (folder, files) in by_folder {
        let is_named = files.len() > 1 && folder != Path::new("");
        let paths = if is_named { vec![folder] } else { files };
        places.extend(paths.iter().map(|path| path.display().to_string()));
    }
    match places.split_at_checked(SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => places.join(", "),
    }
}

/// Whether a side is a git revision, and neither side names a path to read.
pub(super) fn needs_registry_paths(old: &Side, new: &Side) -> bool {
    let sides = [old, new];
    sides.iter().any(|side| matches!(side, Side::Git(..)))
        && sides.iter().all(|side| side.path().is_none())
}

/// The new side's CRDs, and their places in the Rust source if they are the registry's.
type NewSide = (Shelf, Places);

/// Without `new`, the new side is the registry. If the registry has errors, they are printed and
/// the new side is `None`.
/// With `annotates`, the findings are also printed as annotations for GitHub.
pub(super) fn load_both(
    (old, new): (&Side, Option<&Side>),
    registry: &Registry,
    channel: Option<&str>,
    config: &Config,
    annotates: bool,
) -> (anyhow::Result<Shelf>, anyhow::Result<Option<NewSide>>) {
    let settings = &registry.settings;
    threads::join(
        || old.load(Role::Old, new, settings, channel),
        || match new {
            Some(new) => {
                let crds = new.load(Role::New, Some(old), settings, channel)?;
                Ok(Some((crds, Places::default())))
            }
            None => registered(registry, channel, config, annotates),
        },
    )
}

fn registered(
    registry: &Registry,
    channel: Option<&str>,
    config: &Config,
    annotates: bool,
) -> anyhow::Result<Option<NewSide>> {
    let built = gate::build(registry)?;
    let places = built.places(channel);
    let Some(bundle) = gate::checked_for_ci(built, &registry.settings, config, annotates)? else {
        return Ok(None);
    };
    let crds = bundle.into_channel(channel).into_iter();
    Ok(Some((
        Vec::from_iter(crds.map(Definition::from)).into(),
        places,
    )))
}
