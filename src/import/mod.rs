//! `crdgen import`: reads CRDs, has crdgen-import write their types, and keeps those in a folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, ensure};
use crdgen_core::Registry;
use crdgen_core::toolkit::{InputCrds, Outcome, ServerFlags, eprint_line, print_line};
use crdgen_engine::{Targets, manifest};
use crdgen_import::{Form, Import, Request, convert_v1beta1};

use crate::rustfmt::Rustfmt;

/// The file in which an import keeps its types' names for the next import.
const NAMES: &str = ".crdgen-names";

const KUBERNETES_HELP: &str = "Check against this version, and use only what k8s-openapi has for it [default: check as `lint` does, and use the newest types]";

/// Write Rust types for anyone's CRDs
#[derive(clap::Args)]
#[command(mut_arg("kubernetes", |flag| flag.help(KUBERNETES_HELP)))]
#[command(after_help = "Examples:
  crdgen import config/crd --out src/apis --exact --registry
  kubectl get crd certificates.cert-manager.io -o yaml | crdgen import - --out src/apis --client")]
pub(super) struct Args {
    /// Files, folders or `-`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder of the module to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write types that generate exactly these CRDs, descriptions aside
    #[arg(long)]
    exact: bool,
    /// Add `pub fn registry()`, with the settings and options that the CRDs need
    #[arg(long)]
    registry: bool,
    /// Write types that need no crdgen, and also read enum values that the CRDs lack
    #[arg(long, conflicts_with_all = ["exact", "registry"])]
    client: bool,
    /// Write nothing, and exit with 1 if the folder is out of date
    #[arg(long, conflicts_with = "take_over")]
    check: bool,
    /// Replace the files that are in the way, edited ones too, and those of another import
    #[arg(long)]
    take_over: bool,
    #[command(flatten)]
    server: ServerFlags,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        let Some(input) = InputCrds::read(&self.paths, &self.server, registry, convert_v1beta1)?
        else {
            return Ok(Outcome::Failed);
        };
        let request = Request {
            crds: &input.without_schemas(),
            form: self.form(),
            has_registry: self.registry,
            kubernetes: self.server.kubernetes().map(Targets::newest),
            chosen_names: &input.type_names,
            earlier_names: &earlier_names(&self.out.join(NAMES))?,
        };
        let mut import = Import::new(&request);
        let config = || input.config_path.display().to_string();
        if !input.each_batch(&import.family_key(), |crds| {
            import.add(&crds).with_context(config)
        })? {
            return Ok(Outcome::Findings);
        }
        let imported = import.finish();
        for warning in &imported.warnings {
            eprint_line(&format!("warning: {warning}"));
        }
        let rustfmt = Rustfmt::for_folder(&self.out)?;
        let mut files = match &rustfmt {
            Some(rustfmt) => rustfmt.format_all(imported.files)?,
            None => imported.files,
        };
        files.insert(NAMES.to_owned(), imported.names);
        if self.check {
            return report_differences(&input.compare_folder(&self.out, files)?, rustfmt.is_some());
        }
        let outcome = input.write_folder(&self.out, files, self.take_over)?;
        if rustfmt.is_none() {
            eprint_line(
                "note: rustfmt is not installed, so the code is valid but not formatted; to format it, run `rustup component add rustfmt` and import again",
            );
        }
        Ok(outcome)
    }

    fn form(&self) -> Form {
        if self.client {
            Form::Client
        } else if self.exact {
            Form::Exact
        } else {
            Form::Operator
        }
    }
}

fn earlier_names(path: &Path) -> anyhow::Result<String> {
    match fs::read(path) {
        Ok(bytes) => Ok(manifest::decode(&bytes).0),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(cause) => Err(cause).with_context(|| format!("cannot read {}", path.display())),
    }
}

fn report_differences(differences: &[String], has_rustfmt: bool) -> anyhow::Result<Outcome> {
    if differences.is_empty() {
        return Ok(Outcome::Clean);
    }
    ensure!(
        has_rustfmt,
        "cannot tell whether the folder is out of date or only formatted, because rustfmt is not installed: run `rustup component add rustfmt`"
    );
    for difference in differences {
        print_line(difference)?;
    }
    Ok(Outcome::Findings)
}
