//! The CRDs at a git revision, in the places where `generate` writes them.

use std::fs;

use crdgen_engine::crds::{Loaded, Shelf};
use crdgen_engine::manifest::{decode, is_lfs_pointer};
use crdgen_engine::model::Crd;

use super::drift;
use crate::generate::registry::{Format, Settings};
use crate::generate::render::{self, Holds, RESOURCE_POLICY};
use crate::project::git::{self, File, Revision};
use crate::project::index::{INDEX, Index};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Git(#[from] git::Error),
    #[error(transparent)]
    Pattern(#[from] render::Error),
    #[error("cannot read a file that git has extracted")]
    Read(#[from] std::io::Error),
}

impl Error {
    pub(crate) fn help(&self) -> Option<String> {
        match self {
            Self::Git(error) => error.help(),
            Self::Pattern(_) | Self::Read(_) => None,
        }
    }
}

/// Helm templates only repeat the plain manifests, so they are read only if there are no plain
/// manifests.
pub(crate) fn crds(
    revision: &Revision,
    settings: &Settings,
    channel: Option<&str>,
) -> Result<Shelf, Error> {
    let rendering = settings.rendering_of(channel);
    let name_in_folder = |file: &File| {
        let name = file.path.strip_prefix(&settings.out_dir).ok()?;
        Some(name.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    };
    let files_of = |format| -> Result<Vec<File>, Error> {
        // The default folder holds only crdgen's files. A folder that the registry names may also
        // hold other people's CRDs.
        let takes_all = format == Format::Crd && !rendering.paths.contains_key(&format);
        let mut files: Vec<File> = Vec::new();
        for pattern in render::patterns(format, &rendering)? {
            let found = revision.files(&settings.out_dir.join(pattern.fixed_part()))?;
            files.extend(found.into_iter().filter(|file| {
                takes_all || name_in_folder(file).is_some_and(|name| pattern.matches(&name))
            }));
        }
        // A kind's own path may also match a pattern.
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        Ok(files)
    };

    let plain = Shelf::read(revision.load(files_of(Format::Crd)?));
    if !plain.is_empty() {
        return Ok(plain);
    }
    let mut crds = Loaded::default();
    let index = match revision.files(&settings.out_dir.join(INDEX))?.first() {
        Some(file) => Index::parse(&decode(&fs::read(&file.extracted)?).0),
        None => Index::default(),
    };
    for file in files_of(Format::Helm)? {
        let bytes = fs::read(&file.extracted)?;
        let text = decode(&bytes).0;
        if !text.contains(Crd::KIND) && !is_lfs_pointer(&text) {
            continue;
        }
        let name = revision.file_name(&file);
        let mut read = drift::read(name, bytes, Holds::CrdTemplates, &rendering);
        // crdgen's own chart adds this annotation, so it says nothing of the CRD.
        let listed = name_in_folder(&file).and_then(|name| index.files.get(&name));
        let is_in_own_chart = listed.is_some_and(|listed| !listed.is_template);
        if is_in_own_chart && !settings.annotations.contains_key(RESOURCE_POLICY) {
            for one in &mut read.definitions {
                one.crd.metadata.annotations.remove(RESOURCE_POLICY);
            }
        }
        crds.definitions.extend(read.definitions);
        crds.errors.extend(read.errors);
    }
    Ok(crds.into())
}
