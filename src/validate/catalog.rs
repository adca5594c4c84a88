//! Finds the CRD and the version that an object names.

use std::collections::BTreeMap;

use serde_json::Value;

use super::verdict::REQUIRED;
use crate::model::{Crd, Finding, Path, Version, nearest};

/// CRDs by group and kind. Of two for one kind, the later wins, as it does in a cluster.
pub(crate) struct Catalog<'a>(BTreeMap<(&'a str, &'a str), &'a Crd>);

/// Why no version of a CRD serves an object.
pub(crate) enum Unserved {
    /// It is none of these CRDs' business: a Deployment, say, or not a Kubernetes object at all.
    Foreign(Box<Finding>),
    /// It is wrong whatever other CRDs there are.
    Wrong(Box<Finding>),
}

impl<'a> Catalog<'a> {
    pub(crate) fn new(crds: impl IntoIterator<Item = &'a Crd>) -> Self {
        let entry = |crd: &'a Crd| ((crd.group.as_str(), crd.names.kind.as_str()), crd);
        Self(crds.into_iter().map(entry).collect())
    }

    pub(crate) fn find(&self, object: &Value) -> Result<(&'a Crd, &'a Version), Unserved> {
        let text = |name| object[name].as_str().filter(|text| !text.is_empty());
        let (api_version, kind) = match (text("apiVersion"), text("kind")) {
            (Some(api_version), Some(kind)) => (api_version, kind),
            (None, Some(_)) => return Err(Unserved::Wrong(untyped("`apiVersion`"))),
            (Some(_), None) => return Err(Unserved::Wrong(untyped("`kind`"))),
            (None, None) => return Err(Unserved::Foreign(untyped("`apiVersion` and `kind`"))),
        };
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let Some(&crd) = self.0.get(&(group, kind)) else {
            return Err(Unserved::Foreign(self.unknown_kind(
                api_version,
                group,
                kind,
            )));
        };
        let problem = match crd.version(version) {
            Some(version) if version.served => return Ok((crd, version)),
            Some(_) => "does not serve",
            None => "has no version",
        };
        let message = format!("{} {problem} `{version}`", crd.name());
        let served: Vec<_> = crd.served_versions().map(|v| crd.api_version(v)).collect();
        let finding = Finding::error("unknown-version", Path::of(["apiVersion"]), message);
        Err(Unserved::Wrong(Box::new(match served.is_empty() {
            true => finding,
            false => finding.with_help(format!("use `{}`", served.join("` or `"))),
        })))
    }

    fn unknown_kind(&self, api_version: &str, group: &str, kind: &str) -> Box<Finding> {
        let kinds = (self.0.keys()).filter_map(|&(g, kind)| (g == group).then_some(kind));
        let groups = (self.0.keys()).filter_map(|&(group, k)| (k == kind).then_some(group));
        let (field, help) = match (nearest(kind, kinds), nearest(group, groups)) {
            (Some(kind), _) => ("kind", format!("did you mean `{kind}`?")),
            (_, Some(group)) => ("apiVersion", format!("did you mean the group `{group}`?")),
            _ if kind == Crd::KIND => (
                "kind",
                "check CRDs with `crdgen lint`, and skip them here with --ignore-missing"
                    .to_owned(),
            ),
            _ => (
                "kind",
                "give its CRD with --crds, or skip such kinds with --ignore-missing".to_owned(),
            ),
        };
        let message = format!("no CRD defines `{kind}` in `{api_version}`");
        Box::new(Finding::error("unknown-kind", Path::of([field]), message).with_help(help))
    }
}

fn untyped(missing: &str) -> Box<Finding> {
    let message = format!("a Kubernetes object needs {missing}");
    Box::new(Finding::error(REQUIRED, Path::root(), message))
}
