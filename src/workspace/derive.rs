//! Reads the attributes of a Rust item: what it derives, what it tells kube, and its conditions.

use std::collections::BTreeSet;

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Token};

/// An item's attributes, with each `cfg_attr` taken to hold unless it is for tests.
pub(super) struct Attributes {
    metas: Vec<Meta>,
    /// The Cargo features that the item, or its derive of `CustomResource`, needs.
    pub features: BTreeSet<String>,
    pub is_test_only: bool,
}

impl Attributes {
    pub(super) fn of(attributes: &[Attribute]) -> Self {
        let mut read = Self {
            metas: Vec::new(),
            features: BTreeSet::new(),
            is_test_only: false,
        };
        for Attribute { meta, .. } in attributes {
            match &arguments(meta)[..] {
                [condition] if meta.path().is_ident("cfg") => {
                    read.is_test_only |= needs_test(condition);
                    read.features.extend(features(condition));
                }
                [condition, inner @ ..] if meta.path().is_ident("cfg_attr") => {
                    if needs_test(condition) {
                        continue;
                    }
                    if inner.iter().any(|meta| derives(meta, "CustomResource")) {
                        read.features.extend(features(condition));
                    }
                    read.metas.extend_from_slice(inner);
                }
                _ => read.metas.push(meta.clone()),
            }
        }
        read
    }

    pub(super) fn derives(&self, name: &str) -> bool {
        self.metas.iter().any(|meta| derives(meta, name))
    }

    /// The file in `#[path = ".."]`.
    pub(super) fn path(&self) -> Option<String> {
        self.metas.iter().find_map(|meta| text(meta, "path"))
    }

    /// Each value of `key` in `#[kube(key = "..")]`.
    pub(super) fn kube(&self, key: &str) -> Vec<String> {
        let lists = self
            .metas
            .iter()
            .filter(|meta| meta.path().is_ident("kube"));
        let entries = lists.flat_map(arguments);
        entries.filter_map(|entry| text(&entry, key)).collect()
    }
}

fn arguments(meta: &Meta) -> Vec<Meta> {
    let Meta::List(list) = meta else {
        return Vec::new();
    };
    let parsed = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    parsed.map(Vec::from_iter).unwrap_or_default()
}

fn text(meta: &Meta, key: &str) -> Option<String> {
    match &meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) if meta.path().is_ident(key) => Some(text.value()),
        _ => None,
    }
}

fn derives(meta: &Meta, name: &str) -> bool {
    let is_named = |derived: &Meta| {
        let last = derived.path().segments.last();
        last.is_some_and(|last| last.ident == name)
    };
    meta.path().is_ident("derive") && arguments(meta).iter().any(is_named)
}

fn needs_test(condition: &Meta) -> bool {
    condition.path().is_ident("test")
        || condition.path().is_ident("all") && arguments(condition).iter().any(needs_test)
}

/// Features that make the condition hold. Of the alternatives in `any`, the first is enough.
fn features(condition: &Meta) -> Vec<String> {
    let mut of_each = arguments(condition).into_iter().map(|one| features(&one));
    if condition.path().is_ident("all") {
        of_each.flatten().collect()
    } else if condition.path().is_ident("any") {
        of_each.find(|names| !names.is_empty()).unwrap_or_default()
    } else {
        Vec::from_iter(text(condition, "feature"))
    }
}
