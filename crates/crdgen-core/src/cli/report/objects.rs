//! What `validate` found.

use std::collections::BTreeMap;

use crdgen_engine::{Finding, manifest};
use serde::Serialize;

use super::{count, one_line, summary, text};
use crate::project::tree::{Checked, Content, Visited};

pub(crate) type ObjectReport = Visited<Checked>;

impl ObjectReport {
    pub(crate) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.judged.iter().flat_map(|object| &object.findings)
    }

    pub(crate) fn text(&self) -> String {
        let mut checked = count(self.judged.len(), "object");
        if !self.skipped.is_empty() {
            checked += &format!(", skipped {}", self.skipped.values().sum::<usize>());
        }
        text(self.findings()) + &self.left_out() + &summary(&checked, self.findings())
    }

    /// The lines about what the verdict does not cover: skipped kinds, waived findings and patches.
    pub(crate) fn left_out(&self) -> String {
        let mut lines = String::new();
        if !self.skipped.is_empty() {
            let kinds = (self.skipped.iter()).map(|(kind, count)| format!("{count} {kind}"));
            lines += &format!("Skipped {}\n", one_line(&Vec::from_iter(kinds).join(", ")));
        }
        if self.waived() > 0 {
            lines += &format!("Waived {} under `allow`\n", count(self.waived(), "finding"));
        }
        lines + self.patch_notice()
    }

    pub(crate) fn patch_notice(&self) -> &'static str {
        if self.has_patches {
            "Kustomize patches were checked alone. For the exact verdict, run `kustomize build DIR | crdgen validate -`\n"
        } else {
            ""
        }
    }

    fn waived(&self) -> usize {
        self.judged.iter().map(|object| object.waived).sum()
    }

    pub(crate) fn json(&self) -> serde_json::Result<String> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Report<'r> {
            objects: Vec<Object<'r>>,
            skipped: usize,
            skipped_kinds: &'r BTreeMap<String, usize>,
            waived: usize,
        }

        #[derive(Serialize)]
        struct Object<'r> {
            file: &'r str,
            line: usize,
            resource: &'r Option<String>,
            namespace: &'r Option<String>,
            patch: bool,
            valid: bool,
            #[serde(serialize_with = "super::findings")]
            findings: &'r [Finding],
            #[serde(serialize_with = "parsed")]
            stored: &'r Option<String>,
        }

        let objects = self.judged.iter().map(|object| Object {
            file: &object.file,
            line: object.line,
            resource: &object.resource,
            namespace: &object.namespace,
            patch: object.is_patch,
            valid: object.valid,
            findings: &object.findings,
            stored: &object.stored,
        });
        super::json(&Report {
            objects: objects.collect(),
            skipped: self.skipped.values().sum(),
            skipped_kinds: &self.skipped,
            waived: self.waived(),
        })
    }
}

fn parsed<S: serde::Serializer>(json: &Option<String>, serializer: S) -> Result<S::Ok, S::Error> {
    let value = json.clone().map(manifest::from_json).transpose();
    value
        .map_err(serde::ser::Error::custom)?
        .serialize(serializer)
}

/// A note that names the files without any Kubernetes object. It is empty if there are no such
/// files.
pub(crate) fn passed_over(visited: &ObjectReport) -> String {
    const NAMED: usize = 5;
    let files = visited.files.iter();
    let files = files.filter(|(_, content)| **content == Content::Other);
    let files = Vec::from_iter(files.map(|(file, _)| file.as_str()));
    if files.is_empty() {
        return String::new();
    }
    let names = one_line(&files[..files.len().min(NAMED)].join(", "));
    let more = if files.len() > NAMED { ", ..." } else { "" };
    let files = count(files.len(), "file");
    format!("note: no Kubernetes object is in {files}: {names}{more}\n")
}
