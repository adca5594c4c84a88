//! CRDs as files and as text: manifests, OpenAPI, JSON Schema, and whatever `templates/` holds.

mod bundle;
mod error;
mod escape;
mod files;
mod templates;

use std::collections::BTreeMap;

use serde::Serialize;

pub(crate) use error::Error;
pub(crate) use files::files;

use crate::manifest;
use crate::model::Crd;

/// How a document is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Syntax {
    Yaml,
    Json,
}

/// The kinds of one API group, sorted by kind.
struct Group<'c> {
    name: &'c str,
    crds: Vec<&'c Crd>,
}

fn groups(crds: &[Crd]) -> Vec<Group<'_>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for crd in crds {
        groups.entry(crd.group.as_str()).or_default().push(crd);
    }
    let group = |(name, mut crds): (_, Vec<_>)| {
        crds.sort_by_key(|&crd: &&Crd| &crd.names.kind);
        Group { name, crds }
    };
    groups.into_iter().map(group).collect()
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
        (Syntax::Yaml, _) => Ok(files::each(items, yaml)?.join("---\n")),
        (Syntax::Json, [only]) => json(only),
        (Syntax::Json, _) => json(&List {
            api_version: "v1",
            kind: "List",
            items,
        }),
    }
}

fn yaml(value: &impl Serialize) -> Result<String, Error> {
    Ok(manifest::to_yaml(&serde_json::to_value(value)?))
}

fn json(value: &impl Serialize) -> Result<String, Error> {
    Ok(manifest::to_json(&serde_json::to_value(value)?))
}
