//! Which files `generate` writes, and from which templates.

use std::collections::BTreeSet;
use std::path::PathBuf;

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
    ];
}

/// The part of the settings that only rendering reads.
#[derive(Clone, Debug)]
pub(crate) struct Rendering {
    pub formats: BTreeSet<Format>,
    pub templates: Option<PathBuf>,
    pub chart_name: String,
    pub chart_version: String,
}

impl Default for Rendering {
    fn default() -> Self {
        Self {
            formats: [Format::Crd, Format::OpenApi].into(),
            templates: None,
            chart_name: "crds".to_owned(),
            chart_version: "0.1.0".to_owned(),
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
        let needed = formats.contains(&Format::Kustomize).then_some(Format::Crd);
        self.settings.rendering.formats = formats.iter().copied().chain(needed).collect();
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
