//! The names that the configuration gives, and those that the last import gave.

use std::fmt::Write;

use crdgen_core::toolkit::{ChosenName, KindPath, NameSource, Names};
use crdgen_engine::model::Schema;

use super::tree::Tree;
use crate::kubernetes::{Embedding, Unusable};
use crate::types::TypeId;

pub(crate) const HEADER: &str = "# The types' names, which the next import keeps. Change one with `typeNames` in .crdgen.yaml.\n";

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
    /// The name is written like a type of k8s-openapi, but the import knows no such type.
    #[error("`typeNames` calls `{path}` `{name}`, which is no type that `import` knows: {help}")]
    UnknownType {
        /// The entry's path.
        path: KindPath,
        /// The entry's type.
        name: String,
        /// What to write instead.
        help: String,
    },
    /// The type of k8s-openapi would lose a part of an object.
    #[error(
        "`typeNames` calls `{path}` `{name}`, but `{part}` {reason}: remove the entry, or correct the CRD"
    )]
    Misfit {
        /// The entry's path.
        path: KindPath,
        /// The entry's type.
        name: String,
        /// The path of that part, from the type.
        part: String,
        /// Why the type has no room for that part.
        reason: &'static str,
    },
}

/// The tree's lines of `.crdgen-names`. Each line has a type's name, and the path of a field of that type.
pub(crate) fn write(tree: &Tree) -> String {
    let mut text = String::new();
    for module in &tree.modules {
        for item in &module.items {
            if let TypeId::Node(identity) = item.id
                && let Some(kind_path) = module.names.kind_path(identity)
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
            source: NameSource::EarlierImport,
        })
    })
}

/// Checks that each chosen name was given to its type. An entry about a kind that is not in this
/// import is skipped, because one configuration may serve several imports.
pub(crate) fn check(tree: &Tree, chosen: &[ChosenName]) -> Result<(), Box<NameError>> {
    for entry in chosen {
        let (mut has_kind, mut has_type) = (false, false);
        for module in &tree.modules {
            let identities = &tree.types(module).identities;
            for kind in module.kinds.iter().map(|item| item.root.kind) {
                has_kind |= entry.kind_path.is_in(kind);
                let node = entry.kind_path.type_in(kind);
                let Some(identity) = node.and_then(|node| identities.get(node)) else {
                    continue;
                };
                has_type = true;
                let merged = identities.merged(identity);
                let given = match &merged.chosen {
                    Some(first) if first.is_kubernetes() || entry.is_kubernetes() => {
                        first.name.as_str()
                    }
                    _ => module.names.get(identity).unwrap_or_default(),
                };
                let (kind_path, name) = (entry.kind_path.clone(), entry.name.clone());
                if given != name && chosen.iter().any(|other| other.name == given) {
                    return Err(NameError::NamedTwice(kind_path, name, given.to_owned()).into());
                } else if given != name {
                    return Err(NameError::Taken(kind_path, name).into());
                } else if entry.is_kubernetes() {
                    check_kubernetes_type(merged.schema, kind_path, name)?;
                }
            }
        }
        if has_kind && !has_type {
            return Err(NameError::NoType(entry.kind_path.clone()).into());
        }
    }
    Ok(())
}

fn check_kubernetes_type(
    schema: &Schema,
    path: KindPath,
    name: String,
) -> Result<(), Box<NameError>> {
    let error = match Embedding::named(schema, &name) {
        Ok(_) => return Ok(()),
        Err(Unusable::Unknown(nearest)) => NameError::UnknownType {
            path,
            name,
            help: nearest.map_or_else(
                || "name a struct that is part of a pod, a service or a claim, such as `corev1::EnvVar`".to_owned(),
                |nearest| format!("did you mean `{nearest}`?"),
            ),
        },
        Err(Unusable::Misfit(misfit)) => NameError::Misfit {
            path,
            name,
            part: misfit.path().to_string(),
            reason: misfit.reason,
        },
    };
    Err(error.into())
}
