//! Where each format is written in the output folder.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crdgen_engine::model::Crd;

use super::Error;
use super::path_pattern::PathPattern;
use crate::generate::registry::{Format, Rendering};

fn default_path(format: Format) -> &'static str {
    match format {
        Format::Crd => "crds/{group}_{plural}.yaml",
        Format::OpenApi => "openapi/{group}_{version}.json",
        Format::JsonSchema => "schemas/{group}/{kind}_{version}.json",
        Format::Markdown => "docs/{group}.md",
        Format::Sample => "samples/{group}_{version}_{kind}.yaml",
        Format::Helm => "chart/",
        Format::Kustomize => "kustomization.yaml",
        Format::Rbac => "rbac/{group}.yaml",
        Format::Role => "rbac/role.yaml",
        Format::Webhooks => "webhook/manifests.yaml",
    }
}

/// The output paths of a format. A format that is switched off has none.
pub(super) fn paths(format: Format, settings: &Rendering) -> Vec<&str> {
    match settings.paths.get(&format) {
        _ if !settings.writes(format) => Vec::new(),
        Some(paths) => paths.iter().map(String::as_str).collect(),
        None => vec![default_path(format)],
    }
}

/// The paths that kinds have of their own, each once.
pub(super) fn kind_paths(format: Format, settings: &Rendering) -> BTreeSet<&str> {
    let own = settings
        .kind_paths
        .iter()
        .filter(|own| own.format == format);
    own.map(|own| own.path.as_str()).collect()
}

/// The paths of this CRD's own. If it has none, it is written to the format's [`paths`].
pub(super) fn paths_of<'s>(crd: &Crd, format: Format, settings: &'s Rendering) -> Vec<&'s str> {
    let own = (settings.kind_paths.iter()).filter(|own| own.format == format && own.is_of(crd));
    own.map(|own| own.path.as_str()).collect()
}

/// The CRDs that are written to a path of their own, or with `None`, those that have no such path.
pub(super) fn crds_at<'c>(
    path: Option<&str>,
    format: Format,
    settings: &Rendering,
    crds: &'c [Crd],
) -> Cow<'c, [Crd]> {
    let is_there = |crd: &&Crd| {
        let own = paths_of(crd, format, settings);
        path.map_or(own.is_empty(), |path| own.contains(&path))
    };
    if crds.iter().all(|crd| is_there(&crd)) {
        Cow::Borrowed(crds)
    } else {
        crds.iter().filter(is_there).cloned().collect()
    }
}

/// Every place where the format is written, for all kinds or for one.
pub(crate) fn patterns(format: Format, settings: &Rendering) -> Result<Vec<PathPattern>, Error> {
    let paths = paths(format, settings)
        .into_iter()
        .chain(kind_paths(format, settings));
    paths.map(|path| pattern(format, path)).collect()
}

/// If `path` names a folder, the files in it get the format's default names.
pub(super) fn pattern(format: Format, path: &str) -> Result<PathPattern, Error> {
    let default = default_path(format);
    let names = match format {
        _ if !path.ends_with('/') => "",
        Format::Helm if is_chart(path) => "templates/{group}_{plural}.yaml",
        Format::Helm => "{group}_{plural}.yaml",
        _ => default.split_once('/').map_or(default, |(_, names)| names),
    };
    PathPattern::new(&format!("{path}{names}"))
}

/// Whether `path` is a folder for a whole Helm chart. Any other path gets only the templates.
pub(super) fn is_chart(path: &str) -> bool {
    path.ends_with('/') && !is_in_templates(path)
}

pub(super) fn is_in_templates(path: &str) -> bool {
    path.split('/').any(|part| part == "templates")
}

/// The path of `to`, relative to the folder of the file `from`.
pub(super) fn relative(mut from: &str, mut to: &str) -> String {
    while let (Some((here, from_rest)), Some((there, to_rest))) =
        (from.split_once('/'), to.split_once('/'))
        && here == there
    {
        (from, to) = (from_rest, to_rest);
    }
    "../".repeat(from.matches('/').count()) + to
}
