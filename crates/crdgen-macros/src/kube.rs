//! Lets crdgen call kube's `crd()` for a kind whose schema kube cannot write.

use quote::quote;
use syn::{Attribute, Meta, parse_quote};

use crate::entry::{Arguments, Entry, list_of};

/// Whether the type is the spec of a kind.
pub(crate) fn is_kind(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|one| one.path().is_ident("kube"))
}

/// Points kube's derive at crdgen-core's stand-in for schemars, unless the author has chosen a path.
pub(crate) fn redirect_schemars(attributes: &mut Vec<Attribute>, crdgen: &syn::Path) {
    let path = quote!(#crdgen::__private::schemars).to_string();
    for attribute in attributes
        .iter_mut()
        .filter(|one| one.path().is_ident("kube"))
    {
        let Meta::List(list) = &mut attribute.meta else {
            continue;
        };
        let mut entries = list_of::<Entry>(list.tokens.clone()).unwrap_or_default();
        let Some(crates) = entries.iter_mut().find(|entry| entry.key == "crates") else {
            continue;
        };
        // kube takes `crates(..)` only once.
        if let Ok(chosen) = crates.entries("")
            && !chosen.iter().any(|entry| entry.key == "schemars")
        {
            crates.arguments = Arguments::List(quote!(#(#chosen,)* schemars = #path));
            list.tokens = quote!(#(#entries),*);
        }
        return;
    }
    attributes.push(parse_quote!(#[kube(crates(schemars = #path))]));
}
