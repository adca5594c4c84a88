//! The files that `generate` writes.

use std::collections::BTreeMap;

use crdgen_engine::model::Crd;

use super::formats::{Crds, JsonSchemas, OpenApi, Reference, Samples};
use super::generator::{File, Generator, Holds, Job};
use super::helm::Helm;
use super::kustomize::Kustomize;
use super::operator::Operator;
use super::path_pattern::PathPattern;
use super::roles::UserRoles;
use super::templates::Templates;
use super::{Error, each};
use crate::generate::registry::{Bundle, Format, Rendering, Settings};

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
        Format::Role => &Operator::Roles,
        Format::Webhooks => &Operator::Webhooks,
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
pub(crate) fn files(bundle: &Bundle, settings: &Settings) -> Result<Vec<File>, Error> {
    let rendering = settings.rendering_of(None);
    let job = Job {
        crds: &bundle.crds,
        roles: &bundle.roles,
        webhooks: &bundle.webhooks,
        settings: &rendering,
        templates: &Templates::new(rendering.templates.as_deref())?,
    };
    // One reference serves all channels, since it says which gate a field needs.
    let mut files = render(job, |format, nth| match &bundle.with_every_gate {
        Some(crds)
            if format == Format::Markdown
                && !settings.rendering.is_for_each_channel(format, nth) =>
        {
            crds
        }
        _ => job.crds,
    })?;
    for (name, crds) in &bundle.other_channels {
        let settings = &settings.rendering_of(Some(name));
        files.extend(
            render(Job { settings, ..job }, |_, _| crds)?
                .into_iter()
                .map(as_other_channel),
        );
    }
    check_collisions(&files)?;
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

/// `crds` gives those for a format's nth path.
fn render<'j>(job: Job<'j>, crds: impl Fn(Format, usize) -> &'j [Crd]) -> Result<Vec<File>, Error> {
    let mut places = Vec::new();
    for &format in Format::ALL {
        let paths = paths(format, job.settings).into_iter().enumerate();
        places.extend(paths.map(|(nth, path)| (format, path, crds(format, nth))));
    }
    let rendered = each(&places, |&(format, path, crds)| {
        generator(format).files(&Job { crds, ..job }, path)
    })?;
    Ok(rendered.into_iter().flatten().collect())
}

/// The drift check compares one set of CRDs by meaning: the default channel's.
fn as_other_channel(file: File) -> File {
    let holds = match file.holds {
        Holds::CrdTemplates | Holds::OtherTemplates => Holds::OtherTemplates,
        Holds::Crds | Holds::Other => Holds::Other,
    };
    File { holds, ..file }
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
