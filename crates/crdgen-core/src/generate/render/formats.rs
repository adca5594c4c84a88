//! The generators of the formats that `emit` prints too.

use super::api::{Kind, apis, groups, kinds};
use super::generator::{File, Generator, Holds, Job, holding};
use super::header::Language;
use super::path_pattern::Subject;
use super::{Error, each, jsonschema, openapi, reference, sample};

fn subject(kind: Kind<'_>) -> Subject<'_> {
    Subject {
        version: Some(&kind.version.name),
        ..Subject::crd(kind.crd)
    }
}

pub(super) struct Crds;

impl Generator for Crds {
    fn default_path(&self) -> &'static str {
        "crds/{group}_{plural}.yaml"
    }

    fn files(&self, job: &Job, path: &str) -> Result<Vec<File>, Error> {
        let crds = Vec::from_iter(job.crds.iter().map(|crd| (Subject::crd(crd), crd)));
        Ok(holding(
            Holds::Crds,
            job.object_files(&self.pattern(path)?, &crds)?,
        ))
    }
}

pub(super) struct OpenApi;

impl Generator for OpenApi {
    fn default_path(&self) -> &'static str {
        "openapi/{group}_{version}.json"
    }

    fn files(&self, job: &Job, path: &str) -> Result<Vec<File>, Error> {
        let documents = each(&apis(job.crds), |api| {
            let subject = Subject {
                version: Some(api.version),
                ..Subject::group(api.group)
            };
            Ok((subject, openapi::document(api)?))
        })?;
        job.data_files(&self.pattern(path)?, &documents)
    }
}

pub(super) struct JsonSchemas;

impl Generator for JsonSchemas {
    fn default_path(&self) -> &'static str {
        "schemas/{group}/{kind}_{version}.json"
    }

    fn files(&self, job: &Job, path: &str) -> Result<Vec<File>, Error> {
        let documents = each(&kinds(job.crds), |&kind| {
            Ok((subject(kind), jsonschema::document(kind)?))
        })?;
        job.data_files(&self.pattern(path)?, &documents)
    }
}

pub(super) struct Reference;

impl Generator for Reference {
    fn default_path(&self) -> &'static str {
        "docs/{group}.md"
    }

    fn files(&self, job: &Job, path: &str) -> Result<Vec<File>, Error> {
        let pages = each(&groups(job.crds), |group| {
            Ok((
                Subject::group(group.name),
                reference::page(group, job.templates)?,
            ))
        })?;
        job.text_files(&self.pattern(path)?, Language::Markdown, pages)
    }
}

pub(super) struct Samples;

impl Generator for Samples {
    fn default_path(&self) -> &'static str {
        "samples/{group}_{version}_{kind}.yaml"
    }

    fn files(&self, job: &Job, path: &str) -> Result<Vec<File>, Error> {
        let (pattern, kinds) = (self.pattern(path)?, kinds(job.crds));
        if pattern.has_extension("json") {
            let objects = each(&kinds, |&kind| Ok((subject(kind), sample::object(kind))))?;
            return job.object_files(&pattern, &objects);
        }
        let texts = each(&kinds, |&kind| {
            Ok((subject(kind), sample::manifest(kind, job.templates)?))
        })?;
        job.text_files(&pattern, Language::Sample, texts)
    }
}
