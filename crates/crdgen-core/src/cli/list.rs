//! `crdgen list`

use crdgen_engine::model::{Crd, Version};

use super::{Outcome, bundled, eprint, print};
use crate::Registry;
use crate::cli::report;

/// Show the registry: the kinds that are compiled into this program
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  crdgen list")]
pub(super) struct Args {}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        bundled::note_use(registry);
        let built = registry.build_unchecked().default;
        let header = ["KIND", "NAME", "VERSIONS", "SCOPE", "SHORT NAMES"].map(str::to_owned);
        let rows: Vec<_> = [header].into_iter().chain(built.crds().map(row)).collect();
        print(&table(&rows))?;
        // These are about types that are missing from the table.
        let unbuilt = built
            .findings
            .into_iter()
            .filter(|finding| finding.resource.is_none());
        let unbuilt: Vec<_> = unbuilt.collect();
        eprint(&report::text(&unbuilt));
        Ok(if unbuilt.is_empty() {
            Outcome::Clean
        } else {
            Outcome::Findings
        })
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
