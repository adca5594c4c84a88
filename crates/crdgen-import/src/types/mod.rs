//! Chooses a Rust type and markers for each schema node. The types get their names later, in
//! `modules`.

mod build;
mod defaults;
mod define;
mod integers;
mod markers;
mod model;
mod root;

pub(crate) use build::{Types, is_opaque};
pub(crate) use model::{Body, Definition, Field, Literal, Presence, Ty, TypeId};
pub(crate) use root::{Root, RootForm};
