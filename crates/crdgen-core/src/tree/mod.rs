//! A tree of manifests as people keep it, with patches, secrets, variables and files of other tools.

mod exclusions;
mod excuses;
mod kustomize;

use std::collections::BTreeMap;
use std::path::Path;

use crdgen_engine::crds::{Definition, Operation, Request, is_crd, is_meant_as_crd, resource_name};
use crdgen_engine::manifest::{self, Document, Manifests, Unparsed};
use crdgen_engine::model::{self, Crd, ObjectRule, sorted};
use crdgen_engine::validate::{Pending, Replaced, Stored, StoredObject};
use crdgen_engine::{Crds, Finding, ReadError, Severity};
use serde_json::Value;

use exclusions::absolute;
pub(crate) use exclusions::{Exclusion, Exclusions};
use excuses::Excuses;
use kustomize::Roles;

pub(crate) struct Tree {
    files: Unparsed,
    roles: Roles,
    exclusions: Exclusions,
}

/// What to ask of each object.
pub(crate) struct Check<'c> {
    pub crds: &'c Crds,
    /// The objects that updates replace, if these are updates.
    pub old: Option<Stored>,
    pub is_status: bool,
    pub unknown_fields: Severity,
    pub ignores_missing: bool,
    pub ignores_variables: bool,
    /// Whether the result needs lines and stored objects.
    pub is_detailed: bool,
}

/// What became of one document.
pub(crate) enum Visit {
    Checked(Box<Checked>),
    /// Of this kind, or for this reason.
    Skipped(String),
    /// A CRD, or a file of Helm's or Kustomize's.
    NoObject,
}

pub(crate) struct Checked {
    pub file: String,
    pub line: usize,
    pub resource: Option<String>,
    pub namespace: Option<String>,
    pub valid: bool,
    pub findings: Vec<Finding>,
    /// Only for a valid object, none of whose values is excused.
    pub stored: Option<Value>,
}

impl Tree {
    pub(crate) fn load(paths: &[impl AsRef<Path>], exclusions: Exclusions) -> Self {
        let mut files = manifest::expand(paths, |path| exclusions.has_path(path));
        let roles = Roles::around(files.iter().flatten());
        files.retain(|file| !file.as_ref().is_ok_and(|path| roles.is_data(path)));
        Self {
            files: Unparsed::load(files),
            roles,
            exclusions,
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.files.count()
    }

    /// The CRDs of `given` and those in the tree, and then the registered ones that neither has.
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
        // A chart adds its own labels to a copy of a CRD, which holds objects to nothing.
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

    /// The objects, as those that updates replace.
    pub(crate) fn into_stored(self) -> Manifests<Option<StoredObject>> {
        let Self { files, roles, .. } = self;
        files.map(|document| StoredObject::new(&document, roles.is_patch(document.file())))
    }

    /// `step` is called for each document, from any thread.
    pub(crate) fn check(self, check: &Check, step: &(dyn Fn() + Sync)) -> Manifests<Visit> {
        let Self {
            files,
            roles,
            exclusions,
        } = self;
        files.map(|document| {
            step();
            let is_patch = roles.is_patch(document.file());
            let is_foreign = check.crds.is_foreign(&document.value);
            match () {
                () if is_foreign && is_crd(&document) || is_tools_own(&document) => Visit::NoObject,
                () if is_patch && document.kind().is_empty() => Visit::NoObject,
                () if excuses::is_encrypted(document.kind()) => {
                    Visit::Skipped("encrypted documents".to_owned())
                }
                () if exclusions.has_kind(document.api_version(), document.kind()) => {
                    Visit::Skipped(kind_name(&document))
                }
                () if is_foreign
                    && (check.ignores_missing || is_patch)
                    && !is_meant_as_crd(&document)
                    && !check.crds.is_near_miss(&document.value) =>
                {
                    Visit::Skipped(kind_name(&document))
                }
                () => Visit::Checked(check.object(document, is_patch).into()),
            }
        })
    }
}

impl Check<'_> {
    fn object(&self, mut document: Document, is_patch: bool) -> Checked {
        let mut object = document.value.take();
        let excuses = Excuses::take(
            &mut object,
            document.text(),
            is_patch,
            self.ignores_variables,
        );
        let (resource, namespace) = (
            resource_name(&object),
            object["metadata"]["namespace"].as_str().map(str::to_owned),
        );
        let file = || absolute(Path::new(document.file()));
        let replaced =
            (self.old.as_ref()).and_then(|old| old.replaced_by(&object, &file(), is_patch));
        let old = replaced.as_ref().map(|replaced| &replaced.object);
        let operation = match self.old {
            None => Operation::Create,
            Some(_) if self.is_status => Operation::UpdateStatus(old),
            Some(_) => Operation::Update(old),
        };
        let answer = |object, pending: &Pending| {
            self.crds.answer(Request {
                object,
                operation,
                unknown_fields: self.unknown_fields,
                pending,
            })
        };
        let retry = (excuses.with_variables()).map(|pending| (object.clone(), pending));
        let pending = excuses.pending();
        let mut verdict = answer(object, &pending);
        let is_stored = verdict.is_accepted() && pending.is_empty();
        excuses.excuse_patch(&mut verdict.findings);
        if let Some((object, pending)) = retry.filter(|_| !verdict.is_accepted()) {
            excuses.blame_variables(&mut verdict.findings, &answer(object, &pending).findings);
        }
        let doubt = replaced.as_ref().and_then(doubtful_pairing);
        verdict.findings.extend(doubt.map(|finding| Finding {
            resource: resource.clone(),
            namespace: namespace.clone(),
            ..finding
        }));
        document.place(&mut verdict.findings);
        Checked {
            file: document.file().to_owned(),
            line: if self.is_detailed { document.line() } else { 0 },
            resource,
            namespace,
            valid: verdict.is_accepted(),
            findings: verdict.findings,
            stored: (is_stored && self.is_detailed).then(|| sorted(verdict.stored)),
        }
    }
}

fn doubtful_pairing(replaced: &Replaced) -> Option<Finding> {
    let (file, rival) = (replaced.file.display(), replaced.rival?.display());
    let message = format!(
        "this was checked as an update of the object in {file}, and not of its namesake in {rival}"
    );
    let name = model::Path::of(["metadata", "name"]);
    let finding = Finding::new(ObjectRule::NotEvaluated, name, message);
    Some(
        finding.with_help(
            "give `--old` only one of them, or the same folders as the new objects have",
        ),
    )
}

/// How many were skipped, by kind.
pub(crate) fn skipped(visits: &[Visit]) -> BTreeMap<String, usize> {
    let mut kinds = BTreeMap::new();
    for visit in visits {
        if let Visit::Skipped(kind) = visit {
            *kinds.entry(kind.clone()).or_default() += 1;
        }
    }
    kinds
}

fn kind_name(document: &Document) -> String {
    match document.kind() {
        "" => "documents without a kind".to_owned(),
        kind => format!("{kind} ({})", document.api_version()),
    }
}

/// Whether it is input for Kustomize, Helm or SOPS, and no object for a cluster.
fn is_tools_own(document: &Document) -> bool {
    if !document.kind().is_empty() && !document.api_version().is_empty() {
        // With a `spec`, it is meant as Flux's kind of the same name.
        return document.value["spec"].is_null()
            && (document.api_version()).starts_with("kustomize.config.k8s.io/");
    }
    let path = Path::new(document.file());
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let is_named_so = ["chart.", "kustomization."]
        .iter()
        .any(|start| name.starts_with(start))
        || name.contains("values");
    let is_in_chart = || {
        path.ancestors()
            .skip(1)
            .take(2)
            .any(|folder| folder.join("Chart.yaml").is_file())
            && document.api_version().is_empty()
    };
    is_named_so || document.kind().is_empty() && is_in_chart()
}
