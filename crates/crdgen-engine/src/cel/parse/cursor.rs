//! The parser's place among the tokens, and the errors for a token that does not fit there.

use std::ops::Range;

use super::SyntaxError;
use super::lexer::{Lexeme, Token};
use crate::cel::ast::Literal;
use crate::model::cel_name::is_reserved;

pub(super) struct Cursor<'s> {
    source: &'s str,
    tokens: &'s [Token],
    next: usize,
    /// The brackets that wait to be closed, and each `?` that waits for its `:`. Innermost last.
    unclosed: Vec<&'s Token>,
}

impl<'s> Cursor<'s> {
    pub(super) fn new(source: &'s str, tokens: &'s [Token]) -> Self {
        Self {
            source,
            tokens,
            next: 0,
            unclosed: Vec::new(),
        }
    }

    fn peek(&self, ahead: usize) -> Option<&'s Token> {
        self.tokens.get(self.next + ahead)
    }

    fn previous(&self) -> Option<&'s Token> {
        self.tokens[..self.next].last()
    }

    fn text(&self, token: &Token) -> &'s str {
        &self.source[token.span.clone()]
    }

    /// The byte at which the next token starts.
    pub(super) fn position(&self) -> usize {
        self.peek(0).map_or(self.source.len(), |t| t.span.start)
    }

    pub(super) fn previous_span(&self) -> Range<usize> {
        self.previous().map_or(0..0, |token| token.span.clone())
    }

    /// The range from the byte `start` to the end of the last token read.
    pub(super) fn span_from(&self, start: usize) -> Range<usize> {
        start..self.previous_span().end
    }

    pub(super) fn is_at(&self, ahead: usize, symbol: &str) -> bool {
        self.peek(ahead).is_some_and(|token| token.is(symbol))
    }

    pub(super) fn is_name_at(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|t| t.lexeme == Lexeme::Name)
    }

    pub(super) fn eat(&mut self, symbol: &str) -> bool {
        let found = self.is_at(0, symbol);
        self.next += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, symbol: &str) -> Result<(), SyntaxError> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.unexpected())
        }
    }

    pub(super) fn expect_end(&self) -> Result<(), SyntaxError> {
        self.peek(0).map_or(Ok(()), |_| Err(self.unexpected()))
    }

    /// Reads `symbol` if it is next, and remembers that [`Self::close`] must match it.
    pub(super) fn open(&mut self, symbol: &str) -> bool {
        let found = self.eat(symbol);
        if found {
            self.unclosed.extend(self.previous());
        }
        found
    }

    pub(super) fn close(&mut self, symbol: &str) -> Result<(), SyntaxError> {
        self.expect(symbol)?;
        self.unclosed.pop();
        Ok(())
    }

    pub(super) fn literal(&mut self) -> Option<Literal> {
        let Lexeme::Literal(literal) = &self.peek(0)?.lexeme else {
            return None;
        };
        self.next += 1;
        Some(literal.clone())
    }

    pub(super) fn name(&mut self) -> Result<&'s str, SyntaxError> {
        if !self.is_name_at(0) {
            return Err(self.unexpected());
        }
        self.next += 1;
        Ok(&self.source[self.previous_span()])
    }

    /// Takes a name in backticks, and gives it without them.
    pub(super) fn quoted_name(&mut self) -> Option<&'s str> {
        let token = self.peek(0).filter(|t| t.lexeme == Lexeme::QuotedName)?;
        self.next += 1;
        Some(self.text(token).trim_matches('`'))
    }

    fn error(&self, token: &Token, complaint: &str) -> SyntaxError {
        let message = format!("`{}` {complaint}", self.text(token));
        SyntaxError::new(token.span.clone(), message)
    }

    fn unexpected(&self) -> SyntaxError {
        let Some(token) = self.peek(0) else {
            return self.unexpected_end();
        };
        let error = match self.previous() {
            Some(last) => self.error(token, &format!("cannot follow `{}` here", self.text(last))),
            None => self.error(token, "cannot start an expression"),
        };
        let mut before = self.tokens[..self.next].iter().rev();
        let is_field = before.find(|t| !t.is("?")).is_some_and(|t| t.is("."));
        let in_conditional = self.unclosed.last().is_some_and(|token| token.is("?"));
        match self.text(token) {
            word if is_field && is_reserved(word) => {
                error.with_help(format!("spell the field `__{word}__`"))
            }
            "and" => error.with_help("write `&&`"),
            "or" => error.with_help("write `||`"),
            "?" if in_conditional => error.with_help("put the inner `?:` in parentheses"),
            _ if in_conditional => error.with_help("a `?` before it has no `:`"),
            _ => error,
        }
    }

    fn unexpected_end(&self) -> SyntaxError {
        let end = self.source.len()..self.source.len();
        let bracket = self.unclosed.iter().rfind(|token| !token.is("?"));
        match (bracket, self.previous()) {
            (Some(bracket), _) => self.error(bracket, "is never closed"),
            (None, None) => SyntaxError::new(end, "the expression is empty"),
            (None, Some(last)) if !last.ends_operand() => self.error(last, "has nothing after it"),
            (None, Some(_)) => SyntaxError::new(end, "a `?` has no `:`"),
        }
    }
}
