//! The formats that have one document for each CRD, kind, API version or group.

use crdgen_engine::model::Crd;
use serde_json::{Value, json};

use super::api::{Kind, apis, groups, kinds};
use super::header::Language;
use super::job::{File, Holds, Job, holding};
use super::path_pattern::{PathPattern, Subject};
use super::{Error, each, jsonschema, layout, openapi, reference, sample};
use crate::generate::registry::Format;

fn subject(kind: Kind<'_>) -> Subject<'_> {
    Subject {
        version: Some(&kind.version.name),
        ..Subject::crd(kind.crd)
    }
}

pub(super) fn crds(job: &Job, pattern: &PathPattern) -> Result<Vec<File>, Error> {
    let crds = Vec::from_iter(job.crds.iter().map(|crd| (Subject::crd(crd), crd)));
    Ok(holding(Holds::Crds, job.object_files(pattern, &crds)?))
}

pub(super) fn openapi(job: &Job, pattern: &PathPattern) -> Result<Vec<File>, Error> {
    let documents = each(&apis(job.crds), |api| {
        let subject = Subject {
            version: Some(api.version),
            ..Subject::group(api.group)
        };
        Ok((subject, openapi::document(api)?))
    })?;
    job.data_files(pattern, &documents)
}

pub(super) fn json_schemas(job: &Job, pattern: &PathPattern) -> Result<Vec<File>, Error> {
    let documents = each(&kinds(job.crds), |&kind| {
        Ok((subject(kind), jsonschema::document(kind)?))
    })?;
    job.data_files(pattern, &documents)
}

pub(super) fn reference(job: &Job, pattern: &PathPattern) -> Result<Vec<File>, Error> {
    let pages = each(&groups(job.crds), |group| {
        let page = reference::page(group, job.settings.targets, job.templates)?;
        Ok((Subject::group(group.name), page))
    })?;
    job.text_files(pattern, Language::Markdown, pages)
}

pub(super) fn samples(job: &Job, pattern: &PathPattern) -> Result<Vec<File>, Error> {
    let (kinds, targets) = (kinds(job.crds), job.settings.targets);
    if pattern.has_extension("json") {
        let objects = each(&kinds, |&kind| {
            Ok((subject(kind), sample::object(kind, targets)))
        })?;
        return job.object_files(pattern, &objects);
    }
    let texts = each(&kinds, |&kind| {
        Ok((
            subject(kind),
            sample::manifest(kind, targets, job.templates)?,
        ))
    })?;
    let mut files = job.text_files(pattern, Language::Sample, texts)?;
    // The line for editors names one schema, so a file that has several kinds gets none.
    if files.len() == kinds.len()
        && let Some(path) = layout::paths(Format::JsonSchema, job.settings).first()
    {
        let schemas = layout::pattern(Format::JsonSchema, path)?;
        for (file, &kind) in files.iter_mut().zip(&kinds) {
            let schema = layout::relative(&file.path, &schemas.fill(subject(kind))?);
            let line = format!(
                "# yaml-language-server: $schema={}\n",
                schema.replace(' ', "%20")
            );
            file.content.insert_str(0, &line);
        }
    }
    Ok(files)
}

/// The ClusterRoles that open a group's kinds to users.
pub(super) fn user_roles(job: &Job, pattern: &PathPattern) -> Result<Vec<File>, Error> {
    let texts = each(&groups(job.crds), |group| {
        let kinds: Vec<_> = group.crds.iter().map(|crd| resource(crd)).collect();
        let context = json!({"group": group.name, "kinds": kinds});
        let text = job.templates.render("rbac.yaml.j2", &context)?;
        Ok((Subject::group(group.name), text))
    })?;
    job.text_files(pattern, Language::Yaml, texts)
}

fn resource(crd: &Crd) -> Value {
    let subresources = || crd.versions.iter().map(|version| &version.subresources);
    json!({
        "kind": crd.names.kind,
        "plural": crd.names.plural,
        "scope": crd.scope,
        "status": subresources().any(|subresources| subresources.status),
        "scale": subresources().any(|subresources| subresources.scale.is_some()),
    })
}
