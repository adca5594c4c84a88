//! The ClusterRoles that open a group's kinds to users.

use crdgen_engine::model::Crd;
use serde_json::{Value, json};

use super::api::groups;
use super::generator::{File, Generator, Job};
use super::header::Language;
use super::path_pattern::Subject;
use super::{Error, each};

pub(super) struct UserRoles;

impl Generator for UserRoles {
    fn default_path(&self) -> &'static str {
        "rbac/{group}.yaml"
    }

    fn files(&self, job: &Job, path: &str) -> Result<Vec<File>, Error> {
        let texts = each(&groups(job.crds), |group| {
            let kinds: Vec<_> = group.crds.iter().map(|crd| resource(crd)).collect();
            let context = json!({"group": group.name, "kinds": kinds});
            Ok((
                Subject::group(group.name),
                job.templates.render("rbac.yaml.j2", &context)?,
            ))
        })?;
        job.text_files(&self.pattern(path)?, Language::Yaml, texts)
    }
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
