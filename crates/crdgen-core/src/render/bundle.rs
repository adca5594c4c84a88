//! What installs the CRDs and opens them to users: a Helm chart, a kustomization, and roles.

use crdgen_engine::model::Crd;
use serde_json::{Value, json};

use super::api::groups;
use super::files::{File, crd_path, crd_stem, each, stem};
use super::templates::Templates;
use super::{Error, yaml};
use crate::registry::{Format, Rendering};

pub(super) const CHART_TEMPLATES: &str = "chart/templates/";
/// The chart sets this from `crds.keep`.
const RESOURCE_POLICY: &str = "helm.sh/resource-policy";

pub(super) fn chart(
    crds: &[Crd],
    settings: &Rendering,
    templates: &Templates,
) -> Result<Vec<File>, Error> {
    let mut files = each(crds, |crd| {
        let manifest = yaml(crd)?;
        let mut metadata = crd.metadata.clone();
        metadata.annotations.remove(RESOURCE_POLICY);
        let context = json!({
            "name": metadata.name,
            "labels": metadata.labels,
            "annotations": metadata.annotations,
            // Whatever stands before it is indented or a key of its own.
            "spec": manifest.split_once("\nspec:\n").map(|(_, spec)| spec),
        });
        let path = format!("{CHART_TEMPLATES}{}.yaml", crd_stem(crd)?);
        Ok((path, templates.render("chart/crd.yaml.j2", &context)?))
    })?;
    let context = json!({
        "name": settings.chart_name,
        "version": settings.chart_version,
        "groups": groups(crds).iter().map(|group| group.name).collect::<Vec<_>>(),
    });
    for path in ["chart/Chart.yaml", "chart/values.yaml"] {
        let content = templates.render(&format!("{path}.j2"), &context)?;
        files.push((path.to_owned(), content));
    }
    Ok(files)
}

pub(super) fn kustomization(
    crds: &[Crd],
    settings: &Rendering,
    templates: &Templates,
) -> Result<File, Error> {
    let mut resources = crds.iter().map(crd_path).collect::<Result<Vec<_>, _>>()?;
    if settings.formats.contains(&Format::Rbac) {
        for group in groups(crds) {
            resources.push(roles_path(group.name)?);
        }
    }
    resources.sort();
    let content = templates.render("kustomization.yaml.j2", &json!({"resources": resources}))?;
    Ok(("kustomization.yaml".to_owned(), content))
}

pub(super) fn roles(crds: &[Crd], templates: &Templates) -> Result<Vec<File>, Error> {
    each(&groups(crds), |group| {
        let kinds: Vec<_> = group.crds.iter().map(|crd| resource(crd)).collect();
        let context = json!({"group": group.name, "kinds": kinds});
        let content = templates.render("rbac.yaml.j2", &context)?;
        Ok((roles_path(group.name)?, content))
    })
}

fn roles_path(group: &str) -> Result<String, Error> {
    Ok(format!("rbac/{}.yaml", stem(&[group])?))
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
