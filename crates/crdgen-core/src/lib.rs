//! Turns annotated Rust types into Kubernetes CustomResourceDefinitions and OpenAPI v3, and checks
//! them as the API server does. It works beside any kube from 2 on, and brings none of its own.
//!
//! ```toml
//! crdgen = { package = "crdgen-core", version = "0.1", features = ["cli"] }
//! ```
//!
//! Types stay plain kube, serde and schemars types. An operator adopts crdgen with one `main`:
//!
//! ```no_run
//! # use crdgen_core as crdgen;
//! use kube::CustomResource;
//! use schemars::JsonSchema;
//! use serde::{Deserialize, Serialize};
//!
//! /// A Memcached database.
//! #[crdgen::api]
//! #[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
//! #[kube(group = "example.com", version = "v1", kind = "Cache", namespaced)]
//! pub struct CacheSpec {
//!     /// How many servers to run.
//!     #[crd(minimum = 1, default = 3)]
//!     pub size: i32,
//!     /// The storage class.
//!     #[crd(immutable, max_length = 63)]
//!     pub class: String,
//! }
//!
//! # #[cfg(not(feature = "cli"))] fn main() {}
//! # #[cfg(feature = "cli")]
//! fn main() -> std::process::ExitCode {
//!     crdgen::run(crdgen::registry![Cache])
//! }
//! ```
//!
//! | Feature | Gives |
//! |---|---|
//! | none | [`api`], [`marker`], [`conditions`] and [`Conversion`], light enough for an operator's API crate |
//! | `cli` | `registry!`, `Registry` and `run` |

// A module imports only from those above it.

pub mod conditions;
pub mod marker;

mod attribute;
mod convert;

pub use convert::{Conversion, ConversionError};

#[cfg(feature = "cli")]
mod generate;

#[cfg(feature = "cli")]
mod project;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "cli")]
pub use {
    cli::run,
    crdgen_engine::{
        Change, Crds, Finding, Impact, Patch, ReadError, Severity, Target, TargetError, Targets,
        Verdict,
    },
    generate::registry::{
        AdmissionWebhook, BuildError, FailurePolicy, Format, Operation, Options, Registry,
        Resource, Role, Selector, SideEffects, Verb, Webhook,
    },
};

/// Lets a struct or an enum, its fields and its variants take `#[crd(..)]`. Put it above the derive.
///
/// ```
/// # use crdgen_core as crdgen;
/// #[crdgen::api]
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// #[serde(rename_all = "camelCase")]
/// #[crd(exactly_one_of(image_name, chart))]
/// struct AppSpec {
///     image_name: Option<String>,
///     chart: Option<String>,
///     #[crd(default = "standard", immutable(message = "create another App"))]
///     class: String,
///     #[crd(default, list_type = "set", items(format = "hostname"))]
///     hosts: Vec<String>,
/// }
///
/// let spec: AppSpec = serde_json::from_str(r#"{"chart": "cache"}"#)?;
/// assert_eq!(spec.class, "standard");
/// # Ok::<(), serde_json::Error>(())
/// ```
///
/// Each key is the name of a [`marker`] in snake case, and expands to that marker. `default` also
/// sets serde's default, and `title` and `example` are handed on to schemars.
///
/// A key on a struct names that struct's fields by their identifiers. The fields of any other type
/// are named as they are on the wire, in strings.
///
/// If the dependency is not called `crdgen`, write `#[crdgen_core::api(crate = crdgen_core)]`.
///
pub use crdgen_macros::api;

/// What crdgen's own crates, `crdgen` and `crdgen-import`, build on: the command line, reading CRDs,
/// the output folder, and names for the types in a CRD.
///
/// Those crates pin this one with `=`, so any release may change this module. An operator does not need it.
#[cfg(feature = "cli")]
pub mod toolkit {
    pub use crate::cli::bundled::mark_as_bundled;
    pub use crate::cli::error::with_help;
    pub use crate::cli::handover::{DeclaredKind, Generator, Handover};
    pub use crate::cli::input_crds::InputCrds;
    pub use crate::cli::output::{Outcome, eprint_line, print_line};
    pub use crate::cli::server::Args as ServerFlags;
    pub use crate::cli::{command_line, exit_code, generator_for, run_command};
    pub use crate::generate::naming::{
        ChosenName, Identities, Identity, Kind, KindPath, MergedType, NameSource, Names,
        PER_FIELD_KEYWORDS, Purpose, by_version, is_struct_or_enum, lower_first, pascal_case,
        singular, snake_case, string_values,
    };
    pub use crate::generate::patterns::QUANTITY;
    pub use crate::generate::render::without_actions;
}

/// What the macros expand to.
#[doc(hidden)]
pub mod __private {
    pub use serde::Serialize;

    pub use crate::attribute::{LacksSchema, SchemaOf, schemars};
    #[cfg(feature = "cli")]
    pub use crate::generate::registry::{WithSchema, WithoutSchema};
    pub use crate::marker::hint::Here;
}
