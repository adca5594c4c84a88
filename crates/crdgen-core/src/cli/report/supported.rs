//! The versions of Kubernetes that accept a CRD.

use crdgen_engine::lint::Support;
use crdgen_engine::{Target, Targets};
use serde::Serialize;

use super::printable;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Supported<'s> {
    accepting: Vec<String>,
    oldest: Option<String>,
    oldest_in_full: Option<String>,
    resource: &'s str,
    #[serde(skip)]
    support: &'s Support,
}

impl<'s> Supported<'s> {
    pub(crate) fn new((resource, support): &'s (String, Support)) -> Self {
        Self {
            accepting: support.accepting.iter().map(Target::to_string).collect(),
            oldest: support.accepting.first().map(Target::to_string),
            oldest_in_full: support.oldest_in_full.as_ref().map(Target::to_string),
            resource,
            support,
        }
    }

    pub(crate) fn text(&self) -> String {
        let versions = Targets::describe(&self.support.accepting);
        let verdict = match (&self.oldest, &self.oldest_in_full) {
            (None, _) => format!("no Kubernetes from {} accepts it", Targets::all()),
            (Some(oldest), Some(full)) if full != oldest => {
                format!("Kubernetes {versions} accepts it, and in full from {full}")
            }
            _ => format!("Kubernetes {versions} accepts it"),
        };
        printable(&format!("{}: {verdict}\n", self.resource.escape_debug())).into_owned()
    }
}
