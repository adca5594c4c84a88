//! A kustomization that lists the CRDs, the roles and the webhooks.

use std::collections::BTreeSet;

use serde_json::json;

use super::Error;
use super::header::Language;
use super::job::{File, Job};
use super::layout::{self, is_in_templates, relative};
use super::overlay::Overlay;
use super::path_pattern::{PathPattern, Subject};
use crate::generate::registry::Format;

pub(super) fn files(job: &Job, pattern: &PathPattern) -> Result<Vec<File>, Error> {
    let own = pattern.fill(Subject::default())?;
    let mut resources = BTreeSet::new();
    let crds = Vec::from_iter(job.listed_crds().iter().map(Subject::crd));
    let one_if_any = |objects: &[_]| Vec::from_iter(objects.first().map(|_| Subject::default()));
    for (format, subjects) in [
        (Format::Crd, crds.clone()),
        (Format::Rbac, crds),
        (Format::Role, one_if_any(job.roles)),
        (Format::Webhooks, one_if_any(job.webhooks)),
    ] {
        for subject in subjects {
            let mut paths = subject
                .crd
                .map_or_else(Vec::new, |crd| layout::paths_of(crd, format, job.settings));
            if paths.is_empty() {
                paths = layout::paths(format, job.settings);
            }
            let can_be_template = matches!(format, Format::Role | Format::Webhooks);
            paths.retain(|path| !(can_be_template && is_in_templates(path)));
            let mut copies = Vec::new();
            for path in paths {
                copies.push(relative(
                    &own,
                    &layout::pattern(format, path)?.fill(subject)?,
                ));
            }
            // If there are several copies, the nearest is listed, because Kustomize loads no file
            // above its own folder.
            resources.extend(
                copies
                    .into_iter()
                    .min_by_key(|copy| copy.matches("../").count()),
            );
        }
    }
    let overlay = Overlay::of(job)?;
    resources.extend(overlay.as_ref().map(|_| Overlay::NAMESPACE_FILE.to_owned()));
    let context = json!({"resources": resources});
    let text = job.templates.render("kustomization.yaml.j2", &context)?;
    let mut files = job.text_files(pattern, Language::Yaml, vec![(Subject::default(), text)])?;
    if let Some(overlay) = overlay {
        let folder = &own[..own.rfind('/').map_or(0, |slash| slash + 1)];
        files.extend(overlay.files(job, folder)?);
    }
    Ok(files)
}
