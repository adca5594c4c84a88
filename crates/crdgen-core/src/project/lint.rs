//! Lints the CRDs of a project, from manifests or from the registry.

use crdgen_engine::Finding;
use crdgen_engine::crds::{Definition, Outline, drop_patches, is_meant_as_crd, name_clashes};
use crdgen_engine::lint::Support;
use crdgen_engine::manifest::{self, Document, Unparsed};

use super::config::Config;
use crate::generate::registry::{Built, Settings};
use crate::generate::render::recognise;

pub(crate) struct Lint<'l> {
    pub settings: &'l Settings,
    pub config: &'l Config,
    pub checks_conventions: bool,
    pub finds_oldest: bool,
}

#[derive(Default)]
pub(crate) struct Linted {
    pub findings: Vec<Finding>,
    /// Each CRD's name and the versions of Kubernetes that accept it, if `finds_oldest` is set.
    pub support: Vec<(String, Support)>,
    pub crd_count: usize,
    pub errors: Vec<manifest::Error>,
    pub ignored: Vec<manifest::Error>,
}

impl Linted {
    pub(crate) fn fails(&self, denies_warnings: bool) -> bool {
        let is_failure = |finding: &Finding| finding.is_error() || denies_warnings;
        self.findings.iter().any(is_failure)
    }
}

impl Lint<'_> {
    pub(crate) fn registry(&self, built: &Built) -> Linted {
        let mut linted = Linted {
            findings: built.lint(self.settings),
            crd_count: built.channels().map(|kinds| kinds.definitions.len()).sum(),
            ..Linted::default()
        };
        let placed = linted.findings.len();
        for definition in &built.default.definitions {
            self.add_optional_checks(definition, &mut linted);
        }
        for finding in &mut linted.findings[placed..] {
            built.place(finding);
        }
        self.without_allowed(linted)
    }

    /// Lints the CRDs in `files`, and calls `step` once for each document.
    pub(crate) fn files(&self, files: Unparsed, step: &(dyn Fn() + Sync)) -> Linted {
        let manifests = files.map(|document| {
            step();
            is_meant_as_crd(&document).then(|| self.document(document))
        });
        let mut all = Linted {
            errors: manifests.errors,
            ignored: manifests.ignored,
            ..Linted::default()
        };
        let mut crds = Vec::new();
        for result in manifests.documents.into_iter().flatten() {
            match result {
                Ok(crd) => crds.push(crd),
                Err(error) => all.errors.push(error),
            }
        }
        drop_patches(&mut crds, |(outline, ..)| outline.clone());
        let mut definitions = Vec::new();
        for (_, definition, linted) in crds {
            definitions.push(definition);
            all.findings.extend(linted.findings);
            all.support.extend(linted.support);
        }
        all.crd_count = definitions.len();
        all.findings.extend(name_clashes(&definitions));
        self.without_allowed(all)
    }

    /// The versions are dropped as soon as they are checked, because they are most of a CRD's size.
    fn document(
        &self,
        document: Document,
    ) -> Result<(Outline, Definition, Linted), manifest::Error> {
        let mut definition = Definition::load(document)?;
        let mut linted = Linted {
            findings: definition.lint(self.settings.targets()),
            ..Linted::default()
        };
        if self.checks_conventions {
            recognise::kubernetes_types(&mut definition.crd);
        }
        self.add_optional_checks(&definition, &mut linted);
        let outline = definition.outline();
        definition.crd.versions = Vec::new();
        Ok((outline, definition, linted))
    }

    fn add_optional_checks(&self, definition: &Definition, linted: &mut Linted) {
        if self.checks_conventions {
            linted.findings.extend(definition.conventions());
        }
        if self.finds_oldest {
            let support = Support::of(&definition.crd, &definition.problems);
            linted.support.push((definition.name().to_owned(), support));
        }
    }

    fn without_allowed(&self, mut linted: Linted) -> Linted {
        let is_allowed =
            |finding: &Finding| self.settings.allows(finding) || self.config.allows(finding);
        linted.findings.retain(|finding| !is_allowed(finding));
        linted
    }
}
