//! Turns annotated Rust types into Kubernetes CustomResourceDefinitions and OpenAPI v3, and checks
//! them as the API server does.
//!
//! Types stay plain kube, serde and schemars types. An operator adopts crdgen with one `main`:
//!
//! ```no_run
//! use crdgen::marker;
//! use kube::CustomResource;
//! use schemars::JsonSchema;
//! use serde::{Deserialize, Serialize};
//!
//! /// A Memcached database.
//! #[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
//! #[kube(group = "example.com", version = "v1", kind = "Cache", namespaced)]
//! pub struct CacheSpec {
//!     /// How many servers to run.
//!     #[schemars(range(min = 1))]
//!     pub size: i32,
//!     /// The storage class.
//!     #[schemars(transform = marker::Immutable)]
//!     pub class: String,
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     crdgen::run(crdgen::Registry::new().register::<Cache>())
//! }
//! ```
//!
//! | Feature | Gives |
//! |---|---|
//! | none | [`marker`] and [`conditions`], light enough for an operator's API crate |
//! | `cli` | `Registry` and `run` |
//! | `apis` | the five bundled APIs |
//! | default | both, and the latest k8s-openapi version, for the `crdgen` binary |

// A module imports only from those above it.

pub mod marker;

pub mod conditions;

#[cfg(feature = "cli")]
mod model;

#[cfg(feature = "cli")]
mod syntax;

#[cfg(feature = "cli")]
mod pattern;

#[cfg(feature = "cli")]
mod manifest;

#[cfg(feature = "cli")]
mod cel;

#[cfg(feature = "cli")]
mod lower;

#[cfg(feature = "cli")]
mod registry;

#[cfg(feature = "cli")]
mod validate;

#[cfg(feature = "cli")]
mod sample;

#[cfg(feature = "cli")]
mod lint;

#[cfg(feature = "cli")]
mod diff;

#[cfg(feature = "cli")]
mod render;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "apis")]
pub mod apis;

#[cfg(feature = "cli")]
pub use {
    cli::run,
    lint::BuildError,
    model::{Finding, Severity},
    registry::{Format, Options, Registry, Webhook},
};
