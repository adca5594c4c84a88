//! Registered types to CRDs: kube gives the names, columns and subresources, and we the schema.

use std::any::Any;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use rayon::prelude::*;

use super::versions::{self, Part};
use super::{Entry, Registry, Settings};
use crate::lower::{self, Source};
use crate::model::{Crd, Finding, Path};

/// The registry's CRDs, sorted by name, and what building them found. Not yet linted.
#[derive(Debug, Default)]
pub(crate) struct Built {
    pub crds: Vec<Crd>,
    pub findings: Vec<Finding>,
}

impl Registry {
    pub(crate) fn build(&self) -> Built {
        let mut built = Built::default();
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        let parts: Vec<_> = self
            .entries
            .par_iter()
            .map(|entry| entry.build(&self.settings))
            .collect();
        for (part, findings) in parts {
            built.findings.extend(findings);
            if let Some(part) = part {
                let kind = (part.crd.group.clone(), part.crd.names.kind.clone());
                kinds.entry(kind).or_default().push(part);
            }
        }
        let crds = kinds
            .into_values()
            .filter_map(|parts| versions::merge(parts, &mut built.findings));
        built.crds = crds.collect();
        built.crds.sort_by(|a, b| a.name().cmp(b.name()));
        versions::check_names(&built.crds, &mut built.findings);
        built
    }
}

impl Entry {
    fn build(&self, settings: &Settings) -> (Option<Part>, Vec<Finding>) {
        let short_name = self.rust_name.rsplit("::").next().unwrap_or_default();
        let source = || {
            let mut source = Source::new(short_name, self.schema);
            self.options.mark(&mut source);
            source
        };
        let (outline, source) = rayon::join(|| quietly(|| self.outline()), || quietly(source));
        let (mut crd, source) = match (outline, source) {
            (Ok(crd), Ok(source)) => (crd, source),
            (_, Err(cause)) => {
                let help =
                    "look at its hand-written `JsonSchema`, `schema_with` and default functions";
                return (
                    None,
                    vec![self.panicked("building its schema", &cause, help)],
                );
            }
            (Err(cause), _) => {
                let help = "crdgen needs no schema from kube: add `#[kube(schema = \"disabled\", derive = \"JsonSchema\")]`";
                return (
                    None,
                    vec![self.panicked("kube's own `crd()`", &cause, help)],
                );
            }
        };
        let has_status = crd
            .versions
            .iter()
            .any(|version| version.subresources.status);
        let (schema, mut findings) = lower::lower(&source, has_status, settings.lowering);
        for finding in &mut findings {
            finding.resource = Some(crd.name().to_owned());
            finding.version = crd.versions.first().map(|version| version.name.clone());
        }
        crd.versions.truncate(1);
        if let Some(version) = crd.versions.first_mut() {
            version.schema = Some(schema);
        }
        for (own, common) in [
            (&mut crd.metadata.labels, &settings.labels),
            (&mut crd.metadata.annotations, &settings.annotations),
        ] {
            *own = common
                .clone()
                .into_iter()
                .chain(std::mem::take(own))
                .collect();
        }
        self.options.apply(&mut crd);
        let part = Part {
            crd,
            rust_name: self.rust_name,
            is_storage: self.options.storage,
        };
        (Some(part), findings)
    }

    /// kube's CRD, without its schema.
    fn outline(&self) -> Crd {
        let mut crd = (self.crd)();
        for version in &mut crd.spec.versions {
            version.schema = None;
        }
        Crd::decode(&serde_json::json!(crd)).value
    }

    fn panicked(&self, what: &str, cause: &str, help: &str) -> Finding {
        let cause = cause.lines().next().unwrap_or_default();
        let cause = &cause[..cause.floor_char_boundary(160)];
        Finding {
            rust: Some(self.rust_name.to_owned()),
            ..Finding::error(
                "kube-panic",
                Path::root(),
                format!("{what} panics on this type: {cause}"),
            )
            .with_help(help)
        }
    }
}

/// Gives a panic's message in place of printing it. Panics elsewhere print as before.
fn quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_QUIET.get() {
                previous(info);
            }
        }));
    });
    let was_quiet = IS_QUIET.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(was_quiet);
    result.map_err(
        |payload: Box<dyn Any + Send>| match payload.downcast::<String>() {
            Ok(message) => *message,
            Err(payload) => payload
                .downcast_ref::<&str>()
                .copied()
                .unwrap_or("no message")
                .to_owned(),
        },
    )
}
