//! The operator's CRDs as they were at a git revision, wherever they were kept then.

use std::collections::BTreeSet;

use crdgen_engine::crds::Loaded;
use crdgen_engine::manifest::git::{self, File, Revision};
use crdgen_engine::manifest::{INDEX, Index};
use crdgen_engine::model::Crd;

use super::drift;
use crate::registry::{Format, Settings};
use crate::render::{self, Holds};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Git(#[from] git::Error),
    #[error(transparent)]
    Pattern(#[from] render::Error),
}

/// Where the CRDs were found.
#[derive(PartialEq)]
pub(crate) enum Place {
    /// At the paths that `generate` writes now.
    Output,
    /// Elsewhere in the repository, or nowhere: the revision is from before crdgen, or before a move.
    Elsewhere,
}

/// A file that crdgen did not list may be a third party's, so it counts only for these `groups`.
pub(crate) fn crds(
    revision: &Revision,
    settings: &Settings,
    groups: &BTreeSet<&str>,
) -> Result<(Loaded, Place), Error> {
    let search = Search {
        revision,
        settings,
        groups,
    };
    let found = search.at_output_paths()?;
    match is_empty(&found) {
        true => Ok((search.anywhere()?, Place::Elsewhere)),
        false => Ok((found, Place::Output)),
    }
}

fn is_empty(loaded: &Loaded) -> bool {
    loaded.definitions.is_empty() && loaded.errors.is_empty()
}

struct Search<'s> {
    revision: &'s Revision,
    settings: &'s Settings,
    groups: &'s BTreeSet<&'s str>,
}

impl Search<'_> {
    /// The first copy that the revision has.
    fn at_output_paths(&self) -> Result<Loaded, Error> {
        let Settings {
            out_dir, rendering, ..
        } = self.settings;
        let mut loaded = Loaded::default();
        if !rendering.paths.contains_key(&Format::Crd) {
            loaded = self.revision.read(&out_dir.join("crds"))?.into();
        }
        let index = match self.revision.files(&out_dir.join(INDEX))?.first() {
            Some(file) => Index::parse(&self.revision.text(file)?),
            None => Index::default(),
        };
        for (format, holds) in [
            (Format::Crd, Holds::Crds),
            (Format::Helm, Holds::CrdTemplates),
        ] {
            for pattern in render::patterns(format, rendering)? {
                if !is_empty(&loaded) {
                    return Ok(loaded);
                }
                let folder = out_dir.strip_prefix(".").unwrap_or(out_dir);
                for file in self.revision.files(&out_dir.join(pattern.fixed_part()))? {
                    let name = std::path::Path::new(&file.path).strip_prefix(folder);
                    let name = name.ok().and_then(|name| name.to_str()).unwrap_or_default();
                    if pattern.matches(name) {
                        self.add(&file, holds, index.0.contains_key(name), &mut loaded)?;
                    }
                }
            }
        }
        Ok(loaded)
    }

    /// Plain manifests if there are any, and else Helm templates.
    fn anywhere(&self) -> Result<Loaded, Error> {
        let (mut plain, mut templates) = (Loaded::default(), Loaded::default());
        for file in self.revision.files_with(Crd::KIND)? {
            match file.path.split('/').any(|part| part == "templates") {
                true => self.add(&file, Holds::CrdTemplates, false, &mut templates)?,
                false => self.add(&file, Holds::Crds, false, &mut plain)?,
            }
        }
        Ok(if is_empty(&plain) { templates } else { plain })
    }

    fn add(
        &self,
        file: &File,
        holds: Holds,
        is_listed: bool,
        loaded: &mut Loaded,
    ) -> Result<(), Error> {
        let bytes = self.revision.bytes(file)?;
        let text = crdgen_engine::manifest::decode(&bytes).0;
        let mentions_group = self.groups.iter().any(|group| text.contains(group));
        if !(is_listed || mentions_group && text.contains("openAPIV3Schema")) {
            return Ok(());
        }
        let mut found = drift::read(
            self.revision.file_name(file),
            bytes,
            holds,
            &self.settings.rendering,
        );
        (found.definitions).retain(|one| is_listed || self.groups.contains(one.crd.group.as_str()));
        loaded.definitions.extend(found.definitions);
        loaded.errors.extend(found.errors);
        Ok(())
    }
}
