//! The values that a JSON patch sets, each as a partial object that can be checked alone.

use crdgen_engine::Crds;
use crdgen_engine::model::{Path, Step};
use crdgen_engine::validate::Merge;
use serde_json::{Value, json};

/// The effect of a JSON patch's `add` or `replace` operation.
pub(super) struct Assignment {
    /// An object of the target's kind that holds only the new value. Each list on the way to the
    /// value has one item.
    pub object: Value,
    pub path: Path,
    pub merge: Merge,
}

/// An object of the kind that a kustomization's `target` selects, if one of `crds` defines it.
pub(super) fn blank_target(target: &Value, crds: &Crds) -> Option<Value> {
    let text = |key: &str| target[key].as_str();
    let kind = text("kind")?;
    let api_version = crds.api_version_of(text("group"), text("version"), kind)?;
    let name = text("name").unwrap_or("any");
    Some(json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}}))
}

impl Assignment {
    pub(super) fn of(operation: &Value, blank: &Value) -> Option<Self> {
        /// The longest JSON pointer that is followed. No real object is nested more deeply.
        const MOST_STEPS: usize = 100;
        if !matches!(operation["op"].as_str(), Some("add" | "replace")) {
            return None;
        }
        let pointer = operation["path"].as_str()?.strip_prefix('/')?;
        let path: Path = pointer.split('/').map(step).collect();
        let (_, way) = path.steps().split_last()?;
        if way.len() > MOST_STEPS {
            return None;
        }
        let mut object = blank.clone();
        let mut slot = &mut object;
        for step in path.steps() {
            slot = match step {
                Step::Field(name) if slot.is_object() || slot.is_null() => &mut slot[name],
                Step::Index(_) if slot.is_null() => {
                    *slot = json!([null]);
                    &mut slot[0]
                }
                _ => return None,
            };
        }
        *slot = operation.get("value")?.clone();
        let edits_an_item = way.iter().any(|step| matches!(step, Step::Index(_)));
        let merge = if edits_an_item {
            Merge::MergesLists
        } else {
            Merge::ReplacesLists
        };
        Some(Self {
            object,
            path,
            merge,
        })
    }
}

fn step(segment: &str) -> Step {
    if segment == "-" || segment.parse::<usize>().is_ok() {
        Step::Index(0)
    } else {
        Step::Field(segment.replace("~1", "/").replace("~0", "~"))
    }
}
