//! The installed binary's registry holds examples. A check must not pass on them in place of the
//! user's own CRDs.

use std::path::Path;

use anyhow::ensure;

use super::error::with_help;
use super::output::eprint;
use crate::Registry;
use crate::project::folder;
use crate::project::index::Writer;

/// Tells the commands that these kinds are the installed binary's examples.
pub fn mark_as_bundled(mut registry: Registry) -> Registry {
    registry.settings.is_bundled = true;
    registry
}

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Take the example APIs that are bundled with this program
    #[arg(long)]
    pub bundled: bool,
}

impl Args {
    /// Whether a check may take the registry's kinds. `out` is the output folder, if one was named.
    pub(super) fn may_take(&self, registry: &Registry, out: Option<&Path>) -> anyhow::Result<bool> {
        let settings = &registry.settings;
        ensure!(
            settings.is_bundled || !self.bundled,
            "an operator's generator has no bundled APIs: leave out `--bundled`"
        );
        let names = || {
            let built = registry.build_unchecked().default;
            built.crds().map(|crd| crd.name().to_owned()).collect()
        };
        Ok(!settings.is_bundled
            || self.bundled
            || folder::is_bundled(out.unwrap_or(&settings.out_dir), names))
    }
}

/// The error for a check that was given no CRDs. `example` is a command that names some.
pub(super) fn no_crds_named(example: &str) -> anyhow::Error {
    let message = "nothing to check: no CRDs were named, and this program's own are only examples";
    let help = format!(
        "name yours, as in `{example}`, or run your operator's generator; `--bundled` takes the examples"
    );
    with_help(message.into(), help)
}

/// Says that the bundled APIs are in use. `emit`, `generate` and `list` take them without
/// `--bundled`.
pub(super) fn note_use(registry: &Registry) {
    if registry.settings.is_bundled {
        eprint(
            "note: taking the bundled example APIs; for your own, run your operator's generator, or give `emit` or `generate` `--crds PATH`\n",
        );
    }
}

/// The command that the output folder's index records as the writer of this registry's files.
pub(super) fn writer(registry: &Registry) -> Writer {
    if registry.settings.is_bundled {
        Writer::GenerateBundled
    } else {
        Writer::Generate
    }
}
