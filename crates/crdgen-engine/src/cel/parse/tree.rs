//! Has the cel crate parse an expression's outline, and fills its tree in from the tokens.
//! Spans count tokens here.

use std::fmt::Write;
use std::ops::Range;

use ::cel::common::ast::{self as outline, EntryExpr, IdedEntryExpr, IdedExpr, LiteralValue};
use ::cel::parser::Parser;

use super::token::{self, Lexeme, Token};
use super::{MAX_DEPTH, SyntaxError, macros};
use crate::cel::ast::{Element, Expr, Kind, Literal, op};
use crate::model::cel_name::is_reserved;

type Built<T = Expr> = Result<T, SyntaxError>;

struct Builder<'s> {
    source: &'s str,
    tokens: &'s [Token],
    /// Where to look for the next `[` or `{`. The outline's tree is visited in the order of the text.
    cursor: usize,
    depth: usize,
    /// How many more nodes macros may copy.
    spare_nodes: usize,
}

pub(super) fn build(source: &str, tokens: &[Token]) -> Built {
    let parser = Parser::new()
        .enable_optional_syntax(true)
        .max_recursion_depth(u16::MAX);
    let mut builder = Builder {
        source,
        tokens,
        cursor: 0,
        depth: 0,
        spare_nodes: macros::MAX_COPIES,
    };
    match parser.parse(&outline(tokens)) {
        Ok(tree) => builder.expr(&tree),
        Err(_) => Err(builder.malformed()),
    }
}

/// `self.size() > 0` becomes `t0.t2()>6u`. Repeated `!` and `-` cancel in pairs.
fn outline(tokens: &[Token]) -> String {
    let mut text = String::new();
    let mut previous: Option<&Token> = None;
    let mut prefix = None;
    for (index, token) in tokens.iter().enumerate() {
        let unary = token.is("!") || (token.is("-") && !previous.is_some_and(Token::ends_operand));
        previous = Some(token);
        if unary {
            prefix = prefix.xor(token.symbol());
            continue;
        }
        text += prefix.take().unwrap_or_default();
        let _ = match token.lexeme {
            Lexeme::Name => write!(text, "t{index}"),
            Lexeme::Literal(_) => write!(text, "{index}u"),
            Lexeme::Symbol("in") => write!(text, " in "),
            Lexeme::Symbol(symbol) => write!(text, "{symbol}"),
        };
    }
    text
}

impl<'s> Builder<'s> {
    fn malformed(&self) -> SyntaxError {
        SyntaxError::new(0..self.source.len(), "this is not a CEL expression")
    }

    /// The index and text of the token that a name in the outline stands for.
    fn name(&self, placeholder: &str) -> Built<(usize, &'s str)> {
        let index = placeholder.trim_start_matches(['.', 't']).parse().ok();
        let found = index.and_then(|index: usize| Some((index, self.tokens.get(index)?)));
        let (index, token) = found.ok_or_else(|| self.malformed())?;
        Ok((index, &self.source[token.span.clone()]))
    }

    /// As [`Self::name`], where a reserved word is not allowed.
    fn free_name(&self, placeholder: &str) -> Built<(usize, &'s str)> {
        let (index, name) = self.name(placeholder)?;
        if is_reserved(name) {
            let span = self.tokens[index].span.clone();
            return Err(SyntaxError::new(
                span,
                format!("`{name}` is a reserved word"),
            ));
        }
        Ok((index, name))
    }

    /// The next pair of square or curly brackets.
    fn brackets(&mut self) -> Range<usize> {
        let mut rest = self.tokens.iter().enumerate().skip(self.cursor);
        let found = rest.find(|(_, token)| token.is("[") || token.is("{"));
        let span = found.map_or(0..0, |(index, token)| index..token.closer + 1);
        self.cursor = span.start + 1;
        span
    }

    /// An operand's span with the parentheses around it.
    fn outer(&self, operand: &Expr) -> Range<usize> {
        let mut span = operand.span.clone();
        while span.start > 0
            && self.tokens[span.start - 1].is("(")
            && self.tokens[span.start - 1].closer == span.end
        {
            span = span.start - 1..span.end + 1;
        }
        span
    }

    fn expr(&mut self, tree: &IdedExpr) -> Built {
        // The server counts these levels, and not the others.
        let counts = match &tree.expr {
            outline::Expr::Select(_) => true,
            outline::Expr::Call(call) if call.target.is_none() => {
                let name = call.func_name.as_str();
                name.starts_with(['_', '@']) && name != op::AND && name != op::OR
            }
            outline::Expr::Call(_) => true,
            _ => false,
        };
        self.depth += usize::from(counts);
        if self.depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(0..0));
        }
        let built = self.node(&tree.expr);
        self.depth -= usize::from(counts);
        built
    }

    fn node(&mut self, tree: &outline::Expr) -> Built {
        let (span, kind) = match tree {
            outline::Expr::Literal(LiteralValue::UInt(index)) => {
                let index = *index.inner() as usize;
                match self.tokens.get(index).map(|token| &token.lexeme) {
                    Some(Lexeme::Literal(value)) => {
                        (index..index + 1, Kind::Literal(value.clone()))
                    }
                    _ => return Err(self.malformed()),
                }
            }
            outline::Expr::Ident(name) => {
                let (index, name) = self.free_name(name)?;
                (index..index + 1, Kind::Ident(name.to_owned()))
            }
            outline::Expr::Select(select) => {
                let operand = Box::new(self.expr(&select.operand)?);
                let (index, field) = self.name(&select.field)?;
                let span = self.outer(&operand).start..index + 1;
                (
                    span,
                    Kind::Select {
                        operand,
                        field: field.to_owned(),
                        test: false,
                    },
                )
            }
            outline::Expr::Call(call) if call.func_name.starts_with(['t', '.']) => {
                return self.call(call);
            }
            outline::Expr::Call(call) => self.operator(&call.func_name, &call.args)?,
            outline::Expr::List(list) => {
                let span = self.brackets();
                let items = list.elements.iter().enumerate().map(|(index, item)| {
                    self.element(item, list.optional_indices.binary_search(&index).is_ok())
                });
                (span, Kind::List(items.collect::<Built<_>>()?))
            }
            outline::Expr::Map(map) => {
                let span = self.brackets();
                let entries = map.entries.iter().map(|entry| self.entry(entry));
                (span, Kind::Map(entries.collect::<Built<_>>()?))
            }
            outline::Expr::Struct(message) => self.message(message)?,
            _ => return Err(self.malformed()),
        };
        Ok(Expr { id: 0, span, kind })
    }

    fn element(&mut self, value: &IdedExpr, optional: bool) -> Built<Element> {
        Ok(Element {
            value: self.expr(value)?,
            optional,
        })
    }

    fn entry(&mut self, entry: &IdedEntryExpr) -> Built<(Expr, Element)> {
        let EntryExpr::MapEntry(entry) = &entry.expr else {
            return Err(self.malformed());
        };
        Ok((
            self.expr(&entry.key)?,
            self.element(&entry.value, entry.optional)?,
        ))
    }

    fn message(&mut self, message: &outline::StructExpr) -> Built<(Range<usize>, Kind)> {
        let parts = message.type_name.split('.').filter(|part| !part.is_empty());
        let parts: Vec<_> = parts.map(|part| self.name(part)).collect::<Built<_>>()?;
        let (indexes, names): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let span = indexes.first().copied().unwrap_or_default()..self.brackets().end;
        let mut fields = Vec::new();
        for entry in &message.entries {
            let EntryExpr::StructField(field) = &entry.expr else {
                return Err(self.malformed());
            };
            let name = self.name(&field.field)?.1.to_owned();
            fields.push((name, self.element(&field.value, field.optional)?));
        }
        Ok((
            span,
            Kind::Message {
                name: names.join("."),
                fields,
            },
        ))
    }

    fn call(&mut self, call: &outline::CallExpr) -> Built {
        let target = call
            .target
            .as_deref()
            .map(|target| self.expr(target))
            .transpose()?;
        let (index, function) = match target {
            Some(_) => self.name(&call.func_name)?,
            None => self.free_name(&call.func_name)?,
        };
        let args = call
            .args
            .iter()
            .map(|arg| self.expr(arg))
            .collect::<Built<_>>()?;
        let start = target
            .as_ref()
            .map_or(index, |target| self.outer(target).start);
        let end = self.tokens.get(index + 1).map_or(index, |open| open.closer) + 1;
        macros::expand(start..end, function, target, args, &mut self.spare_nodes).map_err(|error| {
            SyntaxError {
                span: token::bytes(self.tokens, &error.span),
                ..error
            }
        })
    }

    fn operator(&mut self, function: &str, operands: &[IdedExpr]) -> Built<(Range<usize>, Kind)> {
        let [first, rest @ ..] = operands else {
            return Err(self.malformed());
        };
        let first = self.expr(first)?;
        let mut span = self.outer(&first);
        span.start = span.start.saturating_sub(usize::from(rest.is_empty()));
        if matches!(function, op::INDEX | op::OPTIONAL_INDEX) {
            span.end = self.brackets().end;
        }
        let mut args = vec![first];
        for operand in rest {
            let operand = match &operand.expr {
                outline::Expr::Literal(LiteralValue::String(field)) => {
                    let (index, field) = self.name(field.inner())?;
                    let kind = Kind::Literal(Literal::String(field.to_owned()));
                    Expr {
                        id: 0,
                        span: index..index + 1,
                        kind,
                    }
                }
                _ => self.expr(operand)?,
            };
            span.end = span.end.max(self.outer(&operand).end);
            args.push(operand);
        }
        Ok((
            span,
            Kind::Call {
                function: function.to_owned(),
                target: None,
                args,
            },
        ))
    }
}
