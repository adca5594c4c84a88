//! What a Cargo workspace holds, found without building it: its packages, and the kinds in their
//! source.

pub(crate) mod cargo;
mod derive;
pub(crate) mod kinds;
mod modules;
