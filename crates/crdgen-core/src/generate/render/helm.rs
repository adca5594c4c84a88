//! The CRDs as Helm templates: in a chart of their own, or in the operator's.

use crdgen_engine::model::Crd;
use serde_json::json;

use super::api::groups;
use super::header::Language;
use super::job::{File, Holds, Job, holding};
use super::layout::is_chart;
use super::no_value::Hidden;
use super::path_pattern::{PathPattern, Subject};
use super::release_namespace::StandIn;
use super::{Error, each, operator, yaml};
use crate::generate::registry::CA_FROM;

/// crdgen's own chart sets this from `crds.keep`.
pub(crate) const RESOURCE_POLICY: &str = "helm.sh/resource-policy";

pub(super) fn files(job: &Job, pattern: &PathPattern, path: &str) -> Result<Vec<File>, Error> {
    let texts = each(job.crds, |crd| {
        Ok((Subject::crd(crd), template(crd, is_chart(path), job)?))
    })?;
    let templates = job.text_files(pattern, Language::HelmTemplate, texts)?;
    let mut files = holding(Holds::CrdTemplates, templates);
    if !is_chart(path) {
        return Ok(files);
    }
    let context = json!({
        "name": job.settings.chart_name,
        "version": job.settings.chart_version,
        "groups": groups(job.listed_crds()).iter().map(|group| group.name).collect::<Vec<_>>(),
    });
    for name in ["Chart.yaml", "values.yaml"] {
        let template = format!("chart/{name}.j2");
        let texts = vec![(
            Subject::default(),
            job.templates.render(&template, &context)?,
        )];
        let pattern = PathPattern::new(&format!("{path}{name}"))?;
        files.extend(job.text_files(&pattern, Language::Yaml, texts)?);
    }
    for (objects, name) in [(job.roles, "role"), (job.webhooks, "webhooks")] {
        let pattern = PathPattern::new(&format!("{path}templates/{name}.yaml"))?;
        files.extend(operator::files(job, &pattern, objects)?);
    }
    Ok(files)
}

fn template(crd: &Crd, is_whole_chart: bool, job: &Job) -> Result<String, Error> {
    let stand_in = StandIn::absent_from(&serde_json::to_string(crd)?);
    let mut crd = match &job.settings.release_namespace {
        Some(namespace) => moved_webhook(crd, namespace, &stand_in),
        None => crd.clone(),
    };
    let condition = if is_whole_chart {
        Some(".Values.crds.enabled")
    } else {
        job.settings.chart_condition.as_deref()
    };
    if is_whole_chart {
        crd.metadata.annotations.remove(RESOURCE_POLICY);
    }
    let mut object = serde_json::to_value(&crd)?;
    let hidden = Hidden::take_from(&mut object);
    let manifest = yaml(&object)?;
    let map = |key: &str| {
        object["metadata"][key]
            .as_object()
            .cloned()
            .unwrap_or_default()
    };
    let context = json!({
        "name": crd.metadata.name,
        "labels": map("labels"),
        "annotations": map("annotations"),
        // A `spec:` at the start of a line can only be the top-level key.
        "spec": manifest.split_once("\nspec:\n").map(|(_, spec)| spec),
        "condition": condition,
        "keep_condition": is_whole_chart.then_some(".Values.crds.keep"),
    });
    let text = job.templates.render("chart/crd.yaml.j2", &context)?;
    Ok(hidden.restore(stand_in.into_actions(&text)))
}

/// Copies the CRD, and moves the Service and Certificate of its conversion webhook from the
/// namespace `from` to the namespace `to`.
fn moved_webhook(crd: &Crd, from: &str, to: &StandIn) -> Crd {
    let mut crd = crd.clone();
    let conversion = crd.conversion.as_mut();
    let webhook = conversion.and_then(|conversion| conversion.webhook.as_mut());
    let service = webhook.and_then(|webhook| webhook.client_config.as_mut()?.service.as_mut());
    if let Some(service) = service.filter(|service| service.namespace == from) {
        to.0.clone_into(&mut service.namespace);
    }
    if let Some(source) = crd.metadata.annotations.get_mut(CA_FROM) {
        to.move_certificate(source, from);
    }
    crd
}

/// Turns a Helm template back into manifests, as if every condition were true. An action inside a
/// line is replaced with `namespace`, since apart from labels no other value in a CRD is templated.
pub fn without_actions(template: &str, namespace: &str) -> String {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once("{{") {
        let Some((action, after)) = after.split_once("}}") else {
            break;
        };
        text += before;
        let line = text.rsplit('\n').next().unwrap_or_default();
        let starts_line = line.trim().is_empty();
        if action.trim() == r#""{{""# {
            text += "{{";
        } else if !starts_line && !action.starts_with('-') {
            text += namespace;
        }
        rest = after;
    }
    text + rest
}
