//! The names that the configuration gives, and those that the last import gave.

use std::fmt::Write;

use crdgen_core::__private::{ChosenName, Names, Place};

use super::Tree;

const HEADER: &str = "# The types' names, which the next import keeps. Change one with `typeNames` in .crdgen.yaml.\n";

#[derive(Debug, thiserror::Error)]
pub(crate) enum NameError {
    #[error(
        "`typeNames` has `{0}`, and no struct or enum stands there: correct the path, or remove the entry"
    )]
    NoType(Place),
    #[error(
        "`typeNames` calls `{0}` `{1}`, which is the name of a kind or of another type: choose another"
    )]
    Taken(Place, String),
    #[error(
        "`typeNames` calls `{0}` `{1}`, and another place with the same type `{2}`: remove one entry"
    )]
    NamedTwice(Place, String, String),
}

/// A line for each type: its name, and a place that has it.
pub(super) fn write<'n>(named: impl Iterator<Item = (&'n Place, &'n str)>) -> String {
    let mut text = HEADER.to_owned();
    for (place, name) in named {
        let _ = writeln!(text, "{name} {place}");
    }
    text
}

pub(super) fn read(text: &str) -> impl Iterator<Item = ChosenName> {
    text.lines().filter_map(|line| {
        let (name, place) = line
            .split_once(' ')
            .filter(|(name, _)| Names::is_legal(name))?;
        Some(ChosenName {
            place: Place::parse(place)?,
            name: name.to_owned(),
        })
    })
}

/// Each entry about an imported kind must have taken effect. One configuration may serve several imports.
pub(super) fn check(tree: &Tree, chosen: &[ChosenName]) -> Result<(), NameError> {
    for ChosenName { place, name } in chosen {
        let (mut has_kind, mut has_type) = (false, false);
        for module in &tree.modules {
            for kind in module.kinds.iter().map(|item| item.root.kind) {
                has_kind |= kind.name() == place.kind
                    && place
                        .api_version
                        .as_ref()
                        .is_none_or(|own| *own == module.api_version);
                let Some(shape) = place
                    .type_in(kind)
                    .and_then(|schema| tree.types(module).shapes.get(schema))
                else {
                    continue;
                };
                has_type = true;
                match module.names.get(shape).unwrap_or_default() {
                    given if given == name => {}
                    given if chosen.iter().any(|other| other.name == given) => {
                        return Err(NameError::NamedTwice(
                            place.clone(),
                            name.clone(),
                            given.to_owned(),
                        ));
                    }
                    _ => return Err(NameError::Taken(place.clone(), name.clone())),
                }
            }
        }
        if has_kind && !has_type {
            return Err(NameError::NoType(place.clone()));
        }
    }
    Ok(())
}
