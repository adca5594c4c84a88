//! The formats that `emit` prints, each as one text.

use crdgen_engine::manifest;
use crdgen_engine::model::Crd;
use serde::Serialize;
use serde_json::Value;

use super::api::{apis, groups, kinds};
use super::templates::Templates;
use super::{Error, each, json, jsonschema, openapi, reference, sample, yaml};
use crate::generate::registry::Rendering;

/// The syntax of an output document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Syntax {
    Yaml,
    Json,
}

impl Syntax {
    /// What stands between two documents.
    pub(crate) fn separator(self) -> &'static str {
        match self {
            Self::Yaml => "---\n",
            Self::Json => "",
        }
    }
}

/// Kubernetes objects, as `kubectl apply -f -` takes them: a YAML stream, or in JSON the object
/// itself if there is one, else a `List`.
pub(crate) fn objects<T: Serialize + Sync>(items: &[T], syntax: Syntax) -> Result<String, Error> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct List<'a, T> {
        api_version: &'a str,
        kind: &'a str,
        items: &'a [T],
    }

    match (syntax, items) {
        (Syntax::Yaml, _) => Ok(each(items, yaml)?.join("---\n")),
        (Syntax::Json, [only]) => json(only),
        (Syntax::Json, _) => json(&List {
            api_version: "v1",
            kind: "List",
            items,
        }),
    }
}

pub(crate) fn openapi(crds: &[Crd], syntax: Syntax) -> Result<String, Error> {
    documents(&apis(crds), openapi::document, syntax)
}

pub(crate) fn json_schemas(crds: &[Crd], syntax: Syntax) -> Result<String, Error> {
    documents(&kinds(crds), |&kind| jsonschema::document(kind), syntax)
}

pub(crate) fn reference(crds: &[Crd], settings: &Rendering) -> Result<String, Error> {
    let templates = Templates::new(settings.templates.as_deref())?;
    Ok(each(&groups(crds), |group| {
        reference::page(group, settings.targets, &templates)
    })?
    .join("\n"))
}

pub(crate) fn samples(crds: &[Crd], syntax: Syntax, settings: &Rendering) -> Result<String, Error> {
    let templates = Templates::new(settings.templates.as_deref())?;
    match syntax {
        Syntax::Yaml => Ok(each(&kinds(crds), |&kind| {
            sample::manifest(kind, settings.targets, &templates)
        })?
        .join("---\n")),
        Syntax::Json => objects(
            &each(&kinds(crds), |&kind| {
                Ok(sample::object(kind, settings.targets))
            })?,
            syntax,
        ),
    }
}

/// Writes the documents one after another, as `yq` and `jq` read them.
fn documents<T: Sync>(
    subjects: &[T],
    document: impl Fn(&T) -> Result<Value, Error> + Send + Sync,
    syntax: Syntax,
) -> Result<String, Error> {
    let write = match syntax {
        Syntax::Yaml => manifest::to_yaml,
        Syntax::Json => manifest::to_json,
    };
    Ok(each(subjects, |subject| Ok(write(&document(subject)?)))?.join(syntax.separator()))
}
