//! Chooses a Rust type and markers for each schema node. The types get their names later, in
//! `modules`.

mod build;
mod defaults;
mod define;
mod embed;
mod markers;
mod model;
mod root;
mod scalars;
mod tagged;

pub(crate) use build::{Types, is_opaque};
pub(crate) use model::{
    Body, Definition, Field, Literal, Presence, StoredType, TaggedVariant, Ty, TypeId,
};
pub(crate) use root::{Root, RootForm};
