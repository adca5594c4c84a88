//! What a Kubernetes API server does with CustomResourceDefinitions, without a cluster.
//!
//! Read some [`Crds`], then lint them, validate objects against them, or compare them with others:
//!
//! ```
//! use crdgen_engine::{Crds, Impact};
//! use serde_json::json;
//!
//! let yaml = "
//! apiVersion: apiextensions.k8s.io/v1
//! kind: CustomResourceDefinition
//! metadata: {name: caches.example.com}
//! spec:
//!   group: example.com
//!   names: {kind: Cache, plural: caches}
//!   scope: Namespaced
//!   versions:
//!   - name: v1
//!     served: true
//!     storage: true
//!     schema:
//!       openAPIV3Schema:
//!         type: object
//!         properties:
//!           size: {type: integer, maximum: 9}
//! ";
//! let crds = Crds::parse("caches.yaml", yaml)?;
//! assert!(crds.lint().is_empty());
//!
//! let cache = json!({"apiVersion": "example.com/v1", "kind": "Cache", "metadata": {"name": "a"}, "size": 10});
//! let verdict = crds.validate(&cache);
//! assert!(!verdict.is_accepted());
//! assert_eq!(verdict.findings()[0].message(), "10 must be at most 9");
//!
//! let tighter = Crds::parse("new.yaml", &yaml.replace("maximum: 9", "maximum: 5"))?;
//! let changes = crds.diff(&tighter);
//! assert_eq!(changes[0].impact(), Impact::Breaking);
//! assert_eq!(changes[0].witness().unwrap()["size"], 6);
//! # Ok::<(), crdgen_engine::ReadError>(())
//! ```
//!
//! Nothing here prints, or changes the process. Only the types at the crate root are a stable
//! interface, with the methods that crdgen's manual shows. The modules serve crdgen's other crates, and
//! any release may change them, as well as the public fields of the types at the root.

// A module imports only from those above it.

mod server_version;

pub mod threads;

pub mod model;

pub mod go;

pub mod manifest;

mod cel;

pub mod validate;

pub mod sample;

pub mod lint;

pub mod diff;

pub mod crds;

#[cfg(test)]
mod fixtures;

#[doc(inline)]
pub use {
    crds::{Crds, Patch, ReadError},
    diff::{Change, Impact},
    model::{Finding, Severity},
    server_version::{Target, TargetError, Targets},
    validate::Verdict,
};
