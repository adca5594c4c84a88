//! Gives each type a name, a module and a file.

pub(crate) mod chosen_names;
mod groups;
mod tree;
pub(crate) mod unfit_bounds;
mod warnings;

pub(crate) use groups::Groups;
pub(crate) use tree::{COMMON, Home, Item, KindItem, Module, StandIn, Tree};
pub(crate) use warnings::Warnings;
