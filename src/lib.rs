//! crdgen for kube 5: all of [`crdgen_core`], with `Registry::register` and `Registry::crds`,
//! helpers for [`conditions`], and five real operator APIs.
//!
//! An operator on any kube from 2 on can depend on `crdgen-core` alone, which shows how to start.
//!
//! | Feature | Gives |
//! |---|---|
//! | none | [`marker`] and [`conditions`], light enough for an operator's API crate |
//! | `cli` | `registry!`, `Registry` and `run` |
//! | `apis` | the five bundled APIs |
//! | `import` | that command, in the binary |
//! | default | all of them, and the latest k8s-openapi version, for the `crdgen` binary |

pub use crdgen_core::*;

#[cfg(feature = "apis")]
pub mod apis;
