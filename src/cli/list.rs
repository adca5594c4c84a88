//! `crdgen list`

use super::{Outcome, print};
use crate::Registry;
use crate::model::{Crd, Version};

/// Show the registered kinds
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  crdgen list")]
pub(super) struct Args {}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        let header = ["KIND", "NAME", "VERSIONS", "SCOPE", "SHORT NAMES"].map(str::to_owned);
        let rows: Vec<_> = [header]
            .into_iter()
            .chain(registry.build().crds.iter().map(row))
            .collect();
        print(&table(&rows))?;
        Ok(Outcome::Clean)
    }
}

fn row(crd: &Crd) -> [String; 5] {
    let label = |version: &Version| {
        let notes = [
            (version.storage && crd.versions.len() > 1, " (storage)"),
            (version.deprecated, " (deprecated)"),
            (!version.served, " (not served)"),
        ];
        let notes = notes
            .into_iter()
            .filter_map(|(applies, note)| applies.then_some(note));
        notes.fold(version.name.clone(), |label, note| label + note)
    };
    [
        crd.names.kind.clone(),
        crd.name().to_owned(),
        crd.versions
            .iter()
            .map(label)
            .collect::<Vec<_>>()
            .join(", "),
        crd.scope.to_string(),
        crd.names.short_names.join(","),
    ]
}

fn table<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: Vec<_> = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}"))
            .collect();
        format!("{}\n", cells.join("   ").trim_end())
    };
    rows.iter().map(line).collect()
}
