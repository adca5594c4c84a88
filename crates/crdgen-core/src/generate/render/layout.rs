//! Where each format is written in the output folder.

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

pub(crate) fn patterns(format: Format, settings: &Rendering) -> Result<Vec<PathPattern>, Error> {
    let paths = paths(format, settings).into_iter();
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
