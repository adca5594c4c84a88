//! The CRD's own `metadata`.

use serde_json::{Value, json};

use crate::Target;
use crate::go::names;
use crate::model::{Crd, Finding, LintRule, Path, Scope, Version};
use crate::validate::Validator;

pub(super) fn check(crd: &Crd, findings: &mut Vec<Finding>, target: Target) {
    check_name(crd, findings);
    let metadata = &crd.metadata;
    if metadata.labels.is_empty() && metadata.annotations.is_empty() && metadata.rest.is_empty() {
        return;
    }
    // Apart from its name, a CRD is checked like any object without a namespace.
    let mut members = json!(metadata.rest);
    members["name"] = "checked-above".into();
    members["labels"] = json!(metadata.labels);
    members["annotations"] = json!(metadata.annotations);
    if members["generateName"].is_string() {
        members["generateName"] = Value::Null;
    }
    let any_kind = Crd {
        scope: Scope::Cluster,
        ..Crd::default()
    };
    let object = json!({"apiVersion": Crd::API_VERSION, "kind": Crd::KIND, "metadata": members});
    let verdict = Validator::new(&any_kind, &Version::default(), target).create(&object);
    findings.extend(verdict.errors().map(|error| Finding {
        help: error.help.clone(),
        ..Finding::new(LintRule::CrdMetadata, error.path.clone(), &error.message)
    }));
    findings.extend(verdict.pruned.into_iter().map(|path| {
        let message = format!("`{path}` is not a field, so the server drops it");
        Finding::new(LintRule::IgnoredKeyword, path, message)
    }));
}

fn check_name(crd: &Crd, findings: &mut Vec<Finding>) {
    let wanted = format!("{}.{}", crd.names.plural, crd.group);
    let mut refuse = |field, message: String, help: String| {
        let at = Path::of(["metadata", field]);
        findings.push(Finding::new(LintRule::CrdName, at, message).with_help(help));
    };
    // A faulty plural or group has its own finding, and gives no name to compare with.
    if names::dns_1035_label(&crd.names.plural).is_err()
        || names::dns_subdomain(&crd.group).is_err()
    {
        return;
    }
    if crd.name() != wanted {
        let message = "a CRD's name must be its plural, a dot, and its group".to_owned();
        refuse("name", message, format!("write `name: {wanted}`"));
    } else if let Err(requirement) = names::dns_subdomain(&wanted) {
        let help = "shorten the plural or the group".to_owned();
        refuse("name", format!("a CRD's name {requirement}"), help);
    }
    let prefix = crd
        .metadata
        .rest
        .get("generateName")
        .and_then(Value::as_str);
    if prefix.is_some_and(|prefix| !prefix.is_empty() && prefix != wanted) {
        let message = "a CRD's name cannot be generated".to_owned();
        refuse("generateName", message, "remove `generateName`".to_owned());
    }
}
