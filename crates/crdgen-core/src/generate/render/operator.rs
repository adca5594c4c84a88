//! The operator's own roles and admission webhooks.

use serde_json::Value;

use super::generator::{File, Generator, Holds, Job, holding};
use super::header::Language;
use super::path_pattern::Subject;
use super::release_namespace::StandIn;
use super::{Error, escape, helm, yaml};

#[derive(Clone, Copy)]
pub(super) enum Operator {
    Roles,
    Webhooks,
}

impl Operator {
    pub(super) fn objects<'j>(self, job: &Job<'j>) -> &'j [Value] {
        match self {
            Self::Roles => job.roles,
            Self::Webhooks => job.webhooks,
        }
    }
}

impl Generator for Operator {
    fn default_path(&self) -> &'static str {
        match self {
            Self::Roles => "rbac/role.yaml",
            Self::Webhooks => "webhook/manifests.yaml",
        }
    }

    fn files(&self, job: &Job, path: &str) -> Result<Vec<File>, Error> {
        let (pattern, objects) = (self.pattern(path)?, self.objects(job).iter());
        if self.objects(job).is_empty() {
            return Ok(Vec::new());
        }
        if !helm::is_in_templates(path) {
            let objects = Vec::from_iter(objects.map(|object| (Subject::default(), object)));
            return job.object_files(&pattern, &objects);
        }
        let texts = objects.map(|object| Ok((Subject::default(), template(object, job)?)));
        let texts = texts.collect::<Result<_, Error>>()?;
        Ok(holding(
            Holds::OtherTemplates,
            job.text_files(&pattern, Language::HelmTemplate, texts)?,
        ))
    }
}

fn template(object: &Value, job: &Job) -> Result<String, Error> {
    let (stand_in, mut object) = (StandIn::absent_from(&yaml(object)?), object.clone());
    if let Some(namespace) = &job.settings.release_namespace {
        stand_in.replace_in(&mut object, namespace);
    }
    Ok(stand_in.into_actions(&escape::helm(&yaml(&object)?)))
}
