//! Legal and distinct names for fields, variants and modules.

use std::collections::HashSet;

use crdgen_core::toolkit::{lower_first, pascal_case, snake_case};

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self Self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

/// A value of serde's `rename_all`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Case {
    Unchanged,
    Camel,
    Lower,
    Upper,
    Kebab,
    Snake,
    ScreamingSnake,
}

impl Case {
    pub(crate) fn attribute(self) -> Option<&'static str> {
        Some(match self {
            Self::Unchanged => return None,
            Self::Camel => "camelCase",
            Self::Lower => "lowercase",
            Self::Upper => "UPPERCASE",
            Self::Kebab => "kebab-case",
            Self::Snake => "snake_case",
            Self::ScreamingSnake => "SCREAMING_SNAKE_CASE",
        })
    }

    /// The `rename_all` under which the fewest variants need a `rename` of their own. Each pair is
    /// a variant's identifier and its name in JSON.
    pub(crate) fn of_variants(variants: &[(&str, &str)]) -> Self {
        use Case::*;
        let renamed = |case: &Self| {
            let is_renamed = |(variant, wire): &&(&str, &str)| case.variant(variant) != *wire;
            variants.iter().filter(is_renamed).count()
        };
        let all = [Unchanged, Camel, Lower, Upper, Kebab, Snake, ScreamingSnake];
        all.into_iter().min_by_key(renamed).unwrap_or(Unchanged)
    }

    /// The variant's name in JSON under this `rename_all`.
    pub(crate) fn variant(self, variant: &str) -> String {
        let parted = |mark: &str| {
            let mut parted = String::new();
            for letter in variant.chars() {
                if letter.is_ascii_uppercase() && !parted.is_empty() {
                    parted += mark;
                }
                parted.push(letter.to_ascii_lowercase());
            }
            parted
        };
        match self {
            Self::Unchanged => variant.to_owned(),
            Self::Camel => lower_first(variant),
            Self::Lower => variant.to_ascii_lowercase(),
            Self::Upper => variant.to_ascii_uppercase(),
            Self::Kebab => parted("-"),
            Self::Snake => parted("_"),
            Self::ScreamingSnake => parted("_").to_ascii_uppercase(),
        }
    }
}

pub(crate) fn capitalised(word: &str) -> String {
    let (first, rest) = word.split_at_checked(1).unwrap_or_default();
    first.to_ascii_uppercase() + rest
}

/// The field's name in JSON under `rename_all = "camelCase"`.
pub(crate) fn camel_field(field: &str) -> String {
    lower_first(&String::from_iter(field.split('_').map(capitalised)))
}

/// A distinct identifier in snake case for each name. The identifiers in `taken` are avoided.
pub(crate) fn snake_names(names: &[&str], taken: &[&str]) -> Vec<String> {
    let legal = |name: &&str| match snake_case(name) {
        name if is_keyword(&name) => format!("{name}_"),
        name if name.starts_with(|first: char| first.is_ascii_digit()) => format!("_{name}"),
        name => name,
    };
    let is_natural = |identifier: &str, name: &str| camel_field(identifier) == name;
    let identifiers = names.iter().map(legal).collect();
    distinct(names, identifiers, taken, "_", is_natural)
}

pub(crate) fn variant_names(values: &[&str]) -> Vec<String> {
    let legal = |value: &&str| match pascal_case(value) {
        name if is_keyword(&name) => format!("{name}Value"),
        name if name.starts_with(|first: char| first.is_ascii_digit()) => format!("V{name}"),
        name => name,
    };
    let identifiers = values.iter().map(legal).collect();
    distinct(values, identifiers, &[], "", str::eq)
}

fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == name)
}

/// Makes the identifiers distinct by adding `mark` and a number. If several names share an
/// identifier, the name that needs no `rename` keeps it, which `is_natural` decides.
fn distinct(
    names: &[&str],
    mut identifiers: Vec<String>,
    taken: &[&str],
    mark: &str,
    is_natural: impl Fn(&str, &str) -> bool,
) -> Vec<String> {
    let mut taken: HashSet<_> = taken.iter().map(|&name| name.to_owned()).collect();
    let mut order = Vec::from_iter(0..names.len());
    order.sort_by_key(|&at| !is_natural(&identifiers[at], names[at]));
    order.retain(|&at| !taken.insert(identifiers[at].clone()));
    for at in order {
        let stem = identifiers[at].trim_end_matches('_');
        let mut numbered = (2..).map(|number| format!("{stem}{mark}{number}"));
        identifiers[at] = numbered
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default();
    }
    identifiers
}
