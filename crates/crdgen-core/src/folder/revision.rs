//! The operator's CRDs as they were at a git revision, wherever they were kept then.

use std::collections::BTreeSet;
use std::path::Path;

use crdgen_engine::crds::{Definition, Loaded, drop_patches};
use crdgen_engine::manifest::git::{self, File, Revision};
use crdgen_engine::manifest::{INDEX, Index, Listed, decode, read_bytes};
use crdgen_engine::model::Crd;

use super::drift;
use crate::registry::{Format, Settings};
use crate::render::{self, Holds, RESOURCE_POLICY};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Git(#[from] git::Error),
    #[error(transparent)]
    Pattern(#[from] render::Error),
}

#[derive(Default)]
pub(crate) struct Found {
    pub crds: Loaded,
    /// The files that only a search of the whole revision found.
    pub elsewhere: BTreeSet<String>,
}

/// What the revision is compared with.
#[derive(Default)]
pub(crate) struct OtherSide<'s> {
    pub names: BTreeSet<String>,
    pub path: Option<&'s Path>,
}

/// Which of a place's CRDs count.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    /// The user has named the place, so a group that the other side lacks has been removed.
    All,
    /// Those of the other side's groups, since the place may hold a third party's too.
    Groups,
    /// Those of the other side's names.
    Names,
}

/// Looks at the paths that `generate` writes, then at the other side's path, then everywhere; at
/// plain manifests before Helm templates. Each CRD is taken from the first place that has it.
pub(crate) fn crds(
    revision: &Revision,
    settings: &Settings,
    channel: Option<&str>,
    other: &OtherSide,
) -> Result<Found, Error> {
    let (out_dir, rendering) = (&settings.out_dir, &settings.rendering_of(channel));
    let index = match revision.files(&out_dir.join(INDEX))?.first() {
        Some(file) => Index::parse(&revision.text(file)?),
        None => Index::default(),
    };
    let mut search = Search {
        revision,
        settings,
        sought: &other.names,
        index,
        found: Found::default(),
    };
    if !rendering.paths.contains_key(&Format::Crd) {
        search.found.crds = revision.read(&out_dir.join("crds"))?.into();
    }
    for format in [Format::Crd, Format::Helm] {
        for pattern in render::patterns(format, rendering)? {
            if search.is_done() {
                break;
            }
            let mut files = revision.files(&out_dir.join(pattern.fixed_part()))?;
            files.retain(|file| {
                search
                    .name_in_folder(file)
                    .is_some_and(|name| pattern.matches(name))
            });
            search.take(&files, format, search.wanted_of_unnamed_place())?;
        }
    }
    if let Some(path) = other.path.filter(|_| search.found.crds.errors.is_empty()) {
        let mut files = revision.files(path)?;
        files.retain(|file| search.listed(file).is_none());
        search.take_plain_first(files, Wanted::All)?;
    }
    if !search.is_done() {
        let (files, wanted) = (
            revision.files_with(Crd::KIND)?,
            search.wanted_of_unnamed_place(),
        );
        search.found.elsewhere = search.take_plain_first(files, wanted)?;
    }
    drop_patches(&mut search.found.crds.definitions, Definition::outline);
    Ok(search.found)
}

pub(crate) fn group_of(name: &str) -> Option<&str> {
    Some(name.split_once('.')?.1)
}

fn is_in_templates(file: &File) -> bool {
    render::is_in_templates(&file.path)
}

struct Search<'s> {
    revision: &'s Revision,
    settings: &'s Settings,
    sought: &'s BTreeSet<String>,
    /// As it was at the revision.
    index: Index,
    found: Found,
}

impl<'s> Search<'s> {
    fn has_any(&self) -> bool {
        !(self.found.crds.definitions.is_empty() && self.found.crds.errors.is_empty())
    }

    fn names(&self) -> BTreeSet<String> {
        let definitions = self.found.crds.definitions.iter();
        definitions.map(|one| one.name().to_owned()).collect()
    }

    fn missing(&self) -> Vec<&'s str> {
        let (known, sought) = (self.names(), self.sought.iter().map(String::as_str));
        sought.filter(|name| !known.contains(*name)).collect()
    }

    /// Each copy that crdgen wrote is whole, so a name that it lacks is new.
    fn is_done(&self) -> bool {
        self.has_any() && (!self.index.files.is_empty() || self.missing().is_empty())
    }

    fn wanted_of_unnamed_place(&self) -> Wanted {
        match self.has_any() {
            true => Wanted::Names,
            false => Wanted::Groups,
        }
    }

    fn name_in_folder<'f>(&self, file: &'f File) -> Option<&'f str> {
        let folder = &self.settings.out_dir;
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        Path::new(&file.path).strip_prefix(folder).ok()?.to_str()
    }

    fn listed(&self, file: &File) -> Option<Listed> {
        self.index.files.get(self.name_in_folder(file)?).copied()
    }

    fn take_plain_first(
        &mut self,
        files: Vec<File>,
        wanted: Wanted,
    ) -> Result<BTreeSet<String>, Error> {
        let (templates, plain): (Vec<_>, Vec<_>) = files.into_iter().partition(is_in_templates);
        let mut taken = BTreeSet::new();
        for files in [plain, templates] {
            taken.extend(self.take(&files, Format::Crd, wanted)?);
        }
        Ok(taken)
    }

    /// Adds what is wanted of one place's files, and names those that had any. A file that crdgen
    /// listed counts whatever its group.
    fn take(
        &mut self,
        files: &[File],
        format: Format,
        wanted: Wanted,
    ) -> Result<Vec<String>, Error> {
        let is_first = !self.has_any();
        let (known, missing) = (self.names(), self.missing());
        let words = match wanted {
            Wanted::All => Vec::new(),
            Wanted::Groups => Vec::from_iter(self.sought.iter().filter_map(|name| group_of(name))),
            Wanted::Names => missing.clone(),
        };
        let is_wanted = |one: &Definition| match wanted {
            Wanted::All => true,
            Wanted::Groups => words.contains(&one.crd.group.as_str()),
            Wanted::Names => words.contains(&one.name()),
        };
        let mut taken = Vec::new();
        for (file, bytes) in files.iter().zip(self.revision.contents(files)?) {
            let is_own = is_first && self.listed(file).is_some();
            let text = decode(&bytes).0;
            let has_any = |words: &[&str]| words.iter().any(|word| text.contains(word));
            // A kustomize patch of a CRD has no schema.
            let may_have =
                has_any(&["openAPIV3Schema"]) && (wanted == Wanted::All || has_any(&words));
            if !(is_own || may_have) {
                continue;
            }
            let mut read = match wanted {
                Wanted::All => self.read_like_other_side(file, bytes),
                _ => self.read(file, bytes, format),
            };
            // Most likely it repeats a CRD that has been found, in ways that only Helm can render.
            if is_in_templates(file) && !is_first && !has_any(&missing) {
                read.errors.clear();
                (read.definitions).retain(|one| group_of(one.name()) == Some(&one.crd.group));
            }
            (read.definitions)
                .retain(|one| !known.contains(one.name()) && (is_own || is_wanted(one)));
            taken.extend((!read.definitions.is_empty()).then(|| file.path.clone()));
            self.found.crds.definitions.extend(read.definitions);
            self.found.crds.errors.extend(read.errors);
        }
        Ok(taken)
    }

    /// Valid YAML stays as it is, even with a `{{ .. }}` inside a string.
    fn read_like_other_side(&self, file: &File, bytes: Vec<u8>) -> Loaded {
        let plain = Loaded::from(read_bytes(self.revision.file_name(file), bytes.clone()));
        match plain.errors.is_empty() {
            true => plain,
            false => self.read(file, bytes, Format::Crd),
        }
    }

    fn read(&self, file: &File, bytes: Vec<u8>, format: Format) -> Loaded {
        let listed = self.listed(file);
        let holds = match format == Format::Helm || listed.is_none() && is_in_templates(file) {
            true => Holds::CrdTemplates,
            false => Holds::Crds,
        };
        let name = self.revision.file_name(file);
        let mut read = drift::read(name, bytes, holds, &self.settings.rendering);
        // crdgen's own chart adds this annotation, so it says nothing of the CRD.
        let is_in_own_chart =
            format == Format::Helm && listed.is_some_and(|file| !file.is_template);
        if is_in_own_chart && !self.settings.annotations.contains_key(RESOURCE_POLICY) {
            for one in &mut read.definitions {
                one.crd.metadata.annotations.remove(RESOURCE_POLICY);
            }
        }
        read
    }
}
