//! One CRD, and the manifest that it came from.

use std::collections::HashSet;

use crate::lint::name_clashes::{Claim, Clash, clashes};
use crate::manifest::{self, Cause, Document, Manifests};
use crate::model::{Crd, Finding, Path, Problem, ProblemKind, Step, nearest};
use crate::{Targets, lint, threads};

/// A CRD, with what is known about the manifest that it came from.
#[derive(Clone)]
pub struct Definition {
    /// The decoded CRD.
    pub crd: Crd,
    /// What the model could not take from the manifest.
    pub problems: Vec<Problem>,
    /// A finding about the manifest's keys that the model does not keep.
    pub dropped_keys: Option<Finding>,
    /// The manifest, which only gives positions since its value has been taken. A registered kind has
    /// none.
    pub document: Option<Document>,
}

/// The CRDs that could be read, and the errors for those that could not, both in the order of the
/// input.
#[derive(Default)]
pub struct Loaded {
    /// The CRDs that could be read.
    pub definitions: Vec<Definition>,
    /// The files and documents that could not be read.
    pub errors: Vec<manifest::Error>,
}

impl Definition {
    /// Decodes a document for which [`is_meant_as_crd`] holds.
    pub fn load(mut document: Document) -> Result<Self, manifest::Error> {
        if document.kind() != Crd::KIND {
            return Err(Cause::UnknownKind.at(document.locate(&Path::of(["kind"]))));
        }
        let cause = match document.api_version() {
            Crd::API_VERSION => {
                let manifest = document.value.take();
                let decoded = Crd::decode(&manifest);
                return Ok(Self {
                    crd: decoded.value,
                    problems: decoded.problems,
                    dropped_keys: lint::dropped_keys::check(&manifest),
                    document: Some(document),
                });
            }
            old @ "apiextensions.k8s.io/v1beta1" => Cause::RemovedApi(old.to_owned()),
            _ => Cause::UnknownApi,
        };
        Err(cause.at(document.locate(&Path::of(["apiVersion"]))))
    }

    /// The CRD's full name.
    pub fn name(&self) -> &str {
        self.crd.name()
    }

    /// Summarises the CRD without its schemas.
    pub fn outline(&self) -> Outline {
        let crd = &self.crd;
        // With `spec` misspelt, a whole CRD looks as empty as a patch.
        let has_unknown_key = (self.problems.iter()).any(|one| one.kind == ProblemKind::Ignored);
        let is_patch = crd.group.is_empty() && crd.names.kind.is_empty() && crd.versions.is_empty();
        Outline {
            name: self.name().to_owned(),
            is_whole: !is_patch || has_unknown_key,
        }
    }

    /// Lints the CRD. If it came from a file, the findings are in the order of that file.
    pub fn lint(&self, targets: Targets) -> Vec<Finding> {
        self.placed(self.check(targets))
    }

    pub(super) fn errors_and_lost_fields(&self, targets: Targets) -> Vec<Finding> {
        let unknown = self.problems.iter();
        let unknown = unknown.filter(|problem| problem.kind == ProblemKind::Ignored);
        let unknown = HashSet::<_>::from_iter(unknown.map(|problem| &problem.at));
        let mut findings = self.check(targets);
        findings.retain_mut(|finding| {
            let lost = finding.source.as_ref().filter(|at| unknown.contains(at));
            let Some(Step::Field(name)) = lost.and_then(|at| at.steps().last()) else {
                return finding.is_error();
            };
            finding.message =
                format!("crdgen does not know `{name}`, and leaves it out of what it writes");
            true
        });
        self.placed(findings)
    }

    fn check(&self, targets: Targets) -> Vec<Finding> {
        let mut findings = lint::check(&self.crd, &self.problems, targets);
        let resource = Some(self.name().to_owned());
        findings.extend(self.dropped_keys.clone().map(|finding| Finding {
            resource,
            ..finding
        }));
        findings
    }

    /// Reports where the CRD departs from Kubernetes' API conventions.
    pub fn conventions(&self) -> Vec<Finding> {
        self.placed(lint::conventions::check(&self.crd))
    }

    fn placed(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        if let Some(document) = &self.document {
            document.place(&mut findings);
        }
        findings
    }
}

impl From<Crd> for Definition {
    fn from(crd: Crd) -> Self {
        Self {
            crd,
            problems: Vec::new(),
            dropped_keys: None,
            document: None,
        }
    }
}

/// Decodes the CRDs among the documents, and skips other kinds.
impl From<Manifests> for Loaded {
    fn from(manifests: Manifests) -> Self {
        let mut loaded = Self {
            definitions: Vec::new(),
            errors: manifests.errors,
        };
        let crds = manifests.documents.into_iter().filter(is_meant_as_crd);
        for result in threads::map(crds, Definition::load) {
            match result {
                Ok(definition) => loaded.definitions.push(definition),
                Err(error) => loaded.errors.push(error),
            }
        }
        drop_patches(&mut loaded.definitions, Definition::outline);
        loaded
    }
}

/// Warns of each name that an earlier CRD among `definitions` has too. Only the CRDs' names are read.
pub fn name_clashes(definitions: &[Definition]) -> Vec<Finding> {
    let claims = (definitions.iter()).flat_map(|definition| Claim::all_of(&definition.crd));
    let placed = |clash: Clash| {
        let loser = (definitions.iter()).find(|one| std::ptr::eq(&one.crd, clash.claim.crd));
        loser.map(|definition| definition.placed(vec![clash.finding()]))
    };
    (clashes(claims).into_iter().filter_map(placed).flatten()).collect()
}

/// Just enough of a CRD to tell a whole CRD from a patch.
#[derive(Clone)]
pub struct Outline {
    name: String,
    is_whole: bool,
}

/// Drops what only amends another of these CRDs, as in kubebuilder's `config/crd/patches`.
pub fn drop_patches<T>(crds: &mut Vec<T>, outline: impl Fn(&T) -> Outline) {
    let whole = crds.iter().map(&outline).filter(|crd| crd.is_whole);
    let whole: HashSet<_> = whole.map(|crd| crd.name).collect();
    crds.retain(|crd| {
        let crd = outline(crd);
        crd.is_whole || !whole.contains(&crd.name)
    });
}

/// Whether a document is a CRD. Other API groups have kinds of this name too, but a misspelt group does
/// not count as another group.
pub fn is_crd(document: &Document) -> bool {
    let group = document.api_version().split_once('/');
    document.kind() == Crd::KIND
        && group.is_none_or(|(group, _)| {
            nearest(group, ["apiextensions.k8s.io", "apiextensions"]).is_some()
        })
}

/// Whether a document is a CRD, even if its `kind` is misspelt or missing. No other kind in the CRDs'
/// API group has a `spec`.
pub fn is_meant_as_crd(document: &Document) -> bool {
    is_crd(document)
        || document.api_version() == Crd::API_VERSION && !document.value["spec"].is_null()
}
