//! `crdgen convert`

use std::io;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use crdgen_engine::manifest::{self, Document};
use crdgen_engine::model::{Crd, Strategy};
use serde_json::Value;

use super::error::with_help;
use super::output::{Outcome, eprint_line, print};
use super::report::Output;
use super::{gate, input};
use crate::Registry;
use crate::convert::json::split_api_version;
use crate::generate::panics;

/// Convert objects to another version, with the registry's conversion
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen convert backup.yaml --to v1
  crdgen convert --review < review.json    Answer a ConversionReview as the webhook would")]
pub(super) struct Args {
    /// The objects: files, folders or `-`. Those of other kinds are printed unchanged
    #[arg(value_name = "FILE", required_unless_present = "review")]
    files: Vec<PathBuf>,
    /// The version to convert to, as `v1` or `example.com/v1`
    #[arg(long, value_name = "VERSION", required_unless_present = "review")]
    to: Option<String>,
    /// Read a ConversionReview from stdin, and print its answer
    #[arg(long, conflicts_with_all = ["files", "to", "output"])]
    review: bool,
    /// How to write the objects
    #[arg(long, short, value_enum, default_value_t)]
    output: Syntax,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Syntax {
    /// One document for each object
    #[default]
    Yaml,
    /// One object, or a `List` of several
    Json,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        if registry.conversion.kinds.is_empty() {
            let help = "run your operator's generator, and register its conversion with `Registry::conversion`";
            return Err(with_help("no conversion is registered".to_owned(), help));
        }
        match &self.to {
            Some(to) => self.convert_files(registry, to),
            None => answer_review(registry),
        }
    }

    fn convert_files(&self, registry: &Registry, to: &str) -> anyhow::Result<Outcome> {
        let manifests = input::read_documents(&self.files);
        if input::report_errors(&manifests.errors, Output::Text)? == Outcome::Failed {
            return Ok(Outcome::Failed);
        }
        let bundle = gate::build(registry)?.into_bundle();
        let crds = bundle.with_every_gate.unwrap_or(bundle.crds);
        let (mut objects, mut has_any) = (Vec::new(), false);
        for document in manifests.documents {
            let converted = convert(&document, &crds, registry, to)
                .with_context(|| format!("{}:{}", document.file(), document.line()))?;
            has_any |= converted.is_some();
            objects.push(converted.unwrap_or(document.value));
        }
        ensure!(
            has_any,
            "nothing to convert: no object is of a registered kind that has the version `{to}`"
        );
        print(&match (self.output, &objects[..]) {
            (Syntax::Yaml, _) => {
                Vec::from_iter(objects.iter().map(manifest::to_yaml)).join("---\n")
            }
            (Syntax::Json, [only]) => manifest::to_json(only),
            (Syntax::Json, _) => manifest::to_json(
                &serde_json::json!({"apiVersion": "v1", "kind": "List", "items": objects}),
            ),
        })?;
        Ok(Outcome::Clean)
    }
}

/// Gives `None` for an object whose kind is not registered, or does not have the version `to`.
fn convert(
    document: &Document,
    crds: &[Crd],
    registry: &Registry,
    to: &str,
) -> anyhow::Result<Option<Value>> {
    let ((group, from), kind) = (split_api_version(document.api_version()), document.kind());
    let Some(crd) = crds
        .iter()
        .find(|crd| crd.group == group && crd.names.kind == kind)
    else {
        return Ok(None);
    };
    let (to_group, to) = split_api_version(to);
    let Some(version) = crd
        .version(to)
        .filter(|_| to_group.is_empty() || to_group == group)
    else {
        let versions =
            Vec::from_iter(crd.versions.iter().map(|one| crd.api_version(one))).join(", ");
        let (file, line) = (document.file(), document.line());
        eprint_line(&format!(
            "note: {file}:{line}: this {kind} stays as it is, since its versions are {versions}"
        ));
        return Ok(None);
    };
    ensure!(
        crd.version(from).is_some(),
        "{kind} has no version `{from}`"
    );
    let mut object = document.value.clone();
    if let Some(conversion) = registry.conversion.of_kind(group, kind) {
        let converted =
            panics::catch(|| conversion.convert(object, to)).map_err(anyhow::Error::msg)?;
        return Ok(Some(
            converted.with_context(|| format!("cannot convert this {kind} to {to}"))?,
        ));
    }
    if crd.strategy() == Strategy::Webhook && from != to {
        bail!("{kind} has a conversion webhook, and its conversion is not registered");
    }
    object["apiVersion"] = crd.api_version(version).into();
    Ok(Some(object))
}

fn answer_review(registry: &Registry) -> anyhow::Result<Outcome> {
    let review: Value = serde_json::from_reader(io::stdin().lock())
        .context("stdin is not a ConversionReview in JSON")?;
    let answer =
        panics::catch(|| registry.conversion.review(&review)).map_err(anyhow::Error::msg)?;
    print(&manifest::to_json(&answer))?;
    Ok(Outcome::of(
        answer["response"]["result"]["status"] != "Success",
    ))
}
