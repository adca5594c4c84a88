//! The CRDs as Helm templates: in a chart of their own, or in the operator's.

use crdgen_engine::model::Crd;
use serde_json::json;

use super::api::groups;
use super::generator::{File, Generator, Holds, Job, holding};
use super::header::Language;
use super::operator::Operator;
use super::path_pattern::{PathPattern, Subject};
use super::release_namespace::StandIn;
use super::{Error, each, yaml};
use crate::generate::registry::CA_FROM;

/// crdgen's own chart sets this from `crds.keep`.
pub(crate) const RESOURCE_POLICY: &str = "helm.sh/resource-policy";

pub(super) struct Helm;

impl Generator for Helm {
    fn default_path(&self) -> &'static str {
        "chart/"
    }

    fn pattern(&self, path: &str) -> Result<PathPattern, Error> {
        let folder = if is_chart(path) { "templates/" } else { "" };
        if path.ends_with('/') {
            PathPattern::new(&format!("{path}{folder}{{group}}_{{plural}}.yaml"))
        } else {
            PathPattern::new(path)
        }
    }

    fn files(&self, job: &Job, path: &str) -> Result<Vec<File>, Error> {
        let (pattern, is_whole_chart) = (self.pattern(path)?, is_chart(path));
        let texts = each(job.crds, |crd| {
            Ok((Subject::crd(crd), template(crd, is_whole_chart, job)?))
        })?;
        let mut files = holding(
            Holds::CrdTemplates,
            job.text_files(&pattern, Language::HelmTemplate, texts)?,
        );
        let context = json!({
            "name": job.settings.chart_name,
            "version": job.settings.chart_version,
            "groups": groups(job.crds).iter().map(|group| group.name).collect::<Vec<_>>(),
        });
        for name in ["Chart.yaml", "values.yaml"]
            .iter()
            .filter(|_| is_whole_chart)
        {
            let text = job
                .templates
                .render(&format!("chart/{name}.j2"), &context)?;
            let pattern = PathPattern::new(&format!("{path}{name}"))?;
            files.extend(job.text_files(
                &pattern,
                Language::Yaml,
                vec![(Subject::default(), text)],
            )?);
        }
        let own = [(Operator::Roles, "role"), (Operator::Webhooks, "webhooks")];
        for (generator, name) in own.iter().filter(|_| is_whole_chart) {
            files.extend(generator.files(job, &format!("{path}templates/{name}.yaml"))?);
        }
        Ok(files)
    }
}

/// Whether `path` is a folder for a whole chart. Any other path gets the templates alone.
fn is_chart(path: &str) -> bool {
    path.ends_with('/') && !is_in_templates(path)
}

pub(super) fn is_in_templates(path: &str) -> bool {
    path.split('/').any(|part| part == "templates")
}

fn template(crd: &Crd, is_whole_chart: bool, job: &Job) -> Result<String, Error> {
    let mut manifest = yaml(crd)?;
    let mut metadata = crd.metadata.clone();
    let stand_in = StandIn::absent_from(&manifest);
    if let Some(namespace) = &job.settings.release_namespace {
        let moved = moved_webhook(crd, namespace, &stand_in);
        (manifest, metadata) = (yaml(&moved)?, moved.metadata);
    }
    let condition = if is_whole_chart {
        Some(".Values.crds.enabled")
    } else {
        job.settings.chart_condition.as_deref()
    };
    if is_whole_chart {
        metadata.annotations.remove(RESOURCE_POLICY);
    }
    let context = json!({
        "name": metadata.name,
        "labels": metadata.labels,
        "annotations": metadata.annotations,
        // Whatever stands before it is indented or a key of its own.
        "spec": manifest.split_once("\nspec:\n").map(|(_, spec)| spec),
        "condition": condition,
        "keep_condition": is_whole_chart.then_some(".Values.crds.keep"),
    });
    let text = job.templates.render("chart/crd.yaml.j2", &context)?;
    Ok(stand_in.into_actions(&text))
}

/// The CRD with its webhook's Service and Certificate in the namespace `to`, if they are in `from`.
fn moved_webhook(crd: &Crd, from: &str, to: &StandIn) -> Crd {
    let mut crd = crd.clone();
    let webhook = crd
        .conversion
        .as_mut()
        .and_then(|conversion| conversion.webhook.as_mut());
    let service = webhook.and_then(|webhook| webhook.client_config.as_mut()?.service.as_mut());
    if let Some(service) = service.filter(|service| service.namespace == from) {
        to.0.clone_into(&mut service.namespace);
    }
    if let Some(source) = crd.metadata.annotations.get_mut(CA_FROM) {
        to.move_certificate(source, from);
    }
    crd
}

/// The manifests in a template, with every condition taken to hold. An action inside a line is
/// taken to give `namespace`, which is what one gives in a CRD but for its labels.
pub(crate) fn without_actions(template: &str, namespace: &str) -> String {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once("{{") {
        let Some((action, after)) = after.split_once("}}") else {
            break;
        };
        text += before;
        let starts_line = text
            .rsplit('\n')
            .next()
            .is_some_and(|line| line.trim().is_empty());
        if action.trim() == r#""{{""# {
            text += "{{";
        } else if !starts_line && !action.starts_with('-') {
            text += namespace;
        }
        rest = after;
    }
    text + rest
}
