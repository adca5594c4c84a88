//! The operator's CRDs as they were at a git revision, wherever they were kept then.

use std::collections::BTreeSet;
use std::path::Path;

use crdgen_engine::crds::Loaded;
use crdgen_engine::manifest::git::{self, File, Revision};
use crdgen_engine::manifest::{INDEX, Index, Listed, decode};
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

/// Which of a place's CRDs count, if it is the first to have any.
#[derive(Clone, Copy, PartialEq)]
enum Groups {
    /// The user has named the place, so a group that the other side lacks has been removed.
    All,
    /// The place may hold a third party's CRDs too.
    OfOtherSide,
}

/// Looks at the paths that `generate` writes, then at the other side's path, then everywhere; at
/// plain manifests before Helm templates. The first place that has CRDs gives them all, and each
/// later one only the names that are still missing.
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
                return Ok(search.found);
            }
            let mut files = revision.files(&out_dir.join(pattern.fixed_part()))?;
            files.retain(|file| {
                search
                    .name_in_folder(file)
                    .is_some_and(|name| pattern.matches(name))
            });
            search.take(&files, format, Groups::OfOtherSide)?;
        }
    }
    if let Some(path) = other.path.filter(|_| !search.is_done()) {
        search.take_plain_first(revision.files(path)?, Groups::All)?;
    }
    if !search.is_done() {
        let files = revision.files_with(Crd::KIND)?;
        search.found.elsewhere = search.take_plain_first(files, Groups::OfOtherSide)?;
    }
    Ok(search.found)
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

    fn missing(&self) -> Vec<&'s str> {
        let definitions = &self.found.crds.definitions;
        let names = self.sought.iter().map(String::as_str);
        names
            .filter(|name| definitions.iter().all(|one| one.name() != *name))
            .collect()
    }

    /// Each copy that crdgen wrote is whole, so a name that it lacks is new.
    fn is_done(&self) -> bool {
        self.has_any() && (!self.index.files.is_empty() || self.missing().is_empty())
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
        groups: Groups,
    ) -> Result<BTreeSet<String>, Error> {
        let (templates, plain): (Vec<_>, Vec<_>) = files.into_iter().partition(is_in_templates);
        let mut taken = BTreeSet::new();
        for files in [plain, templates] {
            taken.extend(self.take(&files, Format::Crd, groups)?);
        }
        Ok(taken)
    }

    /// Adds what is wanted of one place's files, and names those that had any. A file that crdgen
    /// listed counts whatever its group.
    fn take(
        &mut self,
        files: &[File],
        format: Format,
        groups: Groups,
    ) -> Result<Vec<String>, Error> {
        let is_first = !self.has_any();
        let takes_all = is_first && groups == Groups::All;
        let group = |name: &'s String| Some(name.split_once('.')?.1);
        let wanted = match is_first {
            true => self.sought.iter().filter_map(group).collect(),
            false => self.missing(),
        };
        let mut taken = Vec::new();
        for (file, bytes) in files.iter().zip(self.revision.contents(files)?) {
            let is_own = is_first && self.listed(file).is_some();
            let text = decode(&bytes).0;
            // A kustomize patch of a CRD has no schema.
            let may_have = text.contains("openAPIV3Schema")
                && (takes_all || wanted.iter().any(|word| text.contains(word)));
            if !(is_own || may_have) {
                continue;
            }
            let mut read = self.read(file, bytes, format);
            read.definitions.retain(|one| {
                is_own
                    || takes_all
                    || wanted.contains(&if is_first {
                        one.crd.group.as_str()
                    } else {
                        one.name()
                    })
            });
            taken.extend((!read.definitions.is_empty()).then(|| file.path.clone()));
            self.found.crds.definitions.extend(read.definitions);
            self.found.crds.errors.extend(read.errors);
        }
        Ok(taken)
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
