//! The list that `generate` keeps of its own files, in its folder.
//!
//! It has one path a line. A line that starts with `#` is a comment, and two kinds of comment say
//! more of a path: `#checksum HEX PATH` and `#template PATH`. Two more say who wrote the
//! folder: `#source` names the command, and each `#crd NAME` names a CRD that the files came from.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

pub(crate) use crate::generate::output_path::INDEX;
use crate::generate::output_path::is_plain_path;

const HEADER: &str = "# The files that crdgen wrote here. It removes no others. DO NOT EDIT.";

/// The command that wrote a folder.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Writer {
    #[default]
    Generate,
    /// The installed binary's `generate`, which writes the bundled APIs.
    GenerateBundled,
    GenerateFromManifests,
    Import,
}

impl Writer {
    fn line(self) -> Option<&'static str> {
        match self {
            Self::Generate => None,
            Self::GenerateBundled => Some("#source bundled"),
            Self::GenerateFromManifests => Some("#source --crds"),
            Self::Import => Some("#source import"),
        }
    }
}

#[derive(Default)]
pub(crate) struct Index {
    /// The key is the path below the folder, written with `/`.
    pub files: BTreeMap<String, Listed>,
    pub writer: Writer,
    /// Full names. An index from an earlier release has none.
    pub crds: BTreeSet<String>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Listed {
    /// The file's checksum, recorded only if the file has no crdgen header to identify it.
    pub checksum: Option<u64>,
    /// A Helm template in someone else's chart.
    pub is_template: bool,
}

impl Index {
    /// Takes only paths as they are written here, so that no line leads out of the folder.
    pub(crate) fn parse(text: &str) -> Self {
        let paths = text.lines().filter(|line| is_plain_path(line));
        let mut files: BTreeMap<_, _> = paths
            .map(|path| (path.to_owned(), Listed::default()))
            .collect();
        for line in text.lines() {
            if let Some(file) = line
                .strip_prefix("#template ")
                .and_then(|path| files.get_mut(path))
            {
                file.is_template = true;
            }
            if let Some((hex, path)) = line
                .strip_prefix("#checksum ")
                .and_then(|rest| rest.split_once(' '))
                && let Some(file) = files.get_mut(path)
            {
                file.checksum = u64::from_str_radix(hex, 16).ok();
            }
        }
        let writer = [
            Writer::GenerateBundled,
            Writer::GenerateFromManifests,
            Writer::Import,
        ]
        .into_iter()
        .find(|writer| text.lines().any(|line| Some(line) == writer.line()));
        let crds = text.lines().filter_map(|line| line.strip_prefix("#crd "));
        Self {
            files,
            crds: crds.map(str::to_owned).collect(),
            writer: writer.unwrap_or_default(),
        }
    }

    /// The listed files that belong to a Helm chart, and so are no manifests.
    pub(crate) fn chart_files(&self) -> impl Iterator<Item = &str> {
        let is_in_own_chart = |path: &str| {
            let chart = (path.rsplit_once("templates/").map(|(chart, _)| chart))
                .or(path.strip_suffix("Chart.yaml"))
                .or(path.strip_suffix("values.yaml"));
            chart.is_some_and(|chart| self.files.contains_key(&format!("{chart}Chart.yaml")))
        };
        let files = self.files.iter();
        files.filter_map(move |(path, file)| {
            (file.is_template || is_in_own_chart(path)).then_some(path.as_str())
        })
    }
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        if let Some(line) = self.writer.line() {
            writeln!(f, "{line}")?;
        }
        for name in &self.crds {
            writeln!(f, "#crd {name}")?;
        }
        for (path, file) in &self.files {
            writeln!(f, "{path}")?;
            if let Some(checksum) = file.checksum {
                writeln!(f, "#checksum {checksum:016x} {path}")?;
            }
            if file.is_template {
                writeln!(f, "#template {path}")?;
            }
        }
        Ok(())
    }
}
