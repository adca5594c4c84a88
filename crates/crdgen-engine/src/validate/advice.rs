//! Warnings about a request as a whole.

use serde_json::Value;

use crate::model::{Crd, Finding, ObjectRule, Path, Strategy, Version};

pub(crate) fn deprecation(crd: &Crd, version: &Version) -> Option<Finding> {
    version.deprecated.then(|| {
        let message = (version.deprecation_warning.clone()).unwrap_or_else(|| {
            format!(
                "{} {} is deprecated",
                crd.api_version(version),
                crd.names.kind
            )
        });
        Finding::new(
            ObjectRule::DeprecatedVersion,
            Path::of(["apiVersion"]),
            message,
        )
    })
}

/// For an object that was meant as an update to `old`.
pub(crate) fn pairing(crd: &Crd, version: &Version, old: Option<&Value>) -> Option<Finding> {
    let Some(old) = old else {
        let message = "no old object has this kind, name and namespace, so it was checked as new";
        return Some(Finding::new(
            ObjectRule::NoOldObject,
            Path::of(["metadata", "name"]),
            message,
        ));
    };
    let api_version = crd.api_version(version);
    (crd.strategy() == Strategy::Webhook && old["apiVersion"] != api_version).then(|| {
        let message = "the old object has another version, and the conversion webhook was not run";
        Finding::new(ObjectRule::NotEvaluated, Path::of(["apiVersion"]), message)
            .with_help(format!("give the old object as `{api_version}`"))
    })
}
