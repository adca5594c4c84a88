//! A tree of manifests as people keep it, with patches, secrets, variables and files of other tools.

mod check;
mod exclusions;
mod json_patch;
mod kustomize;
mod object;
mod stand_ins;
mod stored;
mod visit;

use std::path::{Path, PathBuf};

use crate::project::manifests;
use crdgen_engine::crds::{Definition, is_crd};
use crdgen_engine::manifest::{self, Document, Manifests, Unparsed};
use crdgen_engine::model::Crd;
use crdgen_engine::{Crds, ReadError};

pub(crate) use check::{Check, Checked};
pub(crate) use exclusions::{Exclusion, Exclusions};
use kustomize::Roles;
pub(crate) use object::Object;
pub(crate) use stored::Stored;
use stored::StoredObject;
use visit::Reader;
pub(crate) use visit::{Content, Visited};

pub(crate) struct Tree {
    files: Unparsed,
    roles: Roles,
    exclusions: Exclusions,
}

impl Tree {
    pub(crate) fn load(paths: &[impl AsRef<Path>], exclusions: Exclusions) -> Self {
        Self::load_with(paths, exclusions, Unparsed::load)
    }

    /// As [`Self::load`], but an empty file is an error, since a failed `kubectl get` leaves an
    /// empty file.
    pub(crate) fn load_exports(paths: &[impl AsRef<Path>], exclusions: Exclusions) -> Self {
        Self::load_with(paths, exclusions, Unparsed::load_exports)
    }

    fn load_with(
        paths: &[impl AsRef<Path>],
        exclusions: Exclusions,
        load: fn(Vec<Result<PathBuf, manifest::Error>>) -> Unparsed,
    ) -> Self {
        let mut files = manifests::expand(paths, |path| exclusions.has_path(path));
        let roles = Roles::around(files.iter().flatten());
        files.retain(|file| !file.as_ref().is_ok_and(|path| roles.is_data(path)));
        Self {
            files: load(files),
            roles,
            exclusions,
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.files.count()
    }

    /// Joins the CRDs of `given` with the CRDs in the tree. A registered CRD is used only if no
    /// file defines it.
    pub(crate) fn crds(
        &self,
        mut given: Vec<Definition>,
        registered: Vec<Definition>,
    ) -> Result<Crds, ReadError> {
        let is_whole_crd = |document: &Document| {
            is_crd(document)
                && document.value["spec"]["versions"].is_array()
                && !self.roles.is_patch(document.file())
        };
        let own = self
            .files
            .mentioning(Crd::KIND)
            .map(|document| is_whole_crd(&document).then(|| Definition::load(document).ok()));
        given.extend(own.documents.into_iter().flatten().flatten());
        // A chart adds labels to its copy of a CRD. Labels do not affect validation, so such copies
        // must not count as conflicting.
        for Definition { crd, .. } in &mut given {
            (
                crd.metadata.labels,
                crd.metadata.annotations,
                crd.metadata.rest,
                crd.stored_versions,
            ) = Default::default();
        }
        let from_files = Crds::distinct(given)?.into_definitions();
        Ok(Crds::new(
            registered.into_iter().chain(from_files).collect(),
        ))
    }

    /// Reads the objects as the stored objects of `--old`, which updates replace.
    pub(crate) fn into_stored(self) -> Manifests<Option<StoredObject>> {
        let Self { files, roles, .. } = self;
        files.map(|document| StoredObject::new(&document, roles.is_patch(document.file())))
    }

    /// Gives `judge` each object and patch that is not built in or excluded, from any thread.
    /// `judge` answers `None` to skip it. `step` is called for each document.
    pub(crate) fn visit<T: Send>(
        self,
        crds: &Crds,
        step: &(dyn Fn() + Sync),
        judge: &(dyn Fn(Object) -> Option<T> + Sync),
    ) -> Visited<T> {
        let reader = Reader {
            roles: &self.roles,
            exclusions: &self.exclusions,
            crds,
            judge,
        };
        Visited::from(self.files.map(|document| {
            step();
            reader.document(document)
        }))
    }
}
