//! Rewrites the attributes of a type, of its variants and of its fields.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, Data, DeriveInput, Error, Field, Fields, Meta, Result, parse_quote};

use crate::attributes::{self, Conditions, derives, has_setting, settings};
use crate::defaults::Defaults;
use crate::entry::{Arguments, Entry, list_of, string};
use crate::keys::{FOR_FLATTENED, Shape};
use crate::markers::{self, Marker, Scope, key_of};
use crate::names::{self, Alternatives, VisibleFields, WireName};
use crate::{kube, suggest};

const SCHEMA_DERIVES: &[&str] = &["JsonSchema", "JsonSchema_repr", "KubeSchema"];
/// The derives that take `#[serde(..)]`.
const SERDE_DERIVES: &[&str] = &["Serialize", "Deserialize", "JsonSchema"];

/// The type is written out even after an error, so that its uses cause no further errors.
pub(crate) fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut item = match syn::parse2::<DeriveInput>(tokens.clone()) {
        Ok(item) if !matches!(item.data, Data::Union(_)) => item,
        _ => {
            let error = Error::new(
                Span::call_site(),
                "`#[crdgen::api]` goes on a struct or an enum",
            );
            return [error.to_compile_error(), tokens].into_iter().collect();
        }
    };
    let mut errors = Vec::new();
    let crdgen = crate_path(arguments).unwrap_or_else(|error| {
        errors.push(error);
        parse_quote!(crdgen)
    });
    let mut rewriter = Rewriter {
        crdgen: &crdgen,
        has_schema: derives(&item.attrs, SCHEMA_DERIVES),
        has_serde: derives(&item.attrs, SERDE_DERIVES),
        defaults: Defaults::new(&item.ident, &item.generics),
        errors,
    };
    rewriter.item(&mut item);
    let guard = rewriter.guard_against_unseen_derive(&item);
    let defaults = rewriter.defaults.into_impl();
    let errors = rewriter.errors.iter().map(Error::to_compile_error);
    quote!(#item #defaults #guard #(#errors)*)
}

/// The path of `#[api(crate = path)]`. It is not absolute by default, so that `use .. as crdgen` works.
fn crate_path(arguments: TokenStream) -> Result<syn::Path> {
    let mut path = parse_quote!(crdgen);
    for entry in list_of::<Entry>(arguments)? {
        if entry.key != "crate" {
            let problem = format!(
                "`#[crdgen::api]` does not take `{}`, and markers go in `#[crd(..)]`",
                entry.name()
            );
            return Err(suggest::unknown(
                entry.span(),
                &problem,
                &entry.name(),
                &["crate"],
            ));
        }
        let value = entry.value("crate = crdgen_core")?;
        path = match string(&value) {
            Some(text) => {
                syn::parse_str(&text).map_err(|error| Error::new_spanned(&value, error))?
            }
            None => syn::parse2(value.to_token_stream())?,
        };
    }
    Ok(path)
}

struct Rewriter<'a> {
    crdgen: &'a syn::Path,
    /// False where a `cfg_attr` has turned the derive off. Nothing may then be written for it.
    has_schema: bool,
    has_serde: bool,
    defaults: Defaults,
    errors: Vec<Error>,
}

/// The struct or the variant that has some fields.
#[derive(Default)]
struct Owner {
    /// Those of a variant's `#[cfg(..)]`.
    conditions: Conditions,
    /// The key under which a variant's fields stand, if they are not beside its tag.
    content: Option<WireName>,
    is_transparent: bool,
}

impl Rewriter<'_> {
    fn item(&mut self, item: &mut DeriveInput) {
        let rename_all = names::strings(&item.attrs, "rename_all");
        let owner = Owner {
            is_transparent: has_setting(&item.attrs, &["transparent"]),
            ..Owner::default()
        };
        match &mut item.data {
            Data::Struct(data) => {
                let visible =
                    VisibleFields::of(&item.ident, &item.attrs, &data.fields, &rename_all);
                self.owner(&mut item.attrs, &mut data.fields, visible, &owner);
            }
            Data::Enum(data) => {
                for variant in &mut data.variants {
                    self.variant(variant, &item.attrs, &rename_all);
                }
                self.owner(&mut item.attrs, &mut Fields::Unit, None, &owner);
            }
            Data::Union(_) => {}
        }
        if self.has_schema && kube::is_kind(&item.attrs) {
            kube::redirect_schemars(&mut item.attrs, self.crdgen);
            if !owner.is_transparent {
                let place = self.place(quote!(Kind), item.ident.span());
                item.attrs.push(parse_quote!(#[#place]));
            }
        }
    }

    fn variant(
        &mut self,
        variant: &mut syn::Variant,
        of_enum: &[Attribute],
        rename_all: &Alternatives,
    ) {
        let mut rename_fields = names::strings(&variant.attrs, "rename_all");
        rename_fields.extend(names::strings(of_enum, "rename_all_fields"));
        let is_untagged =
            has_setting(of_enum, &["untagged"]) || has_setting(&variant.attrs, &["untagged"]);
        let content = match names::strings(of_enum, "content").into_iter().next() {
            _ if is_untagged => None,
            Some((_, key)) => Some(WireName::fixed(key)),
            None if has_setting(of_enum, &["tag"]) => None,
            None => Some(WireName::of_variant(
                &variant.ident,
                &variant.attrs,
                rename_all,
            )),
        };
        let owner = Owner {
            conditions: Conditions::default().and_cfg_of(&variant.attrs),
            content,
            is_transparent: false,
        };
        let visible = VisibleFields::of(
            &variant.ident,
            &variant.attrs,
            &variant.fields,
            &rename_fields,
        );
        self.owner(&mut variant.attrs, &mut variant.fields, visible, &owner);
    }

    /// Rewrites a type or a variant, and its fields.
    fn owner(
        &mut self,
        attributes: &mut Vec<Attribute>,
        fields: &mut Fields,
        visible: Option<VisibleFields>,
        owner: &Owner,
    ) {
        let scope = Scope {
            crdgen: self.crdgen,
            fields: visible.as_ref(),
        };
        self.rewrite(attributes, |this, conditions, entry| {
            let names_fields = visible.is_some() && matches!(key_of(entry)?.shape, Shape::Fields);
            match &owner.content {
                // A marker on this variant is on the object around its fields, and cannot name them.
                Some(_) if !names_fields => this.for_schema(
                    Scope {
                        fields: None,
                        ..scope
                    },
                    conditions,
                    entry,
                    None,
                ),
                content => this.for_schema(scope, conditions, entry, content.as_ref()),
            }
        });
        for field in fields {
            if has_setting(&field.attrs, &["flatten"]) {
                attributes.extend(self.flattened(field, owner));
            } else {
                self.field(field, owner);
            }
        }
    }

    fn field(&mut self, field: &mut Field, owner: &Owner) {
        let scope = Scope {
            crdgen: self.crdgen,
            fields: None,
        };
        let as_written = field.clone();
        self.rewrite(&mut field.attrs, |this, conditions, entry| {
            if entry.key == "default" && as_written.ident.is_some() {
                return this.default(entry, &as_written, conditions, owner);
            }
            this.for_schema(scope, conditions, entry, None)
        });
        // Any attribute on its field would keep schemars from taking a type for transparent.
        if let Some(name) = &field.ident
            && self.has_schema
            && !owner.is_transparent
        {
            let place = self.place(quote!(Field), name.span());
            field.attrs.push(parse_quote!(#[#place]));
        }
    }

    /// schemars ignores a marker on a flattened field, so this gives attributes for the field's owner.
    fn flattened(&mut self, field: &mut Field, owner: &Owner) -> Vec<Attribute> {
        let scope = Scope {
            crdgen: self.crdgen,
            fields: None,
        };
        let exists = Conditions::default().and_cfg_of(&field.attrs);
        let mut for_owner = Vec::new();
        self.rewrite(&mut field.attrs, |this, conditions, entry| {
            let name = key_of(entry)?.name;
            if !FOR_FLATTENED.contains(&name) {
                let message = format!(
                    "a flattened field has no schema of its own for `{name}`: put the key on the fields inside, or on the type around them"
                );
                return Err(Error::new(entry.span(), message));
            }
            for_owner.extend(this.for_schema(scope, &exists.and(conditions), entry, owner.content.as_ref())?);
            Ok(Vec::new())
        });
        for_owner
    }

    /// Replaces each `#[crd(..)]` with the attributes that `convert` gives for its entries.
    fn rewrite(
        &mut self,
        attributes: &mut Vec<Attribute>,
        mut convert: impl FnMut(&mut Self, &Conditions, &Entry) -> Result<Vec<Attribute>>,
    ) {
        let is_crd = |meta: &Meta| meta.path().is_ident("crd");
        let last_derive = attributes
            .iter()
            .rposition(|one| one.path().is_ident("derive"));
        // A derive's own attributes must come after it.
        let mut waiting = Vec::new();
        for (index, attribute) in std::mem::take(attributes).into_iter().enumerate() {
            let parts = attributes::parts(&attribute);
            if !parts.iter().any(|(_, meta)| is_crd(meta)) {
                attributes.push(attribute);
            } else {
                for (conditions, meta) in parts {
                    if !is_crd(&meta) {
                        waiting.push(conditions.attribute(meta));
                        continue;
                    }
                    let entries = self.noting_error(entries_of(&meta));
                    for (index, entry) in entries.iter().enumerate() {
                        let converted = markers::refuse_repeat(entry, &entries[..index])
                            .and_then(|()| convert(self, &conditions, entry));
                        waiting.extend(self.noting_error(converted));
                    }
                }
            }
            if last_derive.is_none_or(|last| index >= last) {
                attributes.append(&mut waiting);
            }
        }
    }

    fn noting_error<T>(&mut self, result: Result<Vec<T>>) -> Vec<T> {
        result.unwrap_or_else(|error| {
            self.errors.push(error);
            Vec::new()
        })
    }

    /// The attributes for schemars that an entry stands for. With `content`, the markers go on the
    /// object under that key.
    fn for_schema(
        &self,
        scope: Scope,
        conditions: &Conditions,
        entry: &Entry,
        content: Option<&WireName>,
    ) -> Result<Vec<Attribute>> {
        let key = key_of(entry)?;
        let contents = match key.shape {
            Shape::Default => {
                let message = "`default` goes on a named field";
                return Err(Error::new(entry.span(), message));
            }
            Shape::Schemars => vec![markers::for_schemars(entry, key)?],
            _ => (scope.markers(entry)?.into_iter())
                .map(|marker| match content {
                    Some(name) => marker.inside(name, self.crdgen).transform(),
                    None => marker.transform(),
                })
                .collect(),
        };
        if !self.has_schema {
            return Ok(Vec::new());
        }
        Ok(contents
            .iter()
            .map(|content| conditions.attribute(content))
            .collect())
    }

    fn default(
        &mut self,
        entry: &Entry,
        field: &Field,
        conditions: &Conditions,
        owner: &Owner,
    ) -> Result<Vec<Attribute>> {
        if (settings(&field.attrs, "default").iter())
            .any(|(conditions, _)| conditions.always_hold())
        {
            let message =
                "`default` sets serde's default too: remove `default` from `#[serde(..)]`";
            return Err(Error::new(entry.span(), message));
        }
        let setting = if let Arguments::None = entry.arguments {
            quote!(default)
        } else {
            let value = entry.value(key_of(entry)?.usage)?;
            let exists = owner.conditions.and_cfg_of(&field.attrs).and(conditions);
            let function = self.defaults.add(&value, &field.ty, &exists);
            quote!(default = #function)
        };
        let mut attributes = Vec::new();
        if self.has_serde {
            attributes.push(conditions.attribute(quote!(serde(#setting))));
        } else if self.has_schema {
            attributes.push(conditions.attribute(quote!(schemars(#setting))));
        }
        if self.has_schema
            && !has_setting(&field.attrs, &["bound", "with", "schema_with"])
            && let Some(bounds) = self.defaults.bounds(&field.ty, self.crdgen)
        {
            attributes.push(conditions.attribute(quote!(schemars(bound = #bounds))));
        }
        if self.has_schema && !owner.is_transparent {
            attributes.push(conditions.attribute(self.place(quote!(Default), entry.span())));
        }
        Ok(attributes)
    }

    /// The content of an attribute that tells crdgen where `span` is.
    fn place(&self, what: TokenStream, span: Span) -> TokenStream {
        let crdgen = self.crdgen;
        Marker::new(quote!(#crdgen::__private::Here::#what), span).transform()
    }

    /// A `JsonSchema` that the macro cannot see would lose every marker in silence. It may come from
    /// a derive above the attribute, or be written by hand.
    fn guard_against_unseen_derive(&self, item: &DeriveInput) -> TokenStream {
        const MESSAGE: &str = "`#[crdgen::api]` must stand above `#[derive(JsonSchema)]`, and does not work with a hand-written `JsonSchema`";
        let (crdgen, name) = (self.crdgen, &item.ident);
        if self.has_schema {
            TokenStream::new()
        } else if attributes::named(&item.attrs, "derive").next().is_none() {
            Error::new(Span::call_site(), MESSAGE).to_compile_error()
        } else if item.generics.params.is_empty() {
            quote_spanned! {Span::call_site()=>
                const _: () = {
                    use #crdgen::__private::LacksSchema as _;
                    ::core::assert!(!#crdgen::__private::SchemaOf::<#name>::EXISTS, #MESSAGE);
                };
            }
        } else {
            TokenStream::new()
        }
    }
}

fn entries_of(meta: &Meta) -> Result<Vec<Entry>> {
    match meta {
        Meta::List(list) => list_of(list.tokens.clone()),
        _ => Err(Error::new_spanned(
            meta,
            "expected keys in brackets, as in `#[crd(minimum = 1)]`",
        )),
    }
}
