//! The attribute `#[crdgen::api]`, which crdgen-core exports and documents.
//!
//! This crate knows only syntax. It rewrites each `#[crd(..)]` into crdgen's markers and serde's
//! attributes, and the markers do the work.

// A module imports only from those above it.

mod suggest;

mod entry;

mod attributes;

mod keys;

mod names;

mod markers;

mod defaults;

mod kube;

mod item;

use proc_macro::TokenStream;

/// The procedural macro is defined in `crdgen-macros`.
#[proc_macro_attribute]
pub fn api(arguments: TokenStream, item: TokenStream) -> TokenStream {
    item::expand(arguments.into(), item.into()).into()
}
