//! The versions of Kubernetes that accept a CRD.

use crdgen_engine::crds::Definition;
use crdgen_engine::lint::Support;
use crdgen_engine::{Target, Targets};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::printable;

pub(crate) struct Supported {
    resource: String,
    support: Support,
}

impl Supported {
    pub(crate) fn of(definition: &Definition) -> Self {
        Self {
            resource: definition.name().to_owned(),
            support: Support::of(&definition.crd, &definition.problems),
        }
    }

    pub(crate) fn text(&self) -> String {
        let Support {
            accepting,
            oldest_in_full,
        } = &self.support;
        let versions = Targets::describe(accepting);
        let verdict = match (accepting.first(), oldest_in_full) {
            (None, _) => format!("no Kubernetes from {} accepts it", Targets::all()),
            (Some(oldest), Some(full)) if full != oldest => {
                format!("Kubernetes {versions} accepts it, and in full from {full}")
            }
            _ => format!("Kubernetes {versions} accepts it"),
        };
        printable(&format!("{}: {verdict}\n", self.resource.escape_debug())).into_owned()
    }
}

impl Serialize for Supported {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let accepting: Vec<_> = self
            .support
            .accepting
            .iter()
            .map(Target::to_string)
            .collect();
        let value = json!({
            "accepting": accepting,
            "oldest": accepting.first(),
            "oldestInFull": self.support.oldest_in_full.as_ref().map(Target::to_string),
            "resource": self.resource,
        });
        value.serialize(serializer)
    }
}
