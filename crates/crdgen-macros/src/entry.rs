//! One entry of an attribute's list: `key`, `key = value` or `key(..)`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, ExprLit, Ident, Lit, Result, Token, token};

pub(crate) struct Entry {
    pub key: Ident,
    pub arguments: Arguments,
}

pub(crate) enum Arguments {
    None,
    Assigned(Box<Expr>),
    List(TokenStream),
}

impl Parse for Entry {
    fn parse(input: ParseStream) -> Result<Self> {
        if !input.peek(Ident::peek_any) {
            return Err(input.error("expected a key, such as `minimum = 1`"));
        }
        let key = Ident::parse_any(input)?;
        let arguments = if input.parse::<Option<Token![=]>>()?.is_some() {
            Arguments::Assigned(input.parse()?)
        } else if input.peek(token::Paren) {
            let list;
            syn::parenthesized!(list in input);
            Arguments::List(list.parse()?)
        } else {
            Arguments::None
        };
        Ok(Self { key, arguments })
    }
}

impl ToTokens for Entry {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let key = &self.key;
        tokens.extend(match &self.arguments {
            Arguments::None => quote!(#key),
            Arguments::Assigned(value) => quote!(#key = #value),
            Arguments::List(list) => quote!(#key(#list)),
        });
    }
}

/// Parses items with commas between them.
pub(crate) fn list_of<T: Parse>(tokens: TokenStream) -> Result<Vec<T>> {
    let items = Punctuated::<T, Token![,]>::parse_terminated.parse2(tokens)?;
    Ok(items.into_iter().collect())
}

impl Entry {
    pub(crate) fn name(&self) -> String {
        self.key.unraw().to_string()
    }

    pub(crate) fn span(&self) -> Span {
        self.key.span()
    }

    /// The values of `key(a, b)`, `key = [a, b]` or `key = a`.
    pub(crate) fn values(&self) -> Result<Vec<Expr>> {
        match &self.arguments {
            Arguments::None => Ok(Vec::new()),
            Arguments::Assigned(value) => Ok(match ungrouped(value) {
                Expr::Array(array) => array.elems.iter().cloned().collect(),
                value => vec![value.clone()],
            }),
            Arguments::List(list) => list_of(list.clone()),
        }
    }

    /// The value of `key = a` or `key(a)`. `usage` shows how the key is written.
    pub(crate) fn value(&self, usage: &str) -> Result<Expr> {
        if let Arguments::Assigned(value) = &self.arguments {
            return Ok((**value).clone());
        }
        let mut values = self.values()?.into_iter();
        let message = format!("`{}` takes one value, as in `{usage}`", self.name());
        match (values.next(), values.next()) {
            (Some(value), None) => Ok(value),
            (_, Some(second)) => Err(Error::new_spanned(second, message)),
            (None, None) => Err(Error::new(self.span(), message)),
        }
    }

    /// Refuses any argument.
    pub(crate) fn flag(&self) -> Result<()> {
        let message = format!("`{0}` takes no value: write `{0}` alone", self.name());
        match &self.arguments {
            Arguments::None => Ok(()),
            Arguments::Assigned(value) => Err(Error::new_spanned(value, message)),
            Arguments::List(list) if list.is_empty() => Ok(()),
            Arguments::List(list) => Err(Error::new_spanned(list, message)),
        }
    }

    /// The entries of `key(a = 1, b)`.
    pub(crate) fn entries(&self, usage: &str) -> Result<Vec<Self>> {
        match &self.arguments {
            Arguments::None => Ok(Vec::new()),
            Arguments::Assigned(value) => Err(Error::new_spanned(value, self.misuse(usage))),
            Arguments::List(list) => list_of(list.clone()),
        }
    }

    /// The value and the entries of `key("value", a = 1, b)`, or of `key = "value"`.
    pub(crate) fn value_and_entries(&self, usage: &str) -> Result<(Expr, Vec<Self>)> {
        let list = match &self.arguments {
            Arguments::Assigned(value) => return Ok(((**value).clone(), Vec::new())),
            Arguments::List(list) if !list.is_empty() => list.clone(),
            _ => return Err(Error::new(self.span(), self.misuse(usage))),
        };
        let parse = |input: ParseStream| {
            if input.peek(Ident::peek_any) && input.peek2(Token![=]) {
                return Err(input.error(self.misuse(usage)));
            }
            let value = input.parse()?;
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
            Ok((value, list_of(input.parse()?)?))
        };
        parse.parse2(list)
    }

    pub(crate) fn misuse(&self, usage: &str) -> String {
        format!("`{}` is written as in `{usage}`", self.name())
    }
}

/// An expression without the invisible brackets that `macro_rules!` puts around it.
pub(crate) fn ungrouped(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => ungrouped(&group.expr),
        other => other,
    }
}

/// The literal that an expression is, and whether a minus stands before it.
pub(crate) fn literal(expression: &Expr) -> Option<(&Lit, bool)> {
    match ungrouped(expression) {
        Expr::Lit(ExprLit { lit, .. }) => Some((lit, false)),
        Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Neg(_)) => {
            literal(&unary.expr).map(|(lit, _)| (lit, true))
        }
        _ => None,
    }
}

/// The text of a string literal.
pub(crate) fn string(expression: &Expr) -> Option<String> {
    match literal(expression)? {
        (Lit::Str(text), false) => Some(text.value()),
        _ => None,
    }
}

/// The identifier that an expression is.
pub(crate) fn identifier(expression: &Expr) -> Option<&Ident> {
    match ungrouped(expression) {
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    }
}
