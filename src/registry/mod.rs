//! The kinds, their versions, and the settings.

mod build;
mod format;
mod options;
mod pool;
mod settings;
mod versions;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::CustomResourceExt;
use schemars::{JsonSchema, Schema, SchemaGenerator};

pub(crate) use build::Built;
pub use format::Format;
pub(crate) use format::Rendering;
pub use options::{Options, Webhook};
pub(crate) use pool::on_all_cores;
pub(crate) use settings::Settings;

/// The kinds that an operator serves, and how to generate their files. Hand it to [`run`](crate::run).
#[derive(Debug, Default)]
#[must_use]
pub struct Registry {
    entries: Vec<Entry>,
    pub(crate) settings: Settings,
}

/// One version of one kind. Nothing is called until a command needs it.
#[derive(Debug)]
struct Entry {
    rust_name: &'static str,
    crd: fn() -> CustomResourceDefinition,
    schema: fn(&mut SchemaGenerator) -> Schema,
    options: Options,
}

impl Registry {
    /// An empty registry with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a type that `#[derive(CustomResource)]` made. Several versions of a kind become one CRD.
    pub fn register<K: CustomResourceExt + JsonSchema>(self) -> Self {
        self.register_with::<K>(Options::new())
    }

    /// As [`Registry::register`], with what kube's attributes cannot say.
    pub fn register_with<K: CustomResourceExt + JsonSchema>(mut self, options: Options) -> Self {
        self.entries.push(Entry {
            rust_name: std::any::type_name::<K>(),
            crd: K::crd,
            schema: K::json_schema,
            options,
        });
        self
    }
}
