//! What `validate` found.

use std::collections::BTreeMap;

use crdgen_engine::Finding;
use serde::Serialize;
use serde_json::Value;

use super::{count, one_line, summary, text};
use crate::tree::Checked;

pub(crate) struct ObjectReport {
    pub objects: Vec<Checked>,
    /// How many, by kind.
    pub skipped: BTreeMap<String, usize>,
}

impl ObjectReport {
    pub(crate) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.objects.iter().flat_map(|object| &object.findings)
    }

    pub(crate) fn text(&self) -> String {
        let mut checked = count(self.objects.len(), "object");
        if !self.skipped.is_empty() {
            checked += &format!(", skipped {}", self.skipped.values().sum::<usize>());
        }
        text(self.findings()) + &self.skipped_kinds() + &summary(&checked, self.findings())
    }

    /// A line, or none.
    pub(crate) fn skipped_kinds(&self) -> String {
        let kinds = Vec::from_iter(
            self.skipped
                .iter()
                .map(|(kind, count)| format!("{count} {kind}")),
        );
        if kinds.is_empty() {
            String::new()
        } else {
            format!("Skipped {}\n", one_line(&kinds.join(", ")))
        }
    }

    pub(crate) fn json(&self) -> serde_json::Result<String> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Report<'r> {
            objects: Vec<Object<'r>>,
            skipped: usize,
            skipped_kinds: &'r BTreeMap<String, usize>,
        }

        #[derive(Serialize)]
        struct Object<'r> {
            file: &'r str,
            line: usize,
            resource: &'r Option<String>,
            namespace: &'r Option<String>,
            valid: bool,
            #[serde(serialize_with = "super::findings")]
            findings: &'r [Finding],
            stored: &'r Option<Value>,
        }

        let objects = self.objects.iter().map(|object| {
            let Checked {
                file,
                line,
                resource,
                namespace,
                valid,
                findings,
                stored,
            } = object;
            Object {
                file,
                line: *line,
                resource,
                namespace,
                valid: *valid,
                findings,
                stored,
            }
        });
        super::json(&Report {
            objects: objects.collect(),
            skipped: self.skipped.values().sum(),
            skipped_kinds: &self.skipped,
        })
    }
}
