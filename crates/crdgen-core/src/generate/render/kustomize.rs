//! A kustomization that lists the CRDs, the roles and the webhooks.

use std::collections::BTreeSet;

use serde_json::json;

use super::Error;
use super::header::Language;
use super::job::{File, Job};
use super::layout::{is_in_templates, patterns};
use super::path_pattern::{PathPattern, Subject};
use crate::generate::registry::Format;

pub(super) fn files(job: &Job, pattern: &PathPattern) -> Result<Vec<File>, Error> {
    let own = pattern.fill(Subject::default())?;
    let mut resources = BTreeSet::new();
    let crds = Vec::from_iter(job.crds.iter().map(Subject::crd));
    let one_if_any = |objects: &[_]| Vec::from_iter(objects.first().map(|_| Subject::default()));
    for (format, subjects) in [
        (Format::Crd, crds.clone()),
        (Format::Rbac, crds),
        (Format::Role, one_if_any(job.roles)),
        (Format::Webhooks, one_if_any(job.webhooks)),
    ] {
        let mut copies = patterns(format, job.settings)?;
        let can_be_template = matches!(format, Format::Role | Format::Webhooks);
        copies.retain(|copy| !(can_be_template && is_in_templates(copy.fixed_part())));
        // If a format has several paths, the nearest is listed, because Kustomize loads no file
        // above its own folder.
        let distance = |copy: &&PathPattern| {
            relative(&own, &format!("{}/", copy.fixed_part()))
                .matches("../")
                .count()
        };
        if let Some(nearest) = copies.iter().min_by_key(distance) {
            for subject in subjects {
                resources.insert(relative(&own, &nearest.fill(subject)?));
            }
        }
    }
    let context = json!({"resources": resources});
    let text = job.templates.render("kustomization.yaml.j2", &context)?;
    job.text_files(pattern, Language::Yaml, vec![(Subject::default(), text)])
}

/// The path of `to`, relative to the folder of the file `from`.
fn relative(mut from: &str, mut to: &str) -> String {
    while let (Some((here, from_rest)), Some((there, to_rest))) =
        (from.split_once('/'), to.split_once('/'))
        && here == there
    {
        (from, to) = (from_rest, to_rest);
    }
    "../".repeat(from.matches('/').count()) + to
}
