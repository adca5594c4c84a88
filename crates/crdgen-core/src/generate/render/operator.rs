//! The operator's own roles and admission webhooks.

use serde_json::Value;

use super::header::Language;
use super::job::{File, Holds, Job, holding};
use super::layout::is_in_templates;
use super::path_pattern::{PathPattern, Subject};
use super::release_namespace::StandIn;
use super::{Error, escape, yaml};

pub(super) fn files(
    job: &Job,
    pattern: &PathPattern,
    objects: &[Value],
) -> Result<Vec<File>, Error> {
    if objects.is_empty() {
        return Ok(Vec::new());
    }
    let objects = objects.iter();
    if !is_in_templates(pattern.as_str()) {
        let objects = Vec::from_iter(objects.map(|object| (Subject::default(), object)));
        return job.object_files(pattern, &objects);
    }
    let texts = objects.map(|object| Ok((Subject::default(), template(object, job)?)));
    let texts = texts.collect::<Result<_, Error>>()?;
    let files = job.text_files(pattern, Language::HelmTemplate, texts)?;
    Ok(holding(Holds::OtherTemplates, files))
}

fn template(object: &Value, job: &Job) -> Result<String, Error> {
    let (stand_in, mut object) = (StandIn::absent_from(&yaml(object)?), object.clone());
    if let Some(namespace) = &job.settings.release_namespace {
        stand_in.replace_in(&mut object, namespace);
    }
    Ok(stand_in.into_actions(&escape::helm(&yaml(&object)?)))
}
