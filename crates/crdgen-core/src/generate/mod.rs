//! Rust types to CRDs, and CRDs to text. A module imports only from those above it.
//!
//! A type becomes a CRD in these steps:
//!
//! 1. `registry![..]` expands in the author's crate, so it calls the author's kube. [`registry`] takes
//!    the names, columns and subresources from the JSON of that `crd()`.
//! 2. [`lower`] asks schemars what serde reads and writes, and writes every type out in place. Each
//!    node keeps its Rust name, for OpenAPI, the reference and messages.
//! 3. [`probe`] puts values through serde, and repairs the schema where schemars was wrong.
//! 4. [`registry`] joins the versions, and lints the result before [`render`] writes anything.

pub(crate) mod kubernetes;

pub(crate) mod output_path;

pub(crate) mod panics;

pub(crate) mod patterns;

mod checks;

mod stated;

mod probe;

pub(crate) mod lower;

pub(crate) mod registry;

pub(crate) mod naming;

pub(crate) mod render;
