//! The names that the configuration gives, and those that the last import gave.

use std::fmt::Write;

use crdgen_core::toolkit::{ChosenName, KindPath, Names};

use super::tree::Tree;
use crate::types::TypeId;

const HEADER: &str = "# The types' names, which the next import keeps. Change one with `typeNames` in .crdgen.yaml.\n";

/// Why a name that the user has chosen cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum NameError {
    /// The path leads to no struct or enum.
    #[error(
        "`typeNames` has `{0}`, and no struct or enum stands there: correct the path, or remove the entry"
    )]
    NoType(KindPath),
    /// A kind or another type has this name.
    #[error(
        "`typeNames` calls `{0}` `{1}`, which is the name of a kind or of another type: choose another"
    )]
    Taken(KindPath, String),
    /// Another path leads to the same type, and has given it the second name.
    #[error(
        "`typeNames` calls `{0}` `{1}`, and another place with the same type `{2}`: remove one entry"
    )]
    NamedTwice(KindPath, String, String),
}

/// The text of `.crdgen-names`. Each line has a type's name, and the path of a field of that type.
pub(crate) fn write(tree: &Tree) -> String {
    let mut text = HEADER.to_owned();
    for module in &tree.modules {
        for item in &module.items {
            if let TypeId::Shape(shape) = item.id
                && let Some(kind_path) = module.names.kind_path(shape)
            {
                let _ = writeln!(text, "{} {kind_path}", item.name);
            }
        }
    }
    text
}

pub(crate) fn read(text: &str) -> impl Iterator<Item = ChosenName> {
    text.lines().filter_map(|line| {
        let (name, kind_path) = line
            .split_once(' ')
            .filter(|(name, _)| Names::is_legal(name))?;
        Some(ChosenName {
            kind_path: KindPath::parse(kind_path)?,
            name: name.to_owned(),
        })
    })
}

/// Checks that each chosen name was given to its type. An entry about a kind that is not in this
/// import is skipped, because one configuration may serve several imports.
pub(crate) fn check(tree: &Tree, chosen: &[ChosenName]) -> Result<(), NameError> {
    for ChosenName { kind_path, name } in chosen {
        let (mut has_kind, mut has_type) = (false, false);
        for module in &tree.modules {
            for kind in module.kinds.iter().map(|item| item.root.kind) {
                has_kind |= kind_path.is_in(kind);
                let shapes = &tree.types(module).shapes;
                let Some(shape) = kind_path.type_in(kind).and_then(|at| shapes.get(at)) else {
                    continue;
                };
                has_type = true;
                let given = module.names.get(shape).unwrap_or_default();
                if given == name {
                    continue;
                }
                let (kind_path, name) = (kind_path.clone(), name.clone());
                if chosen.iter().any(|other| other.name == given) {
                    return Err(NameError::NamedTwice(kind_path, name, given.to_owned()));
                }
                return Err(NameError::Taken(kind_path, name));
            }
        }
        if has_kind && !has_type {
            return Err(NameError::NoType(kind_path.clone()));
        }
    }
    Ok(())
}
