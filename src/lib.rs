//! All of [`crdgen_core`], and five real operator APIs as examples.
//!
//! An operator on any kube from 2 on depends on `crdgen-core` alone, which shows how to start.

// The bundled APIs write `#[crdgen::api]`, as an operator does.
extern crate crdgen_core as crdgen;

pub use crdgen_core::*;

pub mod apis;
