//! `default = EXPRESSION`, as the function that serde asks for.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Generics, Ident, Type};

use crate::attributes::Conditions;
use crate::entry::{literal, string};

/// The default functions of one type. They are associated functions, so that an expression can use
/// `Self` and the type's parameters.
pub(crate) struct Defaults {
    owner: Ident,
    generics: Generics,
    functions: Vec<TokenStream>,
}

impl Defaults {
    pub(crate) fn new(owner: &Ident, generics: &Generics) -> Self {
        Self {
            owner: owner.clone(),
            generics: generics.clone(),
            functions: Vec::new(),
        }
    }

    /// Adds a function that gives `value`, and returns its path as serde takes it.
    pub(crate) fn add(&mut self, value: &Expr, ty: &Type, conditions: &Conditions) -> String {
        let name = format_ident!("__crd_default_{}", self.functions.len());
        let span = Span::call_site().located_at(value.span());
        let mut body = quote!(#value);
        if string(value).is_some() {
            body = quote_spanned!(span=> ::core::convert::From::from(#body));
        }
        if literal(value).is_some() && is_option(ty) {
            body = quote_spanned!(span=> ::core::option::Option::Some(#body));
        }
        let predicate = conditions.predicate();
        let cfg = (!conditions.always_hold()).then(|| quote!(#[cfg(#predicate)]));
        self.functions
            .push(quote!(#cfg fn #name() -> #ty { #body }));
        // The path names the type, because serde's derive calls it where `Self` is a visitor.
        let (owner, (_, parameters, _)) = (&self.owner, self.generics.split_for_impl());
        let parameters = parameters.as_turbofish();
        quote!(#owner #parameters::#name).to_string()
    }

    /// The bounds that schemars needs in order to write a default of this type into the schema. Without
    /// them it would leave the default out in silence. `None` if the type names no type parameter.
    pub(crate) fn bounds(&self, ty: &Type, crdgen: &syn::Path) -> Option<String> {
        let parameters = self
            .generics
            .type_params()
            .map(|parameter| &parameter.ident);
        let named = Vec::from_iter(parameters.filter(|name| names(ty.to_token_stream(), name)));
        let traits =
            quote!(#crdgen::__private::schemars::JsonSchema + #crdgen::__private::Serialize);
        (!named.is_empty()).then(|| quote!(#(#named: #traits),*).to_string())
    }

    pub(crate) fn into_impl(self) -> TokenStream {
        let Self {
            owner,
            generics,
            functions,
        } = self;
        if functions.is_empty() {
            return TokenStream::new();
        }
        let (declared, parameters, bounds) = generics.split_for_impl();
        quote!(impl #declared #owner #parameters #bounds { #(#functions)* })
    }
}

fn is_option(ty: &Type) -> bool {
    match ty {
        Type::Group(group) => is_option(&group.elem),
        Type::Path(path) => (path.path.segments.last()).is_some_and(|last| last.ident == "Option"),
        _ => false,
    }
}

/// Whether the tokens have the parameter as a type, and not as the start of a path such as `T::Item`.
fn names(tokens: TokenStream, parameter: &Ident) -> bool {
    let tokens = Vec::from_iter(tokens);
    tokens.iter().enumerate().any(|(index, token)| match token {
        TokenTree::Group(group) => names(group.stream(), parameter),
        TokenTree::Ident(name) if name == parameter => {
            !matches!(tokens.get(index + 1), Some(TokenTree::Punct(next)) if next.as_char() == ':')
        }
        _ => false,
    })
}
