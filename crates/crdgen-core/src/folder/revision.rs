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
    /// The files that were taken although `generate` does not write there.
    pub elsewhere: BTreeSet<String>,
}

/// Looks at the paths that `generate` writes, then at other manifests, then at other Helm templates.
/// The first of these places with CRDs of the `sought` names' groups gives them all, and each later
/// one only the names that are still missing.
pub(crate) fn crds(
    revision: &Revision,
    settings: &Settings,
    channel: Option<&str>,
    sought: &BTreeSet<String>,
) -> Result<Found, Error> {
    let (out_dir, rendering) = (&settings.out_dir, &settings.rendering_of(channel));
    let index = match revision.files(&out_dir.join(INDEX))?.first() {
        Some(file) => Index::parse(&revision.text(file)?),
        None => Index::default(),
    };
    let mut search = Search {
        revision,
        settings,
        sought,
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
            search.take(&files, format)?;
        }
    }
    if search.is_done() {
        return Ok(search.found);
    }
    let (templates, plain): (Vec<_>, Vec<_>) = revision
        .files_with(Crd::KIND)?
        .into_iter()
        .partition(is_in_templates);
    for files in [plain, templates] {
        let taken = search.take(&files, Format::Crd)?;
        search.found.elsewhere.extend(taken);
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

    /// Adds what is wanted of one place's files, and names those that had any. A file that crdgen
    /// did not list may be a third party's, so it counts only for the sought names or their groups.
    fn take(&mut self, files: &[File], format: Format) -> Result<Vec<String>, Error> {
        let is_first = !self.has_any();
        let group = |name: &'s String| Some(name.split_once('.')?.1);
        let wanted = match is_first {
            true => self.sought.iter().filter_map(group).collect(),
            false => self.missing(),
        };
        let mut taken = Vec::new();
        for file in files {
            let is_own = is_first && self.listed(file).is_some();
            let bytes = self.revision.bytes(file)?;
            let text = decode(&bytes).0;
            // A kustomize patch of a CRD has no schema.
            let may_have =
                text.contains("openAPIV3Schema") && wanted.iter().any(|word| text.contains(word));
            if !(is_own || may_have) {
                continue;
            }
            let mut read = self.read(file, bytes, format);
            read.definitions.retain(|one| {
                is_own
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
