//! An enum's variants as one structural schema.
//!
//! In a CRD, a branch of `oneOf` can check a field but cannot declare it. So the fields of every
//! variant are declared on the enum itself, and each branch keeps only its variant's own checks:
//!
//! ```text
//! oneOf:                                      properties: {git: {..}, image: {..}}
//! - {properties: {git: {..}}, required: [git]}     =>     oneOf:
//! - {properties: {image: {..}}, required: [image]}        - required: [git]
//!                                                         - required: [image]
//! ```

use std::collections::BTreeSet;

use crdgen_engine::model::{Junctor, Rule, Type, Variant, cel_name};
use serde_json::Value;

use super::cel_text::quote;
use super::draft::{Draft, Edit, Note, type_test, unit};
use super::tighten::extend_new;
use super::variant_branches::{Loss, VariantBranches};
use super::widen::widen;
use crate::generate::stated::{HasStated, VariantBranch};

pub(super) fn one_of(variants: Vec<Draft>) -> Draft {
    unite(variants, Junctor::OneOf)
}

pub(super) fn any_of(variants: Vec<Draft>) -> Draft {
    unite(variants, Junctor::AnyOf)
}

fn unite(all: Vec<Draft>, junctor: Junctor) -> Draft {
    let nullable = all.iter().any(|variant| variant.nullable);
    let mut variants: Vec<Draft> = Vec::with_capacity(all.len());
    extend_new(
        &mut variants,
        all.into_iter().filter(|variant| !variant.has(&Note::Unit)),
    );
    let docs = match junctor {
        Junctor::OneOf => take_docs(&mut variants),
        _ => Vec::new(),
    };
    let mut united = match variants.len() {
        0 => unit(),
        1 => variants.remove(0),
        _ => merge(variants, junctor),
    };
    united.nullable |= nullable;
    extend_new(&mut united.origin.variants, docs);
    united
}

fn merge(mut variants: Vec<Draft>, junctor: Junctor) -> Draft {
    let rules = guard_rules(&mut variants);
    if is_adjacently_tagged(&variants) {
        // serde refuses content beside the tag of a unit variant.
        let units = variants
            .iter_mut()
            .filter(|variant| variant.properties.len() == 1);
        units.for_each(|unit| unit.note(Note::Closed));
    }
    // serde refuses any key beside the tag and the name of the inner enum's variant.
    let wrappers = variants
        .iter_mut()
        .filter(|variant| is_tagged_enum_wrapper(variant));
    wrappers.for_each(|variant| variant.note(Note::Closed));
    let is_exclusive = junctor == Junctor::OneOf && variants.iter().all(is_externally_tagged);
    // An enum that also has a string variant has no type, so the server prunes nothing. The schema
    // must then refuse a second key, as serde does.
    if is_exclusive && variants.iter().any(|variant| !variant.is(Type::Object)) {
        let with_data = variants
            .iter_mut()
            .filter(|variant| variant.is(Type::Object));
        with_data.for_each(|variant| variant.note(Note::Closed));
    }
    let mut wide = widen(&variants.iter().collect::<Vec<_>>());
    // A variant's description and type name do not describe the whole enum.
    (
        wide.description,
        wide.title,
        wide.origin.type_name,
        wide.origin.type_doc,
    ) = Default::default();
    let mut variant_branches = VariantBranches::new(is_exclusive);
    let mut branches = Vec::new();
    for variant in &variants {
        let mut branch = variant_branches.of(variant, &wide);
        // A hand-written branch often requires a field that only the object around it declares.
        let is_self_contained =
            (variant.required.iter()).all(|name| variant.properties.contains_key(name));
        if is_self_contained {
            branch.stated_mut().variant = Some(Box::new(VariantBranch {
                own_fields: variant.properties.keys().cloned().collect(),
                foreign_fields: if is_exclusive {
                    Vec::new()
                } else {
                    foreign_fields(variant, &wide)
                },
                ..VariantBranch::default()
            }));
        }
        branches.push(branch);
    }
    if let Some(loss) = variant_branches.loss {
        wide.warn_loose(loss.what(), loss.help());
    }
    if variant_branches.has_dropped_rule {
        wide.note(Note::DroppedRule);
    }
    extend_new(&mut wide.rules, rules);
    if !says_nothing(&branches, &wide) {
        match junctor {
            Junctor::OneOf if variant_branches.loss.is_none_or(|loss| loss == Loss::Rule) => {
                wide.one_of = branches
            }
            _ => wide.any_of = branches,
        }
    }
    wide
}

/// The fields that only other variants have, unless this variant already refuses them or keeps them.
fn foreign_fields(variant: &Draft, wide: &Draft) -> Vec<String> {
    let keeps_any = variant.preserve_unknown_fields || variant.values().is_some();
    if !variant.is(Type::Object) || variant.has(&Note::Closed) || keeps_any {
        return Vec::new();
    }
    let names = wide.properties.keys();
    names
        .filter(|name| !variant.properties.contains_key(*name))
        .cloned()
        .collect()
}

/// Whether the branches refuse nothing, because every value of `wide` passes some branch.
fn says_nothing(branches: &[Draft], wide: &Draft) -> bool {
    let is_list_of_values = |branch: &Draft| {
        let rest = Draft {
            enum_values: Vec::new(),
            ..branch.clone()
        };
        !wide.enum_values.is_empty() && rest == Draft::default()
    };
    let takes_all = |ty| branches.contains(&type_test(ty));
    branches.contains(&Draft::default())
        || branches.iter().all(is_list_of_values)
        || wide.int_or_string && takes_all(Type::String) && takes_all(Type::Number)
}

fn is_externally_tagged(variant: &Draft) -> bool {
    !variant.is(Type::Object) || variant.properties.len() == 1 && variant.required.len() == 1
}

/// Whether the variant is a tag and an externally tagged enum, and nothing else.
fn is_tagged_enum_wrapper(variant: &Draft) -> bool {
    let is_one_key = |branch: &Draft| branch.required.len() == 1 && branch.properties.is_empty();
    tag(variant).is_some()
        && variant.properties.len() == variant.one_of.len() + 1
        && variant.one_of.len() > 1
        && variant.one_of.iter().all(is_one_key)
}

/// Whether every variant has a tag, and the variants have just one other field between them.
fn is_adjacently_tagged(variants: &[Draft]) -> bool {
    let names: BTreeSet<_> = variants
        .iter()
        .flat_map(|variant| variant.properties.keys())
        .collect();
    names.len() == 2
        && variants
            .iter()
            .all(|variant| tag(variant).is_some() && variant.values().is_none())
}

/// The field that says which variant this is, and its value there.
fn tag(variant: &Draft) -> Option<(&str, &Value)> {
    variant
        .properties
        .iter()
        .find_map(|(name, field)| match field.enum_values.as_slice() {
            [value] if variant.requires(name) && field.origin.type_name.is_none() => {
                Some((name.as_str(), value))
            }
            _ => None,
        })
}

/// The tag, the value or the key by which an object chooses this variant.
pub(super) fn selecting_value(variant: &Draft) -> Option<Value> {
    match (tag(variant), variant.enum_values.as_slice()) {
        (Some((_, value)), _) | (_, [value]) => Some(value.clone()),
        _ if is_externally_tagged(variant) => {
            Some(variant.properties.keys().next()?.as_str().into())
        }
        _ => None,
    }
}

/// Takes each variant's doc comment, for the list in the enum's description. An externally tagged
/// variant also keeps it on the field that is named after the variant.
fn take_docs(variants: &mut [Draft]) -> Vec<Variant> {
    let mut docs = Vec::new();
    for variant in variants {
        let is_own = |_: &String| variant.origin.type_doc.is_none() || tag(variant).is_some();
        let Some(doc) = variant.description.clone().filter(is_own) else {
            continue;
        };
        let Some(value) = selecting_value(variant) else {
            continue;
        };
        if tag(variant).is_none()
            && let Some(field) = variant.properties.values_mut().next()
        {
            field.description = Some(doc.clone());
        }
        variant.description = None;
        docs.push(Variant { value, doc });
    }
    docs
}

/// A branch cannot hold CEL rules. So each variant's rules move to the enum, with a guard that lets
/// the other variants pass.
fn guard_rules(variants: &mut [Draft]) -> Vec<Rule> {
    if !variants.iter().all(|variant| variant.is(Type::Object)) {
        return Vec::new();
    }
    let mut rules = Vec::new();
    for index in 0..variants.len() {
        let variant = &variants[index];
        let is_its_own = |name: &&String| {
            variants
                .iter()
                .filter(|other| other.properties.contains_key(*name))
                .count()
                == 1
        };
        let other_variant = match tag(variant) {
            Some((name, Value::String(value))) => {
                cel_name::escape(name).map(|name| format!("self.{name} != {}", quote(value)))
            }
            _ => (variant
                .required
                .iter()
                .filter(is_its_own)
                .find_map(|name| cel_name::escape(name)))
            .map(|name| format!("!has(self.{name})")),
        };
        if let Some(other_variant) = other_variant {
            rules.extend(variants[index].rules.drain(..).map(|rule| Rule {
                rule: format!("{other_variant} || ({})", rule.rule),
                ..rule
            }));
        }
    }
    rules
}
