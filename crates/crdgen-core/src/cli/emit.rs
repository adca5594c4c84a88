//! `crdgen emit`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use crdgen_engine::crds::Shelf;
use crdgen_engine::model::Crd;
use serde_json::Value;

use super::handover::CrdSource;
use super::output::{Outcome, print};
use super::{bundled, gate, input, kind_name, server};
use crate::generate::registry::{Bundle, Registry, Rendering};
use crate::generate::render::from_manifest::{Detail, described};
use crate::generate::render::stream::{self, Syntax};

/// Print CRDs, or their OpenAPI, JSON Schema, reference or samples
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen emit > crds.yaml
  crdgen emit Memcached --output json
  crdgen emit mc --format sample > memcached.yaml
  crdgen emit --crds config/crd --format markdown > api.md")]
#[command(mut_arg("kubernetes", server::only_with_crds))]
pub(super) struct Args {
    /// A kind, plural, short name or full name, in any letter case; every kind if none is given
    #[arg(value_name = "KIND")]
    kinds: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// How to write it [default: json for openapi and jsonschema, else yaml]
    #[arg(long, short, value_enum)]
    output: Option<Syntax>,
    /// Take the CRDs from a file, a folder or `-`, and not from the registry; may be repeated
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,
    /// Print this channel of the registry, and not the default one
    #[arg(long, value_name = "NAME", conflicts_with = "crds")]
    channel: Option<String>,
    #[command(flatten)]
    server: server::Args,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// CustomResourceDefinitions, for `kubectl apply`
    #[default]
    Crd,
    /// An OpenAPI 3.0 document for each group and version
    Openapi,
    /// A JSON Schema for each kind and version, for editors and kubeconform
    Jsonschema,
    /// An API reference for each group
    Markdown,
    /// A minimal object of each kind and version, to start a manifest from
    Sample,
    /// The operator's roles, with their bindings and ServiceAccounts
    Role,
    /// The configurations of the admission webhooks
    Webhooks,
}

impl Args {
    pub(super) fn crd_source(&self) -> CrdSource {
        CrdSource::registry_unless(!self.crds.is_empty())
    }

    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Outcome> {
        if self.format == Format::Markdown && self.output.is_some() {
            bail!("Markdown is neither YAML nor JSON: leave out `--output`");
        }
        let texts = if self.crds.is_empty() {
            self.of_registry(registry)?.map(|text| vec![text])
        } else {
            let Some(shelf) = input::read_crds(&self.crds)? else {
                return Ok(Outcome::Failed);
            };
            self.of_manifests(shelf, registry)?
        };
        let Some(texts) = texts else {
            return Ok(Outcome::Findings);
        };
        for (nth, text) in texts.iter().filter(|text| !text.is_empty()).enumerate() {
            if nth > 0 {
                print(self.separator())?;
            }
            print(text)?;
        }
        Ok(Outcome::Clean)
    }

    fn syntax(&self) -> Syntax {
        self.output.unwrap_or(match self.format {
            Format::Openapi | Format::Jsonschema => Syntax::Json,
            _ => Syntax::Yaml,
        })
    }

    /// What stands between the texts of two batches.
    fn separator(&self) -> &'static str {
        match self.format {
            Format::Markdown => "\n",
            _ => self.syntax().separator(),
        }
    }

    /// Gives `None` if the kinds have errors, after printing the errors.
    fn of_registry(&self, registry: &Registry) -> anyhow::Result<Option<String>> {
        let channel = registry.settings.channels.select(self.channel.as_deref())?;
        bundled::note_use(registry);
        let Some(mut bundle) = self.registered(registry)? else {
            return Ok(None);
        };
        let declared = |objects: &[Value], method| {
            ensure!(
                !objects.is_empty(),
                "there are none: declare them with `Registry::{method}`"
            );
            Ok(Some(stream::objects(objects, self.syntax())?))
        };
        let crds = match (self.format, bundle.with_every_gate.take()) {
            (Format::Role, _) => return declared(&bundle.roles, "role"),
            (Format::Webhooks, _) => return declared(&bundle.webhooks, "webhook"),
            (Format::Markdown, Some(crds)) if self.channel.is_none() => crds,
            _ => bundle.into_channel(channel),
        };
        ensure!(
            !crds.is_empty(),
            "the channel has no such kind: name another with `--channel`"
        );
        self.check_served(crds.iter())?;
        Ok(Some(self.render(&crds, &registry.settings.rendering)?))
    }

    /// Gives a text for each batch of CRDs, or `None` after printing their errors.
    fn of_manifests(
        &self,
        mut shelf: Shelf,
        registry: &Registry,
    ) -> anyhow::Result<Option<Vec<String>>> {
        ensure!(
            !matches!(self.format, Format::Role | Format::Webhooks),
            "roles and webhooks are declared in Rust, so CRDs have none: leave out `--crds`"
        );
        let (config, targets) = self.server.load(registry)?;
        let mut settings = registry.settings.rendering.clone();
        settings.targets = targets;
        let left_out = self.left_out(&Vec::from_iter(shelf.heads()))?;
        shelf.retain(|crd| !left_out.contains(crd.name()));
        shelf.mark_webhooks(|crd| config.patches_webhook_into(crd));
        let key: fn(&Crd) -> String = match (self.format, self.syntax()) {
            // These are one `List`.
            (Format::Crd | Format::Sample, Syntax::Json) => |_| String::new(),
            (Format::Crd, _) => gate::by_name,
            _ => gate::by_group,
        };
        let detail = match self.format {
            Format::Markdown => Detail::Reference,
            Format::Openapi => Detail::Names,
            _ => Detail::None,
        };
        let texts = gate::checked_batches(&shelf, &key, targets, |batch| {
            self.render(&described(batch, detail, &config.type_names), &settings)
        })?;
        if texts.is_some() {
            self.check_served(shelf.heads())?;
        }
        Ok(texts)
    }

    fn check_served<'c>(&self, crds: impl Iterator<Item = &'c Crd>) -> anyhow::Result<()> {
        ensure!(
            self.format == Format::Crd || crds.flat_map(Crd::served_versions).next().is_some(),
            "this format describes served versions, and none is served"
        );
        Ok(())
    }

    fn render(&self, crds: &[Crd], settings: &Rendering) -> anyhow::Result<String> {
        let syntax = self.syntax();
        Ok(match self.format {
            Format::Openapi => stream::openapi(crds, syntax)?,
            Format::Jsonschema => stream::json_schemas(crds, syntax)?,
            Format::Markdown => stream::reference(crds, settings)?,
            Format::Sample => stream::samples(crds, syntax, settings)?,
            Format::Crd | Format::Role | Format::Webhooks => stream::objects(crds, syntax)?,
        })
    }

    /// The chosen kinds of the registry. If they have errors, this prints the errors and gives
    /// `None`.
    fn registered(&self, registry: &Registry) -> anyhow::Result<Option<Bundle>> {
        let mut built = gate::build(registry)?;
        let crds = Vec::from_iter(built.channels().flat_map(|kinds| kinds.crds()));
        let mut findings = built.channels().flat_map(|kinds| &kinds.findings);
        let has_unbuilt = findings.any(|finding| finding.resource.is_none());
        drop(findings);
        let left_out = match self.left_out(&crds) {
            // The requested kind may have failed to build, and then the build error is the useful
            // message.
            Err(_) if has_unbuilt => BTreeSet::new(),
            left_out => left_out?,
        };
        built.leave_out(|name| left_out.contains(name));
        let config = self.server.config()?;
        Ok(gate::checked(built, &registry.settings, &config))
    }

    /// The full names of the CRDs that were not asked for.
    fn left_out(&self, crds: &[&Crd]) -> anyhow::Result<BTreeSet<String>> {
        if self.kinds.is_empty() {
            return Ok(BTreeSet::new());
        }
        let mut left_out: BTreeSet<_> = crds.iter().map(|crd| crd.name().to_owned()).collect();
        for word in &self.kinds {
            left_out.remove(kind_name::find(word, crds)?.name());
        }
        Ok(left_out)
    }
}
