//! Rust types to CRDs, and CRDs to text. A module imports only from those above it.

pub(crate) mod kubernetes;

pub(crate) mod output_path;

pub(crate) mod panics;

mod stated;

mod probe;

pub(crate) mod lower;

pub(crate) mod registry;

pub(crate) mod naming;

pub(crate) mod render;
