//! `crdgen emit`

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use crdgen_engine::crds::Definition;
use crdgen_engine::model::{Crd, nearest};
use crdgen_engine::{Targets, threads};
use serde_json::Value;

use super::error::with_help;
use super::handover::CrdSource;
use super::output::{Outcome, print};
use super::{bundled, gate, input, server};
use crate::generate::registry::{Bundle, Registry};
use crate::generate::render::recognise;
use crate::generate::render::stream::{self, Syntax};
use crate::project::config::Config;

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
        let channel = registry.settings.channels.select(self.channel.as_deref())?;
        let mut settings = registry.settings.rendering.clone();
        let bundle = if self.crds.is_empty() {
            bundled::note_use(registry);
            self.registered(registry)?
        } else {
            let Some(definitions) = input::read_crds(&self.crds)? else {
                return Ok(Outcome::Failed);
            };
            let (config, targets) = self.server.load(registry)?;
            settings.targets = targets;
            self.loaded(definitions, targets, &config)?
        };
        let Some(mut bundle) = bundle else {
            return Ok(Outcome::Findings);
        };
        let syntax = |usual| self.output.unwrap_or(usual);
        let declared = |objects: &[Value], method| {
            ensure!(
                self.crds.is_empty(),
                "roles and webhooks are declared in Rust, so CRDs have none: leave out `--crds`"
            );
            ensure!(
                !objects.is_empty(),
                "there are none: declare them with `Registry::{method}`"
            );
            Ok(stream::objects(objects, syntax(Syntax::Yaml))?)
        };
        let (roles, webhooks) = (take(&mut bundle.roles), take(&mut bundle.webhooks));
        let mut crds = match bundle.with_every_gate.take() {
            Some(crds) if self.format == Format::Markdown && self.channel.is_none() => crds,
            _ => bundle.into_channel(channel),
        };
        let is_about_crds = !matches!(self.format, Format::Role | Format::Webhooks);
        ensure!(
            !is_about_crds || !crds.is_empty(),
            "the channel has no such kind: name another with `--channel`"
        );
        if !self.crds.is_empty() && self.format == Format::Markdown {
            threads::map(&mut crds, recognise::kubernetes_types);
        }
        let serves_any = crds.iter().flat_map(Crd::served_versions).next().is_some();
        if is_about_crds && self.format != Format::Crd && !serves_any {
            bail!("this format describes served versions, and none is served");
        }
        let settings = &settings;
        print(&match self.format {
            Format::Crd => stream::objects(&crds, syntax(Syntax::Yaml))?,
            Format::Openapi => stream::openapi(&crds, syntax(Syntax::Json))?,
            Format::Jsonschema => stream::json_schemas(&crds, syntax(Syntax::Json))?,
            Format::Markdown => stream::reference(&crds, settings)?,
            Format::Sample => stream::samples(&crds, syntax(Syntax::Yaml), settings)?,
            Format::Role => declared(&roles, "role")?,
            Format::Webhooks => declared(&webhooks, "webhook")?,
        })?;
        Ok(Outcome::Clean)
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

    /// Checks and bundles the CRDs that `--crds` names.
    fn loaded(
        &self,
        mut loaded: Vec<Definition>,
        targets: Targets,
        config: &Config,
    ) -> anyhow::Result<Option<Bundle>> {
        let left_out = self.left_out(&loaded.iter().map(|one| &one.crd).collect::<Vec<_>>())?;
        loaded.retain(|one| !left_out.contains(one.crd.name()));
        match self.format {
            Format::Openapi | Format::Markdown => gate::named_manifests(loaded, targets, config),
            _ => gate::checked_manifests(config.with_webhooks(loaded), targets),
        }
    }

    /// The full names of the CRDs that were not asked for.
    fn left_out(&self, crds: &[&Crd]) -> anyhow::Result<BTreeSet<String>> {
        if self.kinds.is_empty() {
            return Ok(BTreeSet::new());
        }
        let mut left_out: BTreeSet<_> = crds.iter().map(|crd| crd.name().to_owned()).collect();
        for word in &self.kinds {
            left_out.remove(find(word, crds)?.name());
        }
        Ok(left_out)
    }
}

/// The CRD that `word` names. It is an error if `word` fits no CRD, or several.
pub(super) fn find<'c>(word: &str, crds: &[&'c Crd]) -> anyhow::Result<&'c Crd> {
    let mut named = BTreeMap::new();
    for &crd in crds {
        let without_group = match word.split_once('.') {
            Some((name, group)) if group.eq_ignore_ascii_case(&crd.group) => name,
            _ => word,
        };
        if names(crd).any(|name| name.eq_ignore_ascii_case(without_group)) {
            named.entry(crd.name()).or_insert(crd);
        }
    }
    let full_names = Vec::from_iter(named.keys().copied()).join(" or ");
    ensure!(named.len() < 2, "`{word}` is ambiguous: write {full_names}");
    if let Some(only) = named.into_values().next() {
        return Ok(only);
    }
    if let Some(nearest) = nearest(word, crds.iter().flat_map(|crd| names(crd))) {
        bail!("no kind is named `{word}`: did you mean `{nearest}`?");
    }
    let kinds: BTreeSet<_> = crds.iter().map(|crd| crd.names.kind.as_str()).collect();
    let kinds = Vec::from_iter(kinds).join(", ");
    let message = format!("no kind is named `{word}`: the kinds are {kinds}");
    Err(with_help(
        message,
        "`--crds PATH` takes the kinds from manifests",
    ))
}

fn names(crd: &Crd) -> impl Iterator<Item = &str> {
    let names = &crd.names;
    [
        &names.kind,
        &names.plural,
        &names.singular,
        &crd.metadata.name,
    ]
    .into_iter()
    .chain(&names.short_names)
    .map(String::as_str)
}
