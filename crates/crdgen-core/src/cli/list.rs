//! `crdgen list`

use crdgen_engine::model::{Crd, Version};

use super::bundled;
use super::output::{Outcome, eprint, print};
use crate::Registry;
use crate::cli::report;

/// Show the registry: the kinds that are compiled into this program
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  crdgen list")]
pub(super) struct Args {}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        bundled::note_use(registry);
        let mut built = registry.build_unchecked().default;
        let header = ["KIND", "NAME", "VERSIONS", "SCOPE", "SHORT NAMES"].map(str::to_owned);
        let rows: Vec<_> = [header].into_iter().chain(built.crds().map(row)).collect();
        print(&table(&rows))?;
        // A finding without a resource is about a type that failed to build, and so is not in the
        // table.
        built.findings.retain(|finding| finding.resource.is_none());
        eprint(&report::text(&built.findings));
        Ok(Outcome::of(!built.findings.is_empty()))
    }
}

fn row(crd: &Crd) -> [String; 5] {
    let versions = Vec::from_iter(crd.versions.iter().map(|version| label(crd, version)));
    [
        crd.names.kind.clone(),
        crd.name().to_owned(),
        versions.join(", "),
        crd.scope.to_string(),
        crd.names.short_names.join(","),
    ]
}

fn label(crd: &Crd, version: &Version) -> String {
    let notes = [
        (version.storage && crd.versions.len() > 1, " (storage)"),
        (version.deprecated, " (deprecated)"),
        (!version.served, " (not served)"),
    ];
    let notes = notes.into_iter().filter(|(applies, _)| *applies);
    notes.fold(version.name.clone(), |label, (_, note)| label + note)
}

fn table<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let pad = |(cell, width)| format!("{cell:width$}");
        let cells = Vec::from_iter(row.iter().zip(widths).map(pad));
        format!("{}\n", cells.join("   ").trim_end())
    };
    rows.iter().map(line).collect()
}
