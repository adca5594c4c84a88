//! Defaults as expressions and functions.

use super::source::Source;
use crate::syntax::layout::{Expression, MAX_WIDTH, SKIP, indented};
use crate::syntax::literal;
use crate::types::{Field, Literal, Presence, Ty, TypeId};

impl Source<'_, '_> {
    /// The functions that give a struct's defaults, and with `has_default`, a `Default` that calls them.
    pub(super) fn default_impls(
        &mut self,
        name: &str,
        fields: &[Field],
        has_default: bool,
    ) -> Vec<String> {
        let (mut functions, mut is_plain) = (Vec::new(), true);
        for field in fields {
            if let (Some(function), Presence::Default(literal)) =
                (default_function(field), &field.presence)
            {
                let value = self.expression(literal);
                is_plain &= value.is_plain();
                functions.push(format!(
                    "fn {function}() -> {} {{\n{}}}\n",
                    self.ty(&field.ty),
                    indented(&value.lines())
                ));
            }
        }
        if functions.is_empty() {
            return Vec::new();
        }
        let mut impls = vec![block(
            &format!("impl {name}"),
            &functions.join("\n"),
            is_plain,
        )];
        if has_default {
            let value = |field: &Field| match (default_function(field), &field.ty) {
                (Some(function), _) => format!("Self::{function}()"),
                (None, Ty::Option(_)) => "None".to_owned(),
                _ => "Default::default()".to_owned(),
            };
            let fields = fields
                .iter()
                .map(|field| (field.identifier.clone(), Expression::Atom(value(field))));
            let value = Expression::Struct("Self".to_owned(), fields.collect(), false);
            let function = format!("fn default() -> Self {{\n{}}}\n", indented(&value.lines()));
            impls.push(block(&format!("impl Default for {name}"), &function, true));
        }
        impls
    }

    fn expression(&mut self, literal: &Literal) -> Expression {
        let owned = |text: &str| Expression::Atom(format!("{}.to_owned()", literal::string(text)));
        match literal {
            Literal::Empty(ty) => Expression::Atom(match ty {
                Ty::Bool => "false".to_owned(),
                Ty::Integer(_) => "0".to_owned(),
                Ty::Float => "0.0".to_owned(),
                Ty::String => "String::new()".to_owned(),
                Ty::List(_) => "Vec::new()".to_owned(),
                Ty::Defined(id) => format!("{}::default()", self.name(*id)),
                _ => "Default::default()".to_owned(),
            }),
            Literal::Scalar(text) => Expression::Atom(text.clone()),
            Literal::String(text) => owned(text),
            Literal::Quantity(text) => Expression::call(&self.ty(&Ty::Quantity), owned(text)),
            Literal::IntOrString(variant, inner) => Expression::call(
                &format!("{}::{variant}", self.ty(&Ty::IntOrString)),
                self.expression(inner),
            ),
            Literal::Some(inner) => Expression::call("Some", self.expression(inner)),
            Literal::List(items) => Expression::List(
                "vec![".to_owned(),
                items.iter().map(|item| self.expression(item)).collect(),
                "]",
            ),
            Literal::Map(entries) => {
                let open = format!("{}::from([", self.imported("std::collections", "BTreeMap"));
                let entry = |(key, value): &(String, _)| {
                    Expression::List(
                        "(".to_owned(),
                        vec![owned(key), self.expression(value)],
                        ")",
                    )
                };
                Expression::List(open, entries.iter().map(entry).collect(), "])")
            }
            Literal::Variant(id, variant) => {
                Expression::Atom(format!("{}::{variant}", self.name(*id)))
            }
            Literal::Struct(id, given) => self.struct_expression(*id, given),
        }
    }

    fn struct_expression(&mut self, id: TypeId, given: &[(String, Literal)]) -> Expression {
        let definition = self.tree.types(self.module).get(id);
        let (mut values, mut has_others) = (Vec::new(), false);
        for field in definition.body.fields() {
            let own = given
                .iter()
                .find(|(identifier, _)| *identifier == field.identifier);
            let value = match (own, &field.presence) {
                (Some((_, literal)), _) => self.expression(literal),
                _ if definition.has_default => {
                    has_others = true;
                    continue;
                }
                (_, Presence::Default(literal)) => self.expression(literal),
                _ => Expression::Atom("None".to_owned()),
            };
            values.push((field.identifier.clone(), value));
        }
        Expression::Struct(self.name(id), values, has_others)
    }
}

/// The name of the function that gives the field's default, if its type's `Default` does not.
pub(super) fn default_function(field: &Field) -> Option<String> {
    let is_own = matches!(&field.presence, Presence::Default(literal) if !matches!(literal, Literal::Empty(_)));
    is_own.then(|| format!("default_{}", field.identifier.trim_matches('_')))
}

/// `head { body }`. Where rustfmt might break the lines elsewhere, it is told to leave them.
pub(super) fn block(head: &str, body: &str, is_plain: bool) -> String {
    let text = match body {
        "" => format!("{head} {{}}\n"),
        _ => format!("{head} {{\n{}}}\n", indented(body)),
    };
    let is_long = |line: &str| {
        let start = line.trim_start();
        line.len() > MAX_WIDTH && !start.starts_with(['/', '#', '.'])
    };
    match is_plain && !text.lines().any(is_long) {
        true => text,
        false => format!("{SKIP}{text}"),
    }
}
