//! What kube's attributes cannot say of a kind.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use crdgen_engine::model::{Crd, Finding, Scale};
use schemars::Schema;
use schemars::transform::Transform;
use serde_json::Value;

use super::Webhook;
use super::edit::Edit;
use crate::generate::lower::{self, SchemarsOutput};
use crate::marker::as_written_at;

/// Settings for one registered type. See [`registry!`](crate::registry!).
///
/// ```
/// # use crdgen_core as crdgen;
/// use crdgen::{Options, Webhook, marker};
///
/// let options = Options::new()
///     .storage()
///     .name(marker::MaxLength(52))
///     .root(marker::Rule::new("self.metadata.name != 'default'"))
///     .conversion(Webhook::service("operators", "cache-webhook").cert_manager("cache-serving-cert"));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) storage: bool,
    pub(super) is_like_kube: bool,
    pub(super) is_unprobed: bool,
    pub(super) conversion: Option<Webhook>,
    pub(super) gates: Vec<String>,
    pub(super) edits: Vec<Edit>,
    root: Vec<Marker>,
    name: Vec<Marker>,
    scale: Option<Scale>,
    list_kind: Option<String>,
    labels: BTreeMap<String, String>,
    annotations: BTreeMap<String, String>,
}

#[derive(Clone)]
struct Marker(Arc<dyn Fn(&mut Schema) + Send + Sync>);

impl Marker {
    #[track_caller]
    fn new(marker: impl Transform + Clone + Send + Sync + 'static) -> Self {
        let place = Location::caller();
        Self(Arc::new(move |schema| {
            as_written_at(place, || marker.clone().transform(schema));
        }))
    }
}

impl fmt::Debug for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Marker")
    }
}

impl Options {
    /// No options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes this the version that the server stores, whatever `#[kube(storage)]` says.
    pub fn storage(mut self) -> Self {
        self.storage = true;
        self
    }

    /// [`Registry::like_kube`](crate::Registry::like_kube), for this type alone.
    pub fn like_kube(mut self) -> Self {
        self.is_like_kube = true;
        self
    }

    /// Keeps crdgen from putting values through this type's `Deserialize`, for one that has side
    /// effects. [`marker::NoProbe`](crate::marker::NoProbe) does so for one field.
    pub fn no_probe(mut self) -> Self {
        self.is_unprobed = true;
        self
    }

    /// Puts this version of the kind behind a [gate](crate::marker::Gate). A kind whose versions are
    /// all hidden is not in the channel.
    pub fn gate(mut self, name: impl Into<String>) -> Self {
        self.gates.push(name.into());
        self
    }

    /// Puts a marker on the whole object, where kube's derive takes none.
    #[track_caller]
    pub fn root(mut self, marker: impl Transform + Clone + Send + Sync + 'static) -> Self {
        self.root.push(Marker::new(marker));
        self
    }

    /// Puts a marker, such as `MaxLength` or `Pattern`, on `metadata.name`.
    #[track_caller]
    pub fn name(mut self, marker: impl Transform + Clone + Send + Sync + 'static) -> Self {
        self.name.push(Marker::new(marker));
        self
    }

    /// Edits the CRD as JSON, for what no other option can say. The function gets the finished CRD
    /// with only this type's version. Its result is put through serde and linted like any other.
    ///
    /// ```
    /// # use crdgen_core as crdgen;
    /// crdgen::Options::new().edit_crd(|crd| {
    ///     let schema = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    ///     schema["properties"]["spec"]["properties"]["size"]["maximum"] = 9.into();
    /// });
    /// ```
    pub fn edit_crd(mut self, edit: impl Fn(&mut Value) + Send + Sync + 'static) -> Self {
        self.edits.push(Edit(std::sync::Arc::new(edit)));
        self
    }

    /// The scale subresource, for a kind without `#[kube(status)]`, whose `#[kube(scale)]` kube drops.
    pub fn scale(
        mut self,
        spec_replicas_path: &str,
        status_replicas_path: &str,
        label_selector_path: Option<&str>,
    ) -> Self {
        self.scale = Some(Scale {
            spec_replicas_path: spec_replicas_path.to_owned(),
            status_replicas_path: status_replicas_path.to_owned(),
            label_selector_path: label_selector_path.map(str::to_owned),
        });
        self
    }

    /// The kind of this kind's lists, where that is not its own with `List` after it.
    pub fn list_kind(mut self, kind: impl Into<String>) -> Self {
        self.list_kind = Some(kind.into());
        self
    }

    /// A label on this CRD alone. `#[kube(label)]` also puts it on each object that `new` makes.
    pub fn label(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.labels.insert(key.into(), value.into());
        self
    }

    /// An annotation on this CRD alone.
    pub fn annotation(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.annotations.insert(key.into(), value.into());
        self
    }

    /// The webhook that converts between this kind's versions. Give it on any one of them.
    pub fn conversion(mut self, webhook: Webhook) -> Self {
        self.conversion = Some(webhook);
        self
    }

    pub(super) fn mark(&self, source: &mut SchemarsOutput) {
        if !self.name.is_empty() {
            source.declare_name();
        }
        for (pointer, markers) in self.markers() {
            markers
                .iter()
                .for_each(|marker| source.mark(pointer, &*marker.0));
        }
    }

    /// Applies the markers to kube's own schema too, since one may be any transform at all.
    pub(super) fn mark_kubes(&self, root: &mut Value) {
        let mut metadata = root["properties"]["metadata"].clone();
        if !self.name.is_empty() {
            lower::declare_name(&mut metadata);
            root["properties"]["metadata"] = metadata;
        }
        for (pointer, markers) in self.markers() {
            if let Some(Ok(schema)) = root.pointer_mut(pointer).map(<&mut Schema>::try_from) {
                markers.iter().for_each(|marker| marker.0(schema));
            }
        }
    }

    /// The markers, by the JSON pointer to their schema.
    fn markers(&self) -> [(&str, &[Marker]); 2] {
        [
            ("", &self.root),
            ("/properties/metadata/properties/name", &self.name),
        ]
    }

    /// `crd` has this type's version alone.
    pub(super) fn apply(&self, crd: &mut Crd) -> Vec<Finding> {
        if let Some(kind) = &self.list_kind {
            crd.names.list_kind.clone_from(kind);
        }
        crd.metadata.labels.extend(self.labels.clone());
        crd.metadata.annotations.extend(self.annotations.clone());
        if let (Some(scale), Some(version)) = (&self.scale, crd.versions.first_mut()) {
            version.subresources.scale = Some(scale.clone());
        }
        (self.conversion.as_ref()).map_or_else(Vec::new, |webhook| webhook.apply(crd))
    }
}
