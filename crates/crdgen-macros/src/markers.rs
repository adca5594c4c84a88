//! Turns an entry of `#[crd(..)]` into expressions that build markers.

use proc_macro2::{Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Lit, Result};

use crate::entry::{Entry, identifier, literal, string};
use crate::keys::{DESCRIPTIONS, KEYS, Key, Method, Shape, Value};
use crate::names::{VisibleFields, WireName, field_name, pascal_case, snake_case};
use crate::suggest;

/// An expression that builds a marker, and the key that asked for it.
pub(crate) struct Marker {
    expression: TokenStream,
    key: Span,
}

impl Marker {
    pub(crate) fn new(expression: TokenStream, key: Span) -> Self {
        Self { expression, key }
    }

    /// This marker, for the object in the field `name`.
    pub(crate) fn inside(self, name: &WireName, crdgen: &syn::Path) -> Self {
        let (path, inner) = (name.path(|name| format!("[{name:?}]")), self.expression);
        Self::new(quote!(#crdgen::marker::At(#path, #inner)), self.key)
    }

    /// The content of an attribute that applies the marker.
    ///
    /// schemars gives its call of the marker the span of the expression's first token, and
    /// `#[track_caller]` reports that span. The other tokens stay the macro's, so lints skip them.
    pub(crate) fn transform(self) -> TokenStream {
        let mut tokens: Vec<TokenTree> = self.expression.into_iter().collect();
        if let Some(first) = tokens.first_mut() {
            first.set_span(self.key);
        }
        quote!(schemars(transform = #(#tokens)*))
    }
}

/// What an entry is expanded with.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub crdgen: &'a syn::Path,
    pub fields: Option<&'a VisibleFields>,
}

pub(crate) fn key_of(entry: &Entry) -> Result<&'static Key> {
    let name = entry.name();
    KEYS.iter().find(|key| key.name == name).ok_or_else(|| {
        let known = Vec::from_iter(KEYS.iter().map(|key| key.name));
        suggest::unknown(
            entry.span(),
            &format!("unknown key `{name}`"),
            &name,
            &known,
        )
    })
}

impl Scope<'_> {
    pub(crate) fn markers(self, entry: &Entry) -> Result<Vec<Marker>> {
        let key = key_of(entry)?;
        let marker = self.path(&pascal_case(key.name), entry.span());
        let argument =
            |value, expression: &Expr| self.argument(value, expression, key.name, key.usage);
        let some_values = || match entry.values()? {
            values if values.is_empty() => Err(Error::new(entry.span(), entry.misuse(key.usage))),
            values => Ok(values),
        };
        let each = |convert: &dyn Fn(&Expr) -> Result<TokenStream>| -> Result<Vec<_>> {
            some_values()?.iter().map(convert).collect()
        };
        let expression = match key.shape {
            Shape::Flag => entry.flag().map(|()| marker)?,
            Shape::One(value) => {
                let value = argument(value, &entry.value(key.usage)?)?;
                quote!(#marker(#value))
            }
            Shape::Each(value) => {
                let one = |expression: &Expr| {
                    let value = argument(value, expression)?;
                    Ok(Marker::new(quote!(#marker(#value)), entry.span()))
                };
                return some_values()?.iter().map(one).collect();
            }
            Shape::Slice(value) => {
                let values = each(&|expression| argument(value, expression))?;
                quote!(#marker(&[#(#values),*]))
            }
            Shape::Fields => {
                // A list's keys are fields of its items, and never of the type that has the key.
                let visible = self.fields.filter(|_| key.name != "list_map_keys");
                let names = each(&|field| field_name(field, visible))?;
                quote!(#marker(&[#(#names),*]))
            }
            Shape::Variant(words) => {
                let variant = variant(&entry.value(key.usage)?, key.name, words)?;
                quote!(#marker::#variant)
            }
            Shape::Descriptions => match entry.entries(key.usage).as_deref() {
                Ok([limit]) if limit.key == "max_length" => {
                    let usage = "descriptions(max_length = 80)";
                    let bytes =
                        self.argument(Value::Count, &limit.value(usage)?, "max_length", usage)?;
                    quote!(#marker::MaxLength(#bytes))
                }
                _ => {
                    let variant = variant(&entry.value(key.usage)?, key.name, DESCRIPTIONS)?;
                    quote!(#marker::#variant)
                }
            },
            Shape::Methods(methods) => {
                let calls = self.calls(key, methods, &entry.entries(key.usage)?)?;
                quote!(#marker #calls)
            }
            Shape::New(methods) => {
                let (text, options) = entry.value_and_entries(key.usage)?;
                let text = argument(Value::Text, &text)?;
                let calls = self.calls(key, methods, &options)?;
                quote!(#marker::new(#text) #calls)
            }
            Shape::Around => {
                let inner = entry.entries(key.usage)?;
                return self.around(entry, key, &inner, |inner| quote!(#marker(#inner)));
            }
            Shape::TextAndAround => {
                let (text, inner) = entry.value_and_entries(key.usage)?;
                let text = argument(Value::Text, &text)?;
                return self.around(entry, key, &inner, |inner| quote!(#marker(#text, #inner)));
            }
            Shape::Schemars | Shape::Default => {
                let message = format!("`{}` cannot stand inside another key", key.name);
                return Err(Error::new(entry.span(), message));
            }
        };
        Ok(vec![Marker::new(expression, entry.span())])
    }

    /// An item of `crdgen::marker`. An error about it is shown at `key`.
    fn path(self, name: &str, key: Span) -> TokenStream {
        let (crdgen, span) = (self.crdgen, Span::call_site().located_at(key));
        let name = Ident::new(name, span);
        quote_spanned!(span=> #crdgen::marker::#name)
    }

    /// Wraps the marker of each inner entry.
    fn around(
        self,
        entry: &Entry,
        key: &Key,
        inner: &[Entry],
        wrap: impl Fn(TokenStream) -> TokenStream,
    ) -> Result<Vec<Marker>> {
        if inner.is_empty() {
            return Err(Error::new(entry.span(), entry.misuse(key.usage)));
        }
        // A gate leaves its markers on this type. The other keys lead into another type.
        let is_gate = matches!(key.name, "with_gate" | "without_gate");
        let scope = if is_gate {
            self
        } else {
            Self {
                fields: None,
                ..self
            }
        };
        let mut markers = Vec::new();
        for (index, entry) in inner.iter().enumerate() {
            refuse_repeat(entry, &inner[..index])?;
            let wrapped = |marker: Marker| Marker::new(wrap(marker.expression), marker.key);
            markers.extend(scope.markers(entry)?.into_iter().map(wrapped));
        }
        Ok(markers)
    }

    /// `.message("..").strict()`, for the options of a key.
    fn calls(self, key: &Key, methods: &[Method], options: &[Entry]) -> Result<TokenStream> {
        let mut calls = TokenStream::new();
        for (index, option) in options.iter().enumerate() {
            let name = option.name();
            let Some((_, value)) = methods.iter().find(|(method, _)| *method == name) else {
                let known = Vec::from_iter(methods.iter().map(|(method, _)| *method));
                let problem = format!("`{}` has no option `{name}`", key.name);
                return Err(suggest::unknown(option.span(), &problem, &name, &known));
            };
            if options[..index]
                .iter()
                .any(|earlier| earlier.name() == name)
            {
                return Err(given_twice(option));
            }
            let usage = format!("{name} = \"..\"");
            let argument = match value {
                Some(value) => self.argument(*value, &option.value(&usage)?, &name, &usage)?,
                None => option.flag().map(|()| TokenStream::new())?,
            };
            let method = &option.key;
            calls.extend(quote!(.#method(#argument)));
        }
        Ok(calls)
    }

    /// Checks a literal. Any other expression, such as a constant, is left to the compiler.
    fn argument(
        self,
        value: Value,
        expression: &Expr,
        name: &str,
        usage: &str,
    ) -> Result<TokenStream> {
        let wanted = match (value, literal(expression)) {
            (Value::Word(name_of_enum, words), _) => {
                let path = self.path(name_of_enum, expression.span());
                let variant = variant(expression, name, words)?;
                return Ok(quote!(#path::#variant));
            }
            (Value::FieldPath, None) => return self.field_path(expression),
            // Without a suffix, the compiler would take the literal for an `i32`.
            (Value::Number | Value::Scalar, Some((Lit::Int(number), is_negative)))
                if number.suffix().is_empty() =>
            {
                let sign = if is_negative { "-" } else { "" };
                let digits = format!("{sign}{}", number.base10_digits());
                let wide = (digits.parse().map(Literal::i64_suffixed))
                    .or_else(|_| digits.parse().map(Literal::u64_suffixed));
                let mut wide = wide.map_err(|_| {
                    Error::new_spanned(expression, "this number does not fit in 64 bits")
                })?;
                wide.set_span(number.span());
                return Ok(wide.to_token_stream());
            }
            (_, None)
            | (Value::Number | Value::Scalar, Some((Lit::Int(_) | Lit::Float(_), _)))
            | (Value::Count, Some((Lit::Int(_), false)))
            | (Value::Text | Value::FieldPath | Value::Scalar, Some((Lit::Str(_), false)))
            | (Value::Scalar, Some((Lit::Bool(_), false))) => {
                return Ok(expression.to_token_stream());
            }
            (Value::Number, _) => "a number",
            (Value::Count, _) => "a whole number that is not negative",
            (Value::Text | Value::FieldPath, _) => "a string",
            (Value::Scalar, _) => "numbers, strings or booleans",
        };
        Err(Error::new_spanned(
            expression,
            format!("`{name}` takes {wanted}, as in `{usage}`"),
        ))
    }

    fn field_path(self, expression: &Expr) -> Result<TokenStream> {
        let is_constant = |name: &Ident| !name.to_string().contains(char::is_lowercase);
        match (identifier(expression), self.fields) {
            (Some(field), Some(visible)) if visible.has(field) || !is_constant(field) => {
                let path = visible.wire_name(field)?.path(|name| format!("['{name}']"));
                Ok(path.to_token_stream())
            }
            _ => Ok(expression.to_token_stream()),
        }
    }
}

/// The variant of an enum that a word stands for. The word is a string or an identifier, in the
/// case of a key or of the variant.
fn variant(expression: &Expr, key: &str, words: &[&str]) -> Result<Ident> {
    let written = string(expression).or_else(|| identifier(expression).map(Ident::to_string));
    let written = written.unwrap_or_else(|| expression.to_token_stream().to_string());
    // Kubernetes writes a rule's reason as `FieldValueForbidden`.
    let word = snake_case(written.strip_prefix("FieldValue").unwrap_or(&written));
    if words.contains(&word.as_str()) {
        let span = Span::call_site().located_at(expression.span());
        return Ok(Ident::new(&pascal_case(&word), span));
    }
    if (key, word.as_str()) == ("list_type", "map") {
        let message = "a list-map is declared by its keys: write `list_map_keys(\"name\")` alone";
        return Err(Error::new_spanned(expression, message));
    }
    let problem = format!("`{key}` does not take `{written}`");
    Err(suggest::unknown(expression.span(), &problem, &word, words))
}

/// Refuses a key that would silently replace an earlier one of the same list.
pub(crate) fn refuse_repeat(entry: &Entry, earlier: &[Entry]) -> Result<()> {
    let key = key_of(entry)?;
    let adds_up = matches!(key.name, "gate" | "keywords" | "example");
    let has_one_value = matches!(
        key.shape,
        Shape::One(_) | Shape::Variant(_) | Shape::Default
    ) || matches!(key.name, "enum" | "list_map_keys");
    if has_one_value && !adds_up && earlier.iter().any(|other| other.name() == key.name) {
        return Err(given_twice(entry));
    }
    Ok(())
}

fn given_twice(entry: &Entry) -> Error {
    Error::new(entry.span(), format!("`{}` is given twice", entry.name()))
}

/// The content of an attribute that hands `title` or `example` on to schemars.
pub(crate) fn for_schemars(entry: &Entry, key: &Key) -> Result<TokenStream> {
    let (name, value) = (&entry.key, entry.value(key.usage)?);
    // schemars refuses a bare string as an example, because it once named a function.
    let needs_reference = key.name == "example" && string(&value).is_some();
    let reference = needs_reference.then(|| quote!(&));
    Ok(quote!(schemars(#name = #reference #value)))
}
