//! Reads attributes through `cfg_attr`.
//!
//! The compiler resolves `cfg_attr` on the type before it calls the macro, but not on the fields and
//! the variants. So whatever is made of an attribute there must carry that attribute's conditions.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, Meta, parse_quote};

use crate::entry::{Entry, list_of};

/// The predicates of the `cfg_attr`s around an attribute. All of them must hold.
#[derive(Clone, Default)]
pub(crate) struct Conditions(Vec<TokenStream>);

impl Conditions {
    pub(crate) fn always_hold(&self) -> bool {
        self.0.is_empty()
    }

    /// One predicate, for `cfg`.
    pub(crate) fn predicate(&self) -> TokenStream {
        match self.0.as_slice() {
            [only] => only.clone(),
            several => quote!(all(#(#several),*)),
        }
    }

    /// The attribute `#[content]`, under these conditions.
    pub(crate) fn attribute(&self, content: impl ToTokens) -> Attribute {
        if self.always_hold() {
            return parse_quote!(#[#content]);
        }
        let predicate = self.predicate();
        parse_quote!(#[cfg_attr(#predicate, #content)])
    }

    /// These conditions, and those of each `#[cfg(..)]` among the attributes.
    pub(crate) fn and_cfg_of(&self, attributes: &[Attribute]) -> Self {
        let own = named(attributes, "cfg").map(|(conditions, predicate)| {
            if conditions.always_hold() {
                return predicate;
            }
            let applies = conditions.predicate();
            quote!(any(not(#applies), #predicate))
        });
        Self(self.0.iter().cloned().chain(own).collect())
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        Self([&self.0[..], &other.0].concat())
    }
}

/// The attributes that one attribute stands for: itself, or those inside a `cfg_attr`.
pub(crate) fn parts(attribute: &Attribute) -> Vec<(Conditions, Meta)> {
    parts_under(&Conditions::default(), &attribute.meta)
}

fn parts_under(conditions: &Conditions, meta: &Meta) -> Vec<(Conditions, Meta)> {
    if let Meta::List(list) = meta
        && list.path.is_ident("cfg_attr")
    {
        let mut tokens = list.tokens.clone().into_iter();
        let is_comma =
            |token: &TokenTree| matches!(token, TokenTree::Punct(p) if p.as_char() == ',');
        let predicate = tokens.by_ref().take_while(|token| !is_comma(token));
        let conditions = conditions.and(&Conditions(vec![predicate.collect()]));
        if let Ok(inner) = list_of::<Meta>(tokens.collect()) {
            return (inner.iter())
                .flat_map(|meta| parts_under(&conditions, meta))
                .collect();
        }
    }
    vec![(conditions.clone(), meta.clone())]
}

/// What stands in the brackets of each `#[name(..)]`.
pub(crate) fn named<'a>(
    attributes: &'a [Attribute],
    name: &'a str,
) -> impl Iterator<Item = (Conditions, TokenStream)> + 'a {
    (attributes.iter().flat_map(parts)).filter_map(move |(conditions, meta)| match meta {
        Meta::List(list) if list.path.is_ident(name) => Some((conditions, list.tokens)),
        _ => None,
    })
}

/// Each use of `key` in `#[schemars(..)]` and then in `#[serde(..)]`, which is the order in which
/// schemars heeds them. An attribute that does not parse is left for its own derive to report.
pub(crate) fn settings(attributes: &[Attribute], key: &str) -> Vec<(Conditions, Entry)> {
    let mut found = Vec::new();
    for (conditions, list) in named(attributes, "schemars").chain(named(attributes, "serde")) {
        let entries = list_of::<Entry>(list).into_iter().flatten();
        found.extend(
            (entries.filter(|entry| entry.key == key)).map(|entry| (conditions.clone(), entry)),
        );
    }
    found
}

/// Whether serde or schemars is given one of these keys, under any condition.
pub(crate) fn has_setting(attributes: &[Attribute], keys: &[&str]) -> bool {
    keys.iter().any(|key| !settings(attributes, key).is_empty())
}

/// Whether one of these names is derived, by any path.
pub(crate) fn derives(attributes: &[Attribute], names: &[&str]) -> bool {
    named(attributes, "derive")
        .flat_map(|(_, list)| list_of::<syn::Path>(list).unwrap_or_default())
        .filter_map(|path| Some(path.segments.last()?.ident.to_string()))
        .any(|derived| names.contains(&derived.as_str()))
}
