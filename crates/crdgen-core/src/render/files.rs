//! The files that `generate` writes.

use std::collections::BTreeMap;

use crdgen_engine::model::Crd;

use super::formats::{Crds, JsonSchemas, OpenApi, Reference, Samples};
use super::generator::{File, Generator, Job};
use super::helm::Helm;
use super::kustomize::Kustomize;
use super::path_pattern::PathPattern;
use super::roles::UserRoles;
use super::templates::Templates;
use super::{Error, each};
use crate::registry::{Format, Rendering};

fn generator(format: Format) -> &'static dyn Generator {
    match format {
        Format::Crd => &Crds,
        Format::OpenApi => &OpenApi,
        Format::JsonSchema => &JsonSchemas,
        Format::Markdown => &Reference,
        Format::Sample => &Samples,
        Format::Helm => &Helm,
        Format::Kustomize => &Kustomize,
        Format::Rbac => &UserRoles,
    }
}

fn paths(format: Format, settings: &Rendering) -> Vec<&str> {
    match settings.paths.get(&format) {
        _ if !settings.writes(format) => Vec::new(),
        Some(paths) => paths.iter().map(String::as_str).collect(),
        None => vec![generator(format).default_path()],
    }
}

/// Where `format` is written; nowhere if it is switched off.
pub(crate) fn patterns(format: Format, settings: &Rendering) -> Result<Vec<PathPattern>, Error> {
    let paths = paths(format, settings).into_iter();
    paths.map(|path| generator(format).pattern(path)).collect()
}

/// Renders every format that `settings` has switched on, sorted by path.
pub(crate) fn files(crds: &[Crd], settings: &Rendering) -> Result<Vec<File>, Error> {
    let job = Job {
        crds,
        settings,
        templates: Templates::new(settings.templates.as_deref())?,
    };
    let places = (Format::ALL.iter()).flat_map(|&format| {
        paths(format, settings)
            .into_iter()
            .map(move |path| (format, path))
    });
    let rendered = each(&Vec::from_iter(places), |&(format, path)| {
        generator(format).files(&job, path)
    })?;
    let mut files: Vec<_> = rendered.into_iter().flatten().collect();
    check_collisions(&files)?;
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

/// Some file systems take names that differ only in letter case to be the same.
fn check_collisions(files: &[File]) -> Result<(), Error> {
    let collision = |first: &File, second: &File| {
        let name = |file: &File| {
            if file.about.is_empty() {
                "all kinds".to_owned()
            } else {
                file.about.clone()
            }
        };
        Err(Error::SamePath {
            path: first.path.clone(),
            first: name(first),
            second: name(second),
        })
    };
    let mut taken = BTreeMap::new();
    for file in files {
        if let Some(first) = taken.insert(file.path.to_lowercase(), file) {
            return collision(first, file);
        }
    }
    for (path, file) in &taken {
        if let Some(first) = path
            .match_indices('/')
            .find_map(|(end, _)| taken.get(&path[..end]))
        {
            return collision(first, file);
        }
    }
    Ok(())
}
