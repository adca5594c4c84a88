//! A kustomization that lists the CRDs and the roles.

use std::collections::BTreeSet;

use serde_json::json;

use super::Error;
use super::files::patterns;
use super::generator::{File, Generator, Job};
use super::header::Language;
use super::path_pattern::Subject;
use crate::registry::Format;

pub(super) struct Kustomize;

impl Generator for Kustomize {
    fn default_path(&self) -> &'static str {
        "kustomization.yaml"
    }

    fn files(&self, job: &Job, path: &str) -> Result<Vec<File>, Error> {
        let pattern = self.pattern(path)?;
        let own = pattern.fill(Subject::default())?;
        let mut resources = BTreeSet::new();
        for format in [Format::Crd, Format::Rbac] {
            // Of several copies the nearest, since Kustomize loads no file above its own folder.
            let copies = patterns(format, job.settings)?.into_iter();
            let nearest = copies.min_by_key(|copy| {
                relative(&own, &format!("{}/", copy.fixed_part()))
                    .matches("../")
                    .count()
            });
            for (copy, crd) in nearest
                .iter()
                .flat_map(|copy| job.crds.iter().map(move |crd| (copy, crd)))
            {
                resources.insert(relative(&own, &copy.fill(Subject::crd(crd))?));
            }
        }
        let text = job
            .templates
            .render("kustomization.yaml.j2", &json!({"resources": resources}))?;
        job.text_files(&pattern, Language::Yaml, vec![(Subject::default(), text)])
    }
}

/// The way to `to` from the folder of the file `from`.
fn relative(mut from: &str, mut to: &str) -> String {
    while let (Some((here, from_rest)), Some((there, to_rest))) =
        (from.split_once('/'), to.split_once('/'))
        && here == there
    {
        (from, to) = (from_rest, to_rest);
    }
    "../".repeat(from.matches('/').count()) + to
}
