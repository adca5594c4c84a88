//! All of [`crdgen_core`], and five real operator APIs as examples.
//!
//! An operator on any kube from 2 on depends on `crdgen-core` alone, which shows how to start.

pub use crdgen_core::*;

pub mod apis;
