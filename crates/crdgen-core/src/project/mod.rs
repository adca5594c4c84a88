//! A repository: its configuration, output folder, history and manifests, and the gate on its
//! releases. A module imports only from those above it.

mod atomic;

pub(crate) mod index;

pub(crate) mod manifests;

pub(crate) mod git;

pub(crate) mod folder;

pub(crate) mod tree;

pub(crate) mod config;

pub(crate) mod lint;

pub(crate) mod release;
