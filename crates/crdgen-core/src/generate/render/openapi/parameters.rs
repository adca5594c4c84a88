//! The parameters of the server's operations.

use crdgen_engine::model::Type::{self, Boolean, Integer, String};
use serde_json::{Value, json};

const IN_PATH: [&str; 2] = ["name", "namespace"];

#[rustfmt::skip]
const ALL: &[(&str, Type, &str)] = &[
    ("allowWatchBookmarks", Boolean, "Lets a watch send `BOOKMARK` events, which carry only a resource version."),
    ("continue", String, "The token from the previous page's `metadata.continue`."),
    ("dryRun", String, "`All` checks the request and stores nothing."),
    ("fieldManager", String, "Who makes the change. An apply patch must give it."),
    ("fieldSelector", String, "Selects objects by their fields, as in `metadata.name=a`."),
    ("fieldValidation", String, "What an unknown or repeated field causes: `Ignore`, `Warn` or `Strict`."),
    ("force", Boolean, "Takes over fields that other managers own. Only for an apply patch."),
    ("gracePeriodSeconds", Integer, "How long the object may take to go. Zero deletes it at once."),
    ("labelSelector", String, "Selects objects by their labels, as in `app=a,tier!=b`."),
    ("limit", Integer, "The most objects on one page."),
    ("name", String, "The object's name."),
    ("namespace", String, "The namespace."),
    ("pretty", String, "`true` indents the reply."),
    ("propagationPolicy", String, "What happens to dependents: `Orphan`, `Background` or `Foreground`."),
    ("resourceVersion", String, "How recent the reply must be, or where a watch starts."),
    ("resourceVersionMatch", String, "How `resourceVersion` is read: `Exact` or `NotOlderThan`."),
    ("sendInitialEvents", Boolean, "Starts a watch with an event for each existing object."),
    ("timeoutSeconds", Integer, "Ends the call after this long."),
    ("watch", Boolean, "Streams changes in place of a list."),
];

pub(super) const LIST: &[&str] = &[
    "allowWatchBookmarks",
    "continue",
    "fieldSelector",
    "labelSelector",
    "limit",
    "resourceVersion",
    "resourceVersionMatch",
    "sendInitialEvents",
    "timeoutSeconds",
    "watch",
];
pub(super) const READ: &[&str] = &["resourceVersion"];
pub(super) const WRITE: &[&str] = &["dryRun", "fieldManager", "fieldValidation"];
pub(super) const PATCH: &[&str] = &["dryRun", "fieldManager", "fieldValidation", "force"];
pub(super) const DELETE: &[&str] = &["dryRun", "gracePeriodSeconds", "propagationPolicy"];
pub(super) const DELETE_COLLECTION: &[&str] = &[
    "continue",
    "dryRun",
    "fieldSelector",
    "gracePeriodSeconds",
    "labelSelector",
    "limit",
    "propagationPolicy",
    "resourceVersion",
    "resourceVersionMatch",
    "timeoutSeconds",
];

pub(super) fn components() -> Value {
    let component = |&(name, ty, description)| {
        let in_path = IN_PATH.contains(&name);
        let parameter = json!({
            "name": name,
            "in": if in_path { "path" } else { "query" },
            "required": in_path,
            "description": description,
            "schema": {"type": ty},
        });
        (name, parameter)
    };
    ALL.iter().map(component).collect()
}

pub(super) fn references(names: &[&str]) -> Value {
    let reference = |name| json!({"$ref": format!("#/components/parameters/{name}")});
    names.iter().map(reference).collect()
}

/// The parameters that every operation on `path` takes.
pub(super) fn of_path(path: &str) -> Value {
    let in_path = |name: &&str| path.contains(&format!("{{{name}}}"));
    let names = IN_PATH.into_iter().filter(in_path).chain(["pretty"]);
    references(&names.collect::<Vec<_>>())
}
