//! Turns annotated Rust types into Kubernetes CustomResourceDefinitions and OpenAPI v3.

#[cfg(feature = "cli")]
mod model;

#[cfg(feature = "cli")]
mod syntax;

#[cfg(feature = "cli")]
mod pattern;

pub mod marker;

#[cfg(feature = "cli")]
mod manifest;

#[cfg(feature = "cli")]
mod registry;

#[cfg(feature = "cli")]
mod cel;

#[cfg(feature = "cli")]
mod validate;

#[cfg(feature = "cli")]
mod sample;

#[cfg(feature = "cli")]
mod lint;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "cli")]
pub use {
    cli::run,
    model::{Finding, Severity},
    registry::Registry,
};
