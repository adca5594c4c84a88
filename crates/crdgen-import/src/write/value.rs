//! Writes the default values of fields as Rust expressions and functions.

use super::file::FileWriter;
use crate::request::Form;
use crate::syntax::code::{block, paragraphs};
use crate::syntax::literal;
use crate::syntax::marker::{Arguments, Marker};
use crate::types::{Field, Literal, Presence, Ty, TypeId};

impl FileWriter<'_, '_> {
    /// `default = ..`, for `#[crd(..)]`.
    pub(super) fn default_key(&mut self, field: &Field, default: &Literal) -> Marker {
        let value = match default {
            Literal::String(text) => literal::string(text),
            _ => self.default_value(field, default),
        };
        Marker::new("default", Arguments::One(value))
    }

    /// An `impl` block with the functions that defaults need. With `has_default`, also an `impl
    /// Default` that gives the same values.
    pub(super) fn default_impls(
        &mut self,
        name: &str,
        fields: &[Field],
        has_default: bool,
    ) -> Vec<String> {
        let (mut impls, mut functions) = (Vec::new(), Vec::new());
        for field in fields {
            if let Some(literal) = own_default(field)
                && self.needs_function(literal)
            {
                let head = format!("fn {}() -> {}", default_function(field), self.ty(&field.ty));
                functions.push(block(&head, &self.expression(literal)));
            }
        }
        if !functions.is_empty() {
            impls.push(block(&format!("impl {name}"), &paragraphs(functions)));
        }
        if has_default && fields.iter().any(|field| own_default(field).is_some()) {
            let line = |field: &Field| {
                let value = match (own_default(field), &field.ty) {
                    (Some(literal), _) => self.default_value(field, literal),
                    (None, Ty::Option(_)) => "None".to_owned(),
                    _ => "Default::default()".to_owned(),
                };
                format!("{}: {value},\n", field.identifier)
            };
            let value = block("Self", &String::from_iter(fields.iter().map(line)));
            let function = block("fn default() -> Self", &value);
            impls.push(block(&format!("impl Default for {name}"), &function));
        }
        impls
    }

    /// serde takes only a function, and a client has no `#[crd(..)]`. Elsewhere only a composite value
    /// gets a function, because rustfmt does not format an expression inside an attribute.
    fn needs_function(&self, default: &Literal) -> bool {
        let is_simple = matches!(
            default,
            Literal::Scalar(_) | Literal::String(_) | Literal::Variant(..)
        );
        self.form == Form::Client || !is_simple
    }

    fn default_value(&mut self, field: &Field, default: &Literal) -> String {
        if self.needs_function(default) {
            return format!("Self::{}()", default_function(field));
        }
        self.expression(default)
    }

    fn expression(&mut self, literal: &Literal) -> String {
        let owned = |text: &str| format!("{}.to_owned()", literal::string(text));
        match literal {
            Literal::Empty(Ty::Bool) => "false".to_owned(),
            Literal::Empty(Ty::Integer(_)) => "0".to_owned(),
            Literal::Empty(Ty::Float) => "0.0".to_owned(),
            Literal::Empty(Ty::String) => "String::new()".to_owned(),
            Literal::Empty(Ty::List(_)) => "Vec::new()".to_owned(),
            Literal::Empty(Ty::Defined(id)) => format!("{}::default()", self.name(*id)),
            Literal::Empty(_) => "Default::default()".to_owned(),
            Literal::Scalar(text) => text.clone(),
            Literal::String(text) => owned(text),
            Literal::Call(ty, function, argument) => {
                format!("{}{function}({})", self.ty(ty), self.expression(argument))
            }
            Literal::Some(inner) => format!("Some({})", self.expression(inner)),
            Literal::List(items) => {
                let items = Vec::from_iter(items.iter().map(|item| self.expression(item)));
                format!("vec![{}]", items.join(", "))
            }
            Literal::Map(entries) => {
                let map = self.imported("std::collections", "BTreeMap");
                let entry = |(key, value): &(String, _)| {
                    format!("({}, {})", owned(key), self.expression(value))
                };
                format!(
                    "{map}::from([{}])",
                    Vec::from_iter(entries.iter().map(entry)).join(", ")
                )
            }
            Literal::Variant(id, variant) => format!("{}::{variant}", self.name(*id)),
            Literal::Struct(id, given) => self.struct_expression(*id, given),
        }
    }

    fn struct_expression(&mut self, id: TypeId, given: &[(String, Literal)]) -> String {
        let definition = self.tree.types(self.module).get(id);
        let (mut body, mut rest) = (String::new(), "");
        for field in definition.body.fields() {
            let own = given
                .iter()
                .find(|(identifier, _)| *identifier == field.identifier);
            let value = match (own, &field.presence) {
                (Some((_, literal)), _) => self.expression(literal),
                _ if definition.has_default => {
                    rest = "..Default::default()";
                    continue;
                }
                (_, Presence::Default(literal)) => self.expression(literal),
                _ => "None".to_owned(),
            };
            body += &format!("{}: {value},\n", field.identifier);
        }
        block(&self.name(id), &(body + rest))
    }
}

/// The field's default. `None` if it has none, or if the `Default` of its type is the right value.
pub(super) fn own_default<'f>(field: &'f Field) -> Option<&'f Literal> {
    match &field.presence {
        Presence::Default(literal) if !matches!(literal, Literal::Empty(_)) => Some(literal),
        _ => None,
    }
}

/// The name of the function that returns the field's default.
pub(super) fn default_function(field: &Field) -> String {
    format!("default_{}", field.identifier.trim_matches('_'))
}
