//! Findings about a request as a whole.

use serde_json::{Map, Value};

use crate::model::{Crd, Finding, ObjectRule, Path, Strategy, Version};

const ETCD_BYTES: usize = 1536 << 10;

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

/// Advises on an object that was meant as an update to `old`.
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

/// Warns of a create or an update whose status the server would drop.
pub(crate) fn dropped_status(
    version: &Version,
    object: &Value,
    old: Option<&Value>,
) -> Option<Finding> {
    if !version.subresources.status {
        return None;
    }
    let status = object.get("status")?;
    let is_blank = status.is_null() || status.as_object().is_some_and(Map::is_empty);
    (!is_blank && old.is_none_or(|old| old["status"] != *status)).then(|| {
        let message = "the status was not checked, since the server takes it only at `/status`";
        Finding::new(ObjectRule::StatusNotChecked, Path::of(["status"]), message)
            .with_help("check it with `--subresource status --old FILE`, or remove it")
    })
}

/// Explains why a write to `/status` has no status to write.
pub(crate) fn no_status(crd: &Crd, version: &Version) -> Finding {
    let (message, help) = if version.subresources.status {
        (
            "no old object has this kind, name and namespace, so there is no status to write"
                .to_owned(),
            "add the stored object to `--old`",
        )
    } else {
        (
            format!(
                "{} has no status subresource in `{}`",
                crd.name(),
                version.name
            ),
            "leave out `--subresource`: an ordinary update writes its status",
        )
    };
    Finding::new(ObjectRule::NoStatusToWrite, Path::of(["status"]), message).with_help(help)
}

/// Turns an error into a warning, because the update leaves the invalid value unchanged.
pub(super) fn ratcheted(error: Finding) -> Finding {
    let message = format!(
        "{}; the server excuses that while the value is unchanged",
        error.message
    );
    Finding::new(ObjectRule::Ratcheted, error.path, message)
        .with_help("correct it before it is next edited")
}

/// Warns of a null that a create or an update drops, unless it is in a status that is not written.
pub(crate) fn null_field(version: &Version, path: &Path) -> Option<Finding> {
    let is_ignored = |part| path.starts_with(&Path::of([part]));
    let message = "server-side apply refuses this null, although a create only drops it";
    let finding = || {
        Finding::new(ObjectRule::NullField, path.clone(), message)
            .with_help("remove the field, or give it a value")
    };
    (!(is_ignored("metadata") || version.subresources.status && is_ignored("status"))).then(finding)
}

pub(crate) fn too_large(object: &Value) -> Option<Finding> {
    /// Escapes make a text at most six times as long.
    fn at_most(value: &Value) -> usize {
        match value {
            Value::String(text) => 3 + 6 * text.len(),
            Value::Array(items) => 3 + items.iter().map(at_most).sum::<usize>(),
            Value::Object(members) => {
                3 + members
                    .iter()
                    .map(|(name, member)| 3 + 6 * name.len() + at_most(member))
                    .sum::<usize>()
            }
            _ => 25,
        }
    }
    let bytes = (at_most(object) > ETCD_BYTES)
        .then(|| object.to_string().len())
        .filter(|&bytes| bytes > ETCD_BYTES)?;
    let message = format!(
        "the object takes {} KiB as JSON, over the {} KiB that etcd stores by default",
        bytes >> 10,
        ETCD_BYTES >> 10
    );
    Some(
        Finding::new(ObjectRule::TooLarge, Path::root(), message)
            .with_help("keep the bulk elsewhere, and refer to it"),
    )
}
