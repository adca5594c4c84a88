//! Which files `generate` writes, and from which templates.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crdgen_engine::Targets;
use crdgen_engine::model::Crd;

use super::Registry;

/// A kind of file that `generate` writes and `diff` guards. See [`Registry::formats`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `crds/<group>_<plural>.yaml`: the CustomResourceDefinitions.
    Crd,
    /// `openapi/<group>_<version>.json`: an OpenAPI 3.0 document, for client generators.
    OpenApi,
    /// `schemas/<group>/<kind>_<version>.json`: JSON Schema, for editors and kubeconform.
    JsonSchema,
    /// `docs/<group>.md`: an API reference.
    Markdown,
    /// `samples/<group>_<version>_<kind>.yaml`: a minimal object, to start a manifest from.
    Sample,
    /// `chart/`: a Helm chart that installs and upgrades the CRDs.
    Helm,
    /// `kustomization.yaml`, which lists the CRDs, and the roles if there are any. It turns on
    /// [`Format::Crd`].
    Kustomize,
    /// `rbac/<group>.yaml`: viewer and editor ClusterRoles, aggregated to the built-in roles.
    Rbac,
    /// `rbac/role.yaml`: the operator's own [roles](Registry::role). It is on if there are any.
    Role,
    /// `webhook/manifests.yaml`: the [admission webhooks](Registry::webhook). It is on if there are any.
    Webhooks,
}

impl Format {
    /// Every format. A later release may add to it.
    pub const ALL: &[Self] = &[
        Self::Crd,
        Self::OpenApi,
        Self::JsonSchema,
        Self::Markdown,
        Self::Sample,
        Self::Helm,
        Self::Kustomize,
        Self::Rbac,
        Self::Role,
        Self::Webhooks,
    ];
}

const CHANNEL: &str = "{channel}";
/// Where the CRDs of a channel other than the default go, unless the registry names their place.
const CHANNEL_CRDS: &str = "{channel}/crds/";

/// The part of the settings that only rendering reads.
#[derive(Clone, Debug)]
pub(crate) struct Rendering {
    formats: BTreeSet<Format>,
    /// The output paths that replace a format's default path.
    pub paths: BTreeMap<Format, Vec<String>>,
    pub kind_paths: Vec<KindPath>,
    pub has_header: bool,
    /// The CRDs were read from files, and not made from Rust types.
    pub is_from_manifests: bool,
    /// The servers that must accept the samples.
    pub targets: Targets,
    pub templates: Option<PathBuf>,
    pub chart_name: String,
    pub chart_version: String,
    pub chart_condition: Option<String>,
    pub release_namespace: Option<String>,
}

/// A file that [`Registry::path_for`] names.
#[derive(Clone, Debug)]
pub(crate) struct KindPath {
    /// A kind, or a CRD's full name.
    pub kind: String,
    pub format: Format,
    pub path: String,
}

impl KindPath {
    pub(crate) fn is_of(&self, crd: &Crd) -> bool {
        self.kind == crd.names.kind || self.kind == crd.name()
    }
}

impl Default for Rendering {
    fn default() -> Self {
        Self {
            formats: [Format::Crd, Format::OpenApi].into(),
            paths: BTreeMap::new(),
            kind_paths: Vec::new(),
            has_header: true,
            is_from_manifests: false,
            targets: Targets::default(),
            chart_condition: None,
            release_namespace: None,
            templates: None,
            chart_name: "crds".to_owned(),
            chart_version: "0.1.0".to_owned(),
        }
    }
}

impl Rendering {
    pub(crate) fn writes(&self, format: Format) -> bool {
        let is_chosen = |format| self.formats.contains(&format) || self.paths.contains_key(&format);
        is_chosen(format) || format == Format::Crd && is_chosen(Format::Kustomize)
    }

    /// With `{channel}` filled in.
    pub(super) fn of_channel(&self, name: &str) -> Self {
        let mut rendering = self.clone();
        rendering.formats.extend([Format::Role, Format::Webhooks]);
        let of_kinds = rendering.kind_paths.iter_mut().map(|own| &mut own.path);
        for path in rendering.paths.values_mut().flatten().chain(of_kinds) {
            *path = path.replace(CHANNEL, name);
        }
        rendering
    }

    /// Only the paths that have `{channel}`, since the rest are the default channel's.
    pub(super) fn of_other_channel(&self, name: &str) -> Self {
        let mut kind_paths = self.kind_paths.clone();
        kind_paths.retain(|own| own.path.contains(CHANNEL));
        let mut paths = self.paths.clone();
        if self.writes(Format::Crd) {
            paths
                .entry(Format::Crd)
                .or_insert(vec![CHANNEL_CRDS.to_owned()]);
        }
        paths.retain(|format, paths| {
            paths.retain(|path| path.contains(CHANNEL));
            // Without an entry, a kustomization would turn on the CRDs' usual path.
            !paths.is_empty() || *format == Format::Crd
        });
        Self {
            formats: BTreeSet::new(),
            ..Self {
                paths,
                kind_paths,
                ..self.clone()
            }
            .of_channel(name)
        }
    }

    /// Whether the format's `nth` path is written once for each channel.
    pub(crate) fn is_for_each_channel(&self, format: Format, nth: usize) -> bool {
        let path = self.paths.get(&format).and_then(|paths| paths.get(nth));
        path.is_some_and(|path| path.contains(CHANNEL))
    }

    /// Selects `formats` at their default paths, for CRDs that were read from manifests.
    pub(crate) fn for_manifests(
        self,
        formats: impl Iterator<Item = Format>,
        targets: Targets,
    ) -> Self {
        Self {
            formats: formats.collect(),
            targets,
            paths: BTreeMap::new(),
            kind_paths: Vec::new(),
            is_from_manifests: true,
            ..self
        }
    }
}

impl Registry {
    /// Chooses what `generate` writes, in place of the default: CRDs and OpenAPI.
    ///
    /// ```
    /// # use crdgen_core as crdgen;
    /// use crdgen::{Format, Registry};
    ///
    /// Registry::new().formats(&[Format::Crd, Format::Markdown, Format::Helm]);
    /// Registry::new().formats(Format::ALL);
    /// ```
    pub fn formats(mut self, formats: &[Format]) -> Self {
        self.settings.rendering.formats = formats.iter().copied().collect();
        self
    }

    /// Writes `format` to this path below the output folder, in place of its usual one, and switches
    /// it on. Call it again for each further copy.
    ///
    /// `{group}`, `{version}`, `{kind}`, `{Kind}`, `{plural}` and `{singular}` are filled in. A path
    /// without any of them is one file for all kinds, and one that ends in `/` is a folder for the
    /// usual files. For [`Format::Helm`] a folder gets a whole chart; a file, or a folder in
    /// `templates/`, gets only the CRDs' templates, for a chart of your own. Roles and webhooks in
    /// a `templates/` folder are templates too, and a `.tpl` file there gets the roles' rules alone,
    /// as named templates.
    ///
    /// A path with `{channel}` is written for each [channel](Registry::channel), and any other for
    /// the default one.
    ///
    /// ```
    /// # use crdgen_core as crdgen;
    /// use crdgen::{Format, Registry};
    ///
    /// Registry::new()
    ///     .out_dir(".")
    ///     .formats(&[Format::Crd])
    ///     .path(Format::Crd, "charts/op/crds/{plural}.{group}.yaml")
    ///     .path(Format::Crd, "deploy/crds.yaml");
    /// ```
    pub fn path(mut self, format: Format, pattern: impl Into<String>) -> Self {
        let paths = self.settings.rendering.paths.entry(format);
        paths.or_default().push(pattern.into());
        self
    }

    /// Writes one kind to a file of its own, in place of the format's other paths. `kind` is the
    /// kind or the CRD's full name, and `format` is [`Format::Crd`] or [`Format::Helm`].
    ///
    /// Call it again for each further copy. Kinds that name the same file share it.
    ///
    /// ```
    /// # use crdgen_core as crdgen;
    /// use crdgen::{Format, Registry};
    ///
    /// Registry::new().path_for("RoadSign", Format::Crd, "crds/road-sign.yaml");
    /// ```
    pub fn path_for(
        mut self,
        kind: impl Into<String>,
        format: Format,
        path: impl Into<String>,
    ) -> Self {
        let (kind, path) = (kind.into(), path.into());
        self.settings
            .rendering
            .kind_paths
            .push(KindPath { kind, format, path });
        self
    }

    /// Whether files start with the comment that says that they are generated, as they do by default.
    /// crdgen knows a file without it by a checksum in the index.
    pub fn header(mut self, on: bool) -> Self {
        self.settings.rendering.has_header = on;
        self
    }

    /// Puts the CRDs' templates in your own chart under this condition: `.Values.installCRDs`.
    pub fn chart_condition(mut self, condition: impl Into<String>) -> Self {
        self.settings.rendering.chart_condition = Some(condition.into());
        self
    }

    /// In a chart, whatever is in this namespace follows the release instead: a webhook's Service and
    /// cert-manager Certificate, and the operator's ServiceAccount and Roles.
    pub fn release_namespace(mut self, namespace: impl Into<String>) -> Self {
        self.settings.rendering.release_namespace = Some(namespace.into());
        self
    }

    /// Names a folder whose templates replace the built-in ones of the same name, for a licence
    /// header or a house style. `docs/templates.md` lists them.
    pub fn templates(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.rendering.templates = Some(folder.into());
        self
    }

    /// Names the chart that [`Format::Helm`] writes. The default is `crds`, version `0.1.0`.
    ///
    /// ```
    /// # use crdgen_core as crdgen;
    /// crdgen::Registry::new().chart("cache-crds", env!("CARGO_PKG_VERSION"));
    /// ```
    pub fn chart(mut self, name: impl Into<String>, version: impl Into<String>) -> Self {
        self.settings.rendering.chart_name = name.into();
        self.settings.rendering.chart_version = version.into();
        self
    }
}
