//! A set of CRDs, which is the way into linting, validating and comparing them.
//!
//! Start with [`Crds::read`], or collect [`Definition`]s and pass them to [`Crds::distinct`]. Only the
//! crate root is a stable interface.

mod definition;
mod error;
mod identify;
mod patch;
mod request;
mod shelf;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path as FilePath;

use serde::Serialize;

use crate::diff::{self, Change};
use crate::manifest::{self, Manifests};
use crate::model::{FileName, Finding};
use crate::validate::Verdict;
use crate::{Targets, threads};

pub use definition::{
    Definition, Loaded, Outline, drop_patches, is_crd, is_meant_as_crd, name_clashes,
};
pub use error::ReadError;
pub use identify::Identity;
pub use patch::Patch;
pub use request::{Operation, Request, resource_name};
pub use shelf::{Batch, BatchKey, Edit, Shelf};

/// Some CustomResourceDefinitions, as one Kubernetes version or a range of them sees them.
#[derive(Default)]
pub struct Crds {
    definitions: Vec<Definition>,
    /// Indexes into `definitions`, by group and then by kind.
    kinds: BTreeMap<String, BTreeMap<String, usize>>,
    targets: Targets,
}

impl Crds {
    /// Reads YAML and JSON files, and folders of them. Other kinds among the CRDs are skipped.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, none holds a CRD, or two different CRDs have one name.
    pub fn read(paths: &[impl AsRef<FilePath>]) -> Result<Self, ReadError> {
        let paths: Vec<_> = paths.iter().map(AsRef::as_ref).collect();
        let names: Vec<_> = paths.iter().map(|path| manifest::file_name(path)).collect();
        threads::on_deep_stack(|| Self::from_manifests(manifest::read(&paths), &names.join(", ")))
    }

    /// Reads YAML or JSON `text`. Findings and errors call it `name`.
    ///
    /// # Errors
    ///
    /// As [`Crds::read`].
    pub fn parse(name: &str, text: &str) -> Result<Self, ReadError> {
        let read = || manifest::read_bytes(FileName::new(name), text.into());
        threads::on_deep_stack(|| Self::from_manifests(read(), name))
    }

    /// Gives the verdicts of this Kubernetes version, or of each in a range. The default is
    /// `1.34..`.
    #[must_use]
    pub fn with_target(self, targets: impl Into<Targets>) -> Self {
        Self {
            targets: targets.into(),
            ..self
        }
    }

    /// The CRDs' full names: `caches.example.com`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.iter().map(Definition::name)
    }

    /// Finds what the server would refuse in these CRDs, and likely mistakes that it would accept.
    pub fn lint(&self) -> Vec<Finding> {
        let lint = |definition: &Definition| definition.lint(self.targets);
        threads::on_deep_stack(|| {
            let mut findings = threads::flat_map(&self.definitions, lint);
            findings.extend(name_clashes(&self.definitions));
            findings
        })
    }

    /// The lint errors, and a warning for each field that is lost when a CRD is written out again.
    #[doc(hidden)]
    pub fn errors_and_lost_fields(&self) -> Vec<Finding> {
        threads::flat_map(&self.definitions, |definition| {
            definition.errors_and_lost_fields(self.targets)
        })
    }

    /// The verdict on creating `object`. An unknown field refuses it, as in kubectl.
    pub fn validate(&self, object: &impl Serialize) -> Verdict {
        self.validate_serialized(object, Operation::Create)
    }

    /// The verdict on replacing the stored object `old`, which need not be valid, with `object`.
    pub fn validate_update(&self, object: &impl Serialize, old: &impl Serialize) -> Verdict {
        match request::sent(old) {
            Ok(old) => self.validate_serialized(object, Operation::Update(Some(&old))),
            Err(verdict) => verdict,
        }
    }

    /// The verdict on writing `object` to the `/status` of the stored object `old`.
    pub fn validate_status(&self, object: &impl Serialize, old: &impl Serialize) -> Verdict {
        match request::sent(old) {
            Ok(old) => self.validate_serialized(object, Operation::UpdateStatus(Some(&old))),
            Err(verdict) => verdict,
        }
    }

    /// The verdict on patching the stored object `old`. An unknown field refuses the patch.
    pub fn validate_patch(&self, patch: &Patch, old: &impl Serialize) -> Verdict {
        match request::patched(patch, old) {
            Ok(object) => self.validate_update(&object, old),
            Err(verdict) => verdict,
        }
    }

    /// The verdict on patching the `/status` of the stored object `old`.
    pub fn validate_status_patch(&self, patch: &Patch, old: &impl Serialize) -> Verdict {
        match request::patched(patch, old) {
            Ok(object) => self.validate_status(&object, old),
            Err(verdict) => verdict,
        }
    }

    /// What changes from these CRDs to `new`, the worst first, by this side's Kubernetes version.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        threads::on_deep_stack(|| diff::compare(&self.sides(), &new.sides(), self.targets))
    }

    /// If two CRDs define the same kind, objects are checked against the later CRD, as in a cluster.
    pub fn new(definitions: Vec<Definition>) -> Self {
        let mut kinds = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (index, Definition { crd, .. }) in definitions.iter().enumerate() {
            let group = kinds.entry(crd.group.clone()).or_default();
            group.insert(crd.names.kind.clone(), index);
        }
        Self {
            definitions,
            kinds,
            targets: Targets::default(),
        }
    }

    /// Sorts by name and drops exact repeats. Two different CRDs of one name are an error.
    pub fn distinct(mut definitions: Vec<Definition>) -> Result<Self, ReadError> {
        definitions.sort_by(|a, b| a.name().cmp(b.name()));
        definitions.dedup_by(|a, b| a.crd == b.crd);
        let mut pairs = definitions.iter().zip(definitions.iter().skip(1));
        match pairs.find(|(a, b)| a.name() == b.name()) {
            Some((a, b)) => Err(ReadError::conflict(a, b)),
            None => Ok(Self::new(definitions)),
        }
    }

    /// Borrows the CRDs.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// Takes the CRDs out of the set.
    pub fn into_definitions(self) -> Vec<Definition> {
        self.definitions
    }

    fn from_manifests(mut manifests: Manifests, origin: &str) -> Result<Self, ReadError> {
        // A library call has no way to warn.
        manifests.errors.append(&mut manifests.ignored);
        let Loaded {
            definitions,
            errors,
        } = manifests.into();
        if !errors.is_empty() {
            Err(ReadError::unreadable(errors))
        } else if definitions.is_empty() {
            Err(ReadError::no_crds(origin))
        } else {
            Self::distinct(definitions)
        }
    }

    fn sides(&self) -> Vec<diff::Side<'_>> {
        let sides = self.definitions.iter();
        sides.map(|one| (&one.crd, &one.problems[..])).collect()
    }
}

impl fmt::Debug for Crds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}
