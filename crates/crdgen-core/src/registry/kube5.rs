//! The methods that name types of kube 5 and k8s-openapi 0.29.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::CustomResourceExt;
use schemars::JsonSchema;

use super::{BuildError, Entry, Options, Registry, RustType};

impl Registry {
    /// Adds a type that kube 5's `#[derive(CustomResource)]` made. [`registry!`](crate::registry!)
    /// does that for any kube, and also keeps the type's serde functions.
    pub fn register<K: CustomResourceExt + JsonSchema>(self) -> Self {
        self.register_with::<K>(Options::new())
    }

    /// As [`Registry::register`], with what kube's attributes cannot say.
    pub fn register_with<K: CustomResourceExt + JsonSchema>(mut self, options: Options) -> Self {
        let kind = RustType::new::<K, _>(K::crd, options);
        self.entries.push(Entry::Type(Box::new(kind)));
        self
    }

    /// [`Registry::crds_as`] k8s-openapi 0.29's type.
    ///
    /// # Errors
    ///
    /// If a marker is wrong, or the API server would refuse one of them.
    pub fn crds(&self) -> Result<Vec<CustomResourceDefinition>, BuildError> {
        self.crds_as()
    }
}
