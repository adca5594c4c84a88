//! The files that `generate` writes.

use std::collections::{BTreeMap, BTreeSet};

use crdgen_engine::model::Crd;

use super::job::{File, Holds, Job};
use super::templates::Templates;
use super::{Error, each, formats, helm, kustomize, layout, operator};
use crate::generate::registry::{Bundle, Format, Settings};

fn render_path(format: Format, job: &Job, path: &str) -> Result<Vec<File>, Error> {
    let pattern = &layout::pattern(format, path)?;
    match format {
        Format::Crd => formats::crds(job, pattern),
        Format::OpenApi => formats::openapi(job, pattern),
        Format::JsonSchema => formats::json_schemas(job, pattern),
        Format::Markdown => formats::reference(job, pattern),
        Format::Sample => formats::samples(job, pattern),
        Format::Helm => helm::files(job, pattern, path),
        Format::Kustomize => kustomize::files(job, pattern),
        Format::Rbac => formats::user_roles(job, pattern),
        Format::Role => operator::files(job, pattern, job.roles),
        Format::Webhooks => operator::files(job, pattern, job.webhooks),
    }
}

/// Renders every format that `settings` has switched on, sorted by path.
pub(crate) fn files(bundle: &Bundle, settings: &Settings) -> Result<Vec<File>, Error> {
    check_kind_paths(bundle, settings)?;
    let rendering = settings.rendering_of(None);
    let job = Job {
        crds: &bundle.crds,
        whole_input: None,
        roles: &bundle.roles,
        webhooks: &bundle.webhooks,
        settings: &rendering,
        templates: &Templates::new(rendering.templates.as_deref())?,
    };
    // The reference is shared by all channels, since it says which gate each field needs.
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
        let of_channel = render(Job { settings, ..job }, |_, _| crds)?;
        files.extend(of_channel.into_iter().map(as_other_channel));
    }
    joined(vec![files])
}

/// Renders some of the CRDs from manifests. A file that lists all the CRDs, such as the kustomization,
/// comes from `whole_input` and is the same in every batch.
pub(crate) fn files_of_batch(
    crds: &[Crd],
    whole_input: &[Crd],
    settings: &Settings,
) -> Result<Vec<File>, Error> {
    let rendering = settings.rendering_of(None);
    let job = Job {
        crds,
        whole_input: Some(whole_input),
        roles: &[],
        webhooks: &[],
        settings: &rendering,
        templates: &Templates::new(rendering.templates.as_deref())?,
    };
    let mut files = render(job, |_, _| crds)?;
    for file in &mut files {
        file.content.shrink_to_fit();
    }
    Ok(files)
}

/// Joins the files of the batches, and sorts them by path.
pub(crate) fn joined(batches: Vec<Vec<File>>) -> Result<Vec<File>, Error> {
    let (mut files, mut in_every_batch) = (Vec::new(), BTreeSet::new());
    for (nth, mut batch) in batches.into_iter().enumerate() {
        if nth == 0 {
            let about_all = batch.iter().filter(|file| file.about.is_empty());
            in_every_batch.extend(about_all.map(|file| file.path.clone()));
        } else {
            batch.retain(|file| !in_every_batch.contains(&file.path));
        }
        files.extend(batch);
    }
    check_collisions(&files)?;
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

fn check_kind_paths(bundle: &Bundle, settings: &Settings) -> Result<(), Error> {
    let other_channels = bundle.other_channels.iter().flat_map(|(_, crds)| crds);
    let crds = bundle.crds.iter().chain(other_channels);
    for own in &settings.rendering.kind_paths {
        let problem = if !matches!(own.format, Format::Crd | Format::Helm) {
            "`path_for` takes only `Format::Crd` and `Format::Helm`".to_owned()
        } else if !crds.clone().any(|crd| own.is_of(crd)) {
            format!(
                "no registered kind is named `{}`: correct or remove its `path_for`",
                own.kind
            )
        } else {
            continue;
        };
        let pattern = own.path.clone();
        return Err(Error::Pattern { pattern, problem });
    }
    Ok(())
}

/// Renders each format to each of its paths. `crds` chooses the CRDs for the nth path of a format.
fn render<'j>(job: Job<'j>, crds: impl Fn(Format, usize) -> &'j [Crd]) -> Result<Vec<File>, Error> {
    let mut places = Vec::new();
    for &format in Format::ALL {
        let paths = layout::paths(format, job.settings).into_iter().enumerate();
        let at = |path, crds| layout::crds_at(path, format, job.settings, crds);
        places.extend(paths.map(|(nth, path)| (format, path, at(None, crds(format, nth)))));
        let own = layout::kind_paths(format, job.settings).into_iter();
        places.extend(own.map(|path| (format, path, at(Some(path), crds(format, 0)))));
    }
    // A path that all its kinds have left would give an empty `List`.
    places.retain(|(format, _, crds)| *format != Format::Crd || !crds.is_empty());
    let rendered = each(&places, |(format, path, crds)| {
        render_path(*format, &Job { crds, ..job }, path)
    })?;
    Ok(rendered.into_iter().flatten().collect())
}

/// The drift check compares only the default channel's CRDs by meaning, so the files of another
/// channel are not marked as holding CRDs.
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
        let name = |file: &File| match file.about.as_str() {
            "" => "all kinds".to_owned(),
            about => about.to_owned(),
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
        let mut folder_ends = path.match_indices('/');
        if let Some(first) = folder_ends.find_map(|(end, _)| taken.get(&path[..end])) {
            return collision(first, file);
        }
    }
    Ok(())
}
