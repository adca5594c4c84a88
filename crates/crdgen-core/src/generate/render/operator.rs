//! The operator's own roles and admission webhooks.

use serde_json::Value;

use super::header::Language;
use super::job::{File, Holds, Job, holding};
use super::layout::is_in_templates;
use super::no_value::Hidden;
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
    let texts = if pattern.has_extension("tpl") {
        vec![(
            Subject::default(),
            named_templates(pattern, objects.as_slice())?,
        )]
    } else {
        let texts = objects.map(|object| Ok((Subject::default(), template(object, job)?)));
        texts.collect::<Result<_, Error>>()?
    };
    let files = job.text_files(pattern, Language::HelmTemplate, texts)?;
    Ok(holding(Holds::OtherTemplates, files))
}

fn template(object: &Value, job: &Job) -> Result<String, Error> {
    let (stand_in, mut object) = (StandIn::absent_from(&yaml(object)?), object.clone());
    if let Some(namespace) = &job.settings.release_namespace {
        stand_in.replace_in(&mut object, namespace);
    }
    stand_in.rename_if_shared(&mut object);
    Ok(stand_in.into_actions(&as_template(object)?))
}

/// The rules of each ClusterRole and Role alone, for a chart that writes those objects itself.
fn named_templates(pattern: &PathPattern, objects: &[Value]) -> Result<String, Error> {
    let mut definitions = Vec::new();
    for role in objects.iter().filter(|object| object["rules"].is_array()) {
        let name = role["metadata"]["name"].as_str().unwrap_or_default();
        let part = if role["kind"] == "ClusterRole" {
            "clusterRules"
        } else {
            "rules"
        };
        let name = Value::from(format!("{name}.{part}"));
        let rules = as_template(role["rules"].clone())?;
        definitions.push(format!(
            "{{{{- define {name} -}}}}\n{rules}{{{{- end }}}}\n"
        ));
    }
    if definitions.is_empty() {
        return Err(pattern.error(
            "only `Format::Role` can be written as named templates: choose another extension",
        ));
    }
    Ok(definitions.join("\n"))
}

/// A Helm template that renders as this value.
fn as_template(mut value: Value) -> Result<String, Error> {
    let hidden = Hidden::take_from(&mut value);
    Ok(hidden.restore(escape::helm(&yaml(&value)?)))
}
